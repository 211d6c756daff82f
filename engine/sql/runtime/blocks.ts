// How batches are kept. A block reads as one batch, however large, so that a query over it is one statement.
import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import type { BlockBuilder, BlockFormat, KernelOptions, MemoryBlock, Task } from "../../executor/kernel.ts";
import type { DataType } from "../types/data-type.ts";
import { duckType } from "../types/duck-type.ts";
import type { Batch, Batches } from "./batch.ts";
import type { Context } from "./context.ts";
import type { Duck } from "./duck.ts";
import { pageBatches } from "./page-batches.ts";
import { decodeFrame, encodeFrame } from "./pages/frame.ts";
import { INLINE_BYTES, type Page, pageBytes, shapeOf, type Vector, words } from "./pages/page.ts";
import { fillPages } from "./pages/rearrange.ts";
import { spool } from "./pages/spool.ts";
import { memoryStore, type Store } from "./pages/store.ts";
import { readParquet, writeParquet } from "./parquet.ts";
import { Session } from "./session.ts";
import { positional } from "./sql.ts";

/** Unrolling takes this much first, and then half of what it has so far. */
const FIRST_BATCH_BYTES = 2 ** 20;

/** A vector's size in a DuckDB table, where text has a 4-byte offset and a list an 8-byte one. */
function tableBytes({ shape, length, slots, heap, children }: Vector): number {
  let bytes = children.reduce((sum, child) => sum + tableBytes(child), Math.ceil(length / 8));
  if (shape.kind !== "text") return bytes + (shape.kind === "list" ? 8 * length : slots.length);
  const slotWords = words(slots);
  for (let word = 0; word < slotWords.length; word += 4)
    if (slotWords[word]! <= INLINE_BYTES) bytes += slotWords[word]!;
  return bytes + 4 * length + heap.length;
}

export function blockBytes({ rows, vectors }: Page): number {
  return vectors.length === 0 ? rows : vectors.reduce((sum, vector) => sum + tableBytes(vector), 0);
}

async function* pagesOf(duck: Duck, batch: Batch, types: readonly DataType[]): AsyncIterable<Page> {
  if (batch.store !== undefined) return yield* batch.store.pages();
  const session = new Session(duck, batch.signal);
  try {
    yield* session.stream(batch.sql, types);
  } finally {
    await session.end();
  }
}

/** A table in an in-memory database of its own, which DETACH frees whatever else is running. */
class TableBlock implements BlockBuilder<Batch>, MemoryBlock<Batch> {
  private static count = 0;
  private readonly database = `block${TableBlock.count++}`;
  private readonly table = `${this.database}.main.t`;
  private isAttached = false;
  /** False for a block that was given up part-way, which the rest of its batches follow. */
  private isWhole = false;
  rows = 0;
  bytes = 0;

  constructor(
    private readonly duck: Duck,
    private readonly types: readonly DataType[],
  ) {}

  async append(batch: Batch): Promise<number> {
    this.isWhole = batch.last === true;
    const pages: Page[] = [];
    for await (const page of pagesOf(this.duck, batch, this.types)) pages.push(page);
    const store = memoryStore(this.types, pages);
    if (store.rows === 0) return this.bytes;
    await Session.during(this.duck, batch.signal, (session) =>
      session.run(`${this.prepare()} INSERT INTO ${this.table} ${session.lend(store).batch.sql}`),
    );
    this.rows += store.rows;
    this.bytes += pages.reduce((sum, page) => sum + blockBytes(page), 0);
    return this.bytes;
  }

  async finish(): Promise<MemoryBlock<Batch>> {
    return this;
  }

  async *read(): Batches {
    const { rows } = this;
    const sql = `FROM ${this.table}`;
    const slice = (start: number, end: number): string => `${sql} WHERE rowid >= ${start} AND rowid < ${end}`;
    if (rows > 0) yield { sql, rows, exact: true, rowBytes: this.bytes / rows, slice, last: this.isWhole };
  }

  async writeFile(file: string): Promise<void> {
    await Session.during(this.duck, undefined, (session) => {
      const sql = this.rows > 0 ? `FROM ${this.table}` : session.lend(memoryStore(this.types, [])).batch.sql;
      return writeParquet(session, sql, this.types, this.bytes / (this.rows || 1), file);
    });
  }

  async free(): Promise<void> {
    if (!this.isAttached || this.duck.isClosed) return;
    this.isAttached = false;
    await Session.during(this.duck, undefined, (session) => session.run(`DETACH DATABASE IF EXISTS ${this.database}`));
  }

