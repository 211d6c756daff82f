import type { KernelOptions, Task } from "../executor/kernel.ts";
import { type Extent, frameOf, FrameWriter, fromFrame, readFrames } from "./frames.ts";
import { isPlain, serialize } from "./serializer.ts";
import { sizeOfAll } from "./size.ts";
import type { Batches } from "./steps.ts";

/** The prototype of all built-in iterators, which from Node 22 has `map`, `filter` and `toArray`. */
const ITERATOR = Object.getPrototypeOf(Object.getPrototypeOf([].values())) as object;

/**
 * A partition read ahead, for code that cannot wait for batches: a user's `for (const x of rows)`.
 * Spark streams here and takes no execution memory, so what outgrows a share of the heap goes to a
 * file without counting as spill.
 */
export class Backlog {
  private readonly parts: (unknown[] | Extent)[] = [];

  static async of(input: Batches, task: Task, { heapBytes, cores }: KernelOptions): Promise<Backlog> {
    const backlog = new Backlog();
    let room = heapBytes / cores / 8;
    let writer: FrameWriter | undefined;
    for await (const batch of input) {
      room -= sizeOfAll(batch);
      const bytes = room < 0 ? serialize(batch) : null;
      // Class instances cannot be read back without waiting, so they stay.
      if (bytes === null || !isPlain(bytes)) {
        backlog.parts.push(batch);
        continue;
      }
      writer ??= new FrameWriter(task.tempFile(".backlog"));
      const start = writer.size;
      writer.add(frameOf(bytes));
      backlog.parts.push(writer.since(start));
    }
    writer?.flush();
    return backlog;
  }

  *batches(): IterableIterator<unknown[]> {
    for (const part of this.parts) {
      if (Array.isArray(part)) yield part;
      else for (const frame of readFrames(part)) yield fromFrame(frame) as unknown[];
    }
  }

  /** By hand, since a generator here would be several times slower than the user's loop. */
  values(): IterableIterator<unknown> {
    const batches = this.batches();
    let batch: unknown[] = [];
    let index = 0;
    return Object.assign(Object.create(ITERATOR) as IterableIterator<unknown>, {
      next() {
        while (index === batch.length) {
          const next = batches.next();
          if (next.done) return next;
          [batch, index] = [next.value, 0];
        }
        return { done: false, value: batch[index++] };
      },
    });
  }
}
