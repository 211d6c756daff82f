import { statSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import type { BlockBuilder, BlockFormat } from "../executor/kernel.ts";
import { FrameWriter, fromFrame, readExtents, toFrame } from "./frames.ts";
import { sizeOfAll } from "./size.ts";
import type { Batches } from "./steps.ts";

/** How one batch is kept in memory. */
interface Form<Kept> {
  keep(batch: unknown[]): Kept;
  sizeOf(kept: Kept): number;
  open(kept: Kept): unknown[] | Promise<unknown[]>;
  frame(kept: Kept): Buffer;
}

const OBJECTS: Form<unknown[]> = {
  // The copy drops the spare room of an array that was grown.
  keep: (batch) => batch.slice(),
  sizeOf: sizeOfAll,
  open: (batch) => batch,
  frame: toFrame,
};

const BYTES: Form<Buffer> = {
  keep: toFrame,
  sizeOf: (frame) => frame.length,
  open: fromFrame,
  frame: (frame) => frame,
};

function builderOf<Kept>(form: Form<Kept>): BlockBuilder<unknown[]> {
  let parts: Kept[] = [];
  let bytes = 0;
  let rows = 0;
  return {
    async append(batch) {
      const kept = form.keep(batch);
      parts.push(kept);
      rows += batch.length;
      return (bytes += form.sizeOf(kept));
    },
    finish: async () => ({
      bytes,
      rows,
      async *read() {
        for (const part of parts) yield await form.open(part);
      },
      async writeFile(file) {
        const writer = new FrameWriter(file);
        for (const part of parts) {
          writer.add(form.frame(part));
          // A thread that stays silent through a large block looks stuck, and Stop would break the write off.
          await setImmediate();
        }
        writer.flush();
      },
      async free() {
        parts = [];
      },
    }),
  };
}

/** Blocks of values: the objects themselves, or their compressed bytes, which are also what a file holds. */
export const VALUE_BLOCKS: BlockFormat<unknown[]> = {
  builder: (deserialized) => (deserialized ? builderOf(OBJECTS) : builderOf(BYTES)),

  async writeFile(batches: Batches, file) {
    const writer = new FrameWriter(file);
    let rows = 0;
    for await (const batch of batches) {
      writer.add(toFrame(batch));
      rows += batch.length;
    }
    writer.flush();
    return rows;
  },

  async *readFile(file) {
    yield* readExtents([{ file, start: 0, bytes: statSync(file).size }]);
  },
};