  /** The statements that must come before an insert. */
  private prepare(): string {
    if (this.isAttached) return "";
    this.isAttached = true;
    const columns = positional(this.types).map(({ name, type }) => `${name} ${duckType(type)}`);
    return `ATTACH ':memory:' AS ${this.database}; CREATE TABLE ${this.table} (${columns.join(",") || "_0 INTEGER"});`;
  }
}

async function writeStore(duck: Duck, store: Store, file: string, signal?: AbortSignal): Promise<number> {
  return Session.during(duck, signal, (session) =>
    writeParquet(session, session.lend(store).batch.sql, store.types, store.bytes / (store.rows || 1), file),
  );
}

/** Compressed frames, whose size is known to the byte as the block grows. */
class SerializedBlock implements BlockBuilder<Batch>, MemoryBlock<Batch> {
  private frames: Uint8Array[] = [];
  private readonly readers = new Set<Session>();
  private plainBytes = 0;
  private isWhole = false;
  rows = 0;
  bytes = 0;

  constructor(
    private readonly duck: Duck,
    private readonly types: readonly DataType[],
  ) {}

  async append(batch: Batch): Promise<number> {
    this.isWhole = batch.last === true;
    const pages: Page[] = [];
    for await (const page of pagesOf(this.duck, batch, this.types)) pages.push(page);
    for (const page of fillPages(pages)) {
      const frame = encodeFrame(page);
      this.frames.push(frame);
      this.rows += page.rows;
      this.bytes += frame.length;
      this.plainBytes += pageBytes(page);
    }
    return this.bytes;
  }

  async finish(): Promise<MemoryBlock<Batch>> {
    return this;
  }

  async *read(): Batches {
    if (this.rows === 0) return;
    const session = new Session(this.duck);
    this.readers.add(session);
    try {
      yield { ...session.lend(this.store()).batch, rowBytes: this.plainBytes / this.rows, last: this.isWhole };
    } finally {
      this.readers.delete(session);
      await session.end();
    }
  }

  async writeFile(file: string): Promise<void> {
    await writeStore(this.duck, this.store(), file);
  }

  async free(): Promise<void> {
    this.frames = [];
    // A task that failed may have left its read unfinished.
    for (const session of this.readers) await session.end();
  }

  private store(): Store {
    const { types, rows, frames } = this;
    const shapes = types.map(shapeOf);
    function* pages(): Iterable<Page> {
      for (const frame of frames) yield decodeFrame(frame, shapes);
    }
    return { types, rows, bytes: this.plainBytes, onDisk: false, pages };
  }
}

async function* cut(
  session: Session,
  pages: AsyncIterable<Page>,
  types: readonly DataType[],
  batchBytes: number,
): Batches {
  let total = 0;
  const isTooLarge = (_: number, bytes: number): boolean =>
    bytes > Math.min(batchBytes, Math.max(FIRST_BATCH_BYTES, total / 2));
  for await (const batch of pageBatches(session, pages, types, isTooLarge)) {
    total += batch.store!.bytes;
    yield { ...batch, signal: session.signal };
  }
}

export function blockFormat(
  duck: Duck,
  types: readonly DataType[],
  { scratch, batchBytes }: KernelOptions,
  contextOf: (task: Task) => Context,
): BlockFormat<Batch> {
  async function* allPages(batches: Batches, onBatch?: (batch: Batch) => void): AsyncIterable<Page> {
    for await (const batch of batches) {
      onBatch?.(batch);
      yield* pagesOf(duck, batch, types);
    }
  }
  return {
    async *cut(batches, task) {
      if (task !== null) {
        const context = contextOf(task);
        return yield* cut(context.session, context.readAll(batches, types), types, batchBytes);
      }
      const session = new Session(duck);
      try {
        yield* cut(session, allPages(batches), types, batchBytes);
      } finally {
        await session.end();
      }
    },
    builder: (deserialized) => (deserialized ? new TableBlock(duck, types) : new SerializedBlock(duck, types)),
    async writeFile(batches, file) {
      const spoolFile = join(scratch, `${randomUUID()}.pages`);
      let signal: AbortSignal | undefined;
      const pages = allPages(batches, (batch) => (signal ??= batch.signal));
      try {
        return await writeStore(duck, await spool(pages, types, spoolFile), file, signal);
      } finally {
        rmSync(spoolFile, { force: true });
      }
    },
    async *readFile(file) {
      const batch = await Session.during(duck, undefined, (session) => readParquet(session, types, file));
      if (batch.rows > 0) yield batch;
    },
  };
}
