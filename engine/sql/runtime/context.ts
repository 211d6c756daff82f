import type { KernelOptions, Task } from "../../executor/kernel.ts";
import type { DataType } from "../types/data-type.ts";
import type { Batch, Batches } from "./batch.ts";
import type { Duck } from "./duck.ts";
import type { Page } from "./pages/page.ts";
import type { Store } from "./pages/store.ts";
import { pageBatches, storeBatch } from "./page-batches.ts";
import { Session } from "./session.ts";

/** What operators work with in one task. It moves rows between batches, which DuckDB runs, and pages. */
export class Context {
  readonly session: Session;
  /** Set by a limit before it asks for its first batch. */
  hasLimit = false;

  constructor(
    duck: Duck,
    readonly task: Task,
    readonly options: KernelOptions,
  ) {
    this.session = new Session(duck, task.signal);
    task.onEnd(() => this.session.end());
  }

  read(batch: Pick<Batch, "sql" | "store">, types: readonly DataType[]): AsyncIterable<Page> {
    return batch.store === undefined ? this.paced(this.session.stream(batch.sql, types)) : this.readStore(batch.store);
  }

  readStore(store: Store): AsyncIterable<Page> {
    return this.paced(store.pages());
  }

  async *readAll(batches: Batches, types: readonly DataType[]): AsyncIterable<Page> {
    for await (const batch of batches) yield* this.read(batch, types);
  }

  /** For a relation that is known to be small. */
  async load(sql: string, types: readonly DataType[]): Promise<Page[]> {
    const pages: Page[] = [];
    for await (const page of this.read({ sql }, types)) pages.push(page);
    return pages;
  }

  lend(store: Store, last: boolean): Batches {
    return storeBatch(this.session, store, last);
  }

  /** One statement over the store, as a batch. */
  async *over(store: Store, wrap: (sql: string) => string, batch: Omit<Batch, "sql">): Batches {
    const lent = this.session.lend(store);
    try {
      yield { ...batch, sql: wrap(lent.batch.sql) };
    } finally {
      lent.close();
    }
  }

  /** Runs `use` while SQL can name the store. */
  async withStore<T>(store: Store, use: (sql: string) => Promise<T>): Promise<T> {
    const { batch, close } = this.session.lend(store);
    try {
      return await use(batch.sql);
    } finally {
      close();
    }
  }

  /** Gathers pages into batches of about `batchBytes`. */
  batchesOf(
    pages: AsyncIterable<Page> | Iterable<Page>,
    types: readonly DataType[],
    mostRows = (): number => Infinity,
  ): Batches {
    return pageBatches(
      this.session,
      pages,
      types,
      (rows, bytes) => bytes > this.options.batchBytes || rows > mostRows(),
    );
  }

  private async *paced(pages: Iterable<Page> | AsyncIterable<Page>): AsyncIterable<Page> {
    for await (const page of pages) {
      yield page;
      await this.task.pause();
    }
  }
}
