// How batches are kept. A block reads as one batch, however large, so that a query over it is one statement.
import { randomUUID } from "node:crypto";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { BlockFormat, KernelOptions, Task } from "../../../executor/kernel.ts";
import type { DataType } from "../../types/data-type.ts";
import type { Batch, Batches } from "../batch.ts";
import type { Context } from "../context.ts";
import type { Duck } from "../duck.ts";
import { pageBatches, storeBatch } from "../page-batches.ts";
import type { Page } from "../pages/page.ts";
import { spool } from "../pages/spool.ts";
import { type Store, wholeFileStore } from "../pages/store.ts";
import { Session } from "../session.ts";
import { pagesOf } from "./batch-pages.ts";
import { PageBlock } from "./page-block.ts";
import { readParquet, writeParquet } from "./parquet.ts";
import { TableBlock } from "./table-block.ts";

/** Unrolling takes this much first, and then half of what it has so far. */
const FIRST_BATCH_BYTES = 2 ** 20;

abstract class Format {
  constructor(
    protected readonly duck: Duck,
    protected readonly types: readonly DataType[],
    protected readonly options: KernelOptions,
    private readonly contextOf: (task: Task) => Context,
  ) {}

  async *cut(batches: Batches, task: Task | null): Batches {
    const context = task && this.contextOf(task);
    const session = context?.session ?? new Session(this.duck);
    const pages = context?.readAll(batches, this.types) ?? this.pagesOf(batches);
    let total = 0;
    const mostBytes = (): number => Math.min(this.options.batchBytes, Math.max(FIRST_BATCH_BYTES, total / 2));
    try {
      for await (const batch of pageBatches(session, pages, this.types, (_, bytes) => bytes > mostBytes())) {
        total += batch.store!.bytes;
        yield { ...batch, signal: session.signal };
      }
    } finally {
      if (context === null) await session.end();
    }
  }

  protected async *pagesOf(batches: Batches, onBatch?: (batch: Batch) => void): AsyncIterable<Page> {
    for await (const batch of batches) {
      onBatch?.(batch);
      yield* pagesOf(this.duck, batch, this.types);
    }
  }
}

/** A cached partition is a table, frames if serialized, and Parquet on disk. Most queries read few of its columns. */
export class DatasetFormat extends Format implements BlockFormat<Batch> {
  builder(deserialized: boolean): TableBlock | PageBlock {
    const { duck, types } = this;
    return deserialized
      ? new TableBlock(duck, types)
      : new PageBlock(duck, types, true, (store, file) => this.write(store, file));
  }

  async writeFile(batches: Batches, file: string): Promise<number> {
    const spoolFile = join(this.options.scratch, `${randomUUID()}.pages`);
    let signal: AbortSignal | undefined;
    const pages = this.pagesOf(batches, (batch) => (signal ??= batch.signal));
    try {
      return await this.write(await spool(pages, this.types, spoolFile), file, signal);
    } finally {
      rmSync(spoolFile, { force: true });
    }
  }

  async *readFile(file: string): Batches {
    const batch = await Session.during(this.duck, undefined, (session) => readParquet(session, this.types, file));
    if (batch.rows > 0) yield batch;
  }

  private write(store: Store, file: string, signal?: AbortSignal): Promise<number> {
    return Session.during(this.duck, signal, (session) =>
      writeParquet(session, session.lend(store).batch.sql, store.types, store.bytes / (store.rows || 1), file),
    );
  }
}

/** A broadcast is always read whole, so it stays pages and frames, and takes no statement to store. */
export class BroadcastFormat extends Format implements BlockFormat<Batch> {
  builder(deserialized: boolean): PageBlock {
    return new PageBlock(this.duck, this.types, !deserialized, (store, file) => this.write(store.pages(), file));
  }

  writeFile(batches: Batches, file: string): Promise<number> {
    return this.write(this.pagesOf(batches), file);
  }

  async *readFile(file: string): Batches {
    const session = new Session(this.duck);
    try {
      yield* storeBatch(session, wholeFileStore(this.types, file), false);
    } finally {
      await session.end();
    }
  }

  private async write(pages: AsyncIterable<Page> | Iterable<Page>, file: string): Promise<number> {
    writeFileSync(file, "");
    return (await spool(pages, this.types, file)).rows;
  }
}
