import type { BlockBuilder, MemoryBlock } from "../../../executor/kernel.ts";
import type { DataType } from "../../types/data-type.ts";
import type { Batch, Batches } from "../batch.ts";
import type { Duck } from "../duck.ts";
import { storeBatch } from "../page-batches.ts";
import { decodeFrame, encodeFrame } from "../pages/frame.ts";
import { type Page, pageBytes, shapeOf } from "../pages/page.ts";
import { fillPages } from "../pages/rearrange.ts";
import type { Store } from "../pages/store.ts";
import { Session } from "../session.ts";
import { loadPages } from "./batch-pages.ts";

/** Pages kept outside DuckDB, as they are or as compressed frames. Its size is known to the byte as it grows. */
export class PageBlock implements BlockBuilder<Batch>, MemoryBlock<Batch> {
  private parts: (Page | Uint8Array)[] = [];
  private readonly readers = new Set<Session>();
  private plainBytes = 0;
  private isWhole = false;
  rows = 0;
  bytes = 0;

  constructor(
    private readonly duck: Duck,
    private readonly types: readonly DataType[],
    private readonly compressed: boolean,
    private readonly write: (store: Store, file: string) => Promise<unknown>,
  ) {}

  async append(batch: Batch): Promise<number> {
    this.isWhole = batch.last === true;
    for (const page of fillPages(await loadPages(this.duck, batch, this.types))) {
      const frame = this.compressed ? encodeFrame(page) : null;
      this.parts.push(frame ?? page);
      this.rows += page.rows;
      this.bytes += frame?.length ?? pageBytes(page);
      this.plainBytes += pageBytes(page);
    }
    return this.bytes;
  }

  async finish(): Promise<MemoryBlock<Batch>> {
    return this;
  }

  async *read(): Batches {
    const session = new Session(this.duck);
    this.readers.add(session);
    try {
      yield* storeBatch(session, this.store(), this.isWhole);
    } finally {
      this.readers.delete(session);
      await session.end();
    }
  }

  async writeFile(file: string): Promise<void> {
    await this.write(this.store(), file);
  }

  async free(): Promise<void> {
    this.parts = [];
    // A task that failed may have left its read unfinished.
    for (const session of this.readers) await session.end();
  }

  private store(): Store {
    const { types, rows, parts } = this;
    const shapes = types.map(shapeOf);
    function* pages(): Iterable<Page> {
      for (const part of parts) yield "vectors" in part ? part : decodeFrame(part, shapes);
    }
    return { types, rows, bytes: this.plainBytes, onDisk: false, pages };
  }
}
