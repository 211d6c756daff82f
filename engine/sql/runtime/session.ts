import type { DuckDBConnection, DuckDBResult } from "@duckdb/node-api";
import { toSparkError } from "../functions/duck-errors.ts";
import type { DataType } from "../types/data-type.ts";
import type { Batch } from "./batch.ts";
import { Calls, type Duck } from "./duck.ts";
import { noteGarbage } from "./pages/garbage.ts";
import { readChunk } from "./pages/native.ts";
import { type Page, pageBytes, shapeOf } from "./pages/page.ts";
import type { Store } from "./pages/store.ts";
import { withTypes } from "./sql.ts";

/** One user's share of a DuckDB. Its signal interrupts its statements, and `end` frees what it left open. */
export class Session {
  private readonly calls = new Calls();
  private readonly open = new Set<() => void>();
  private readonly interrupt = (): void => void this.calls.interrupt();
  private feedFailure: { error: unknown } | null = null;
  private ended = false;

  constructor(
    readonly duck: Duck,
    readonly signal?: AbortSignal,
  ) {
    signal?.addEventListener("abort", this.interrupt);
  }

  static async during<T>(
    duck: Duck,
    signal: AbortSignal | undefined,
    use: (session: Session) => Promise<T>,
  ): Promise<T> {
    const session = new Session(duck, signal);
    try {
      return await use(session);
    } finally {
      await session.end();
    }
  }

  /** Gives the number of rows changed or copied. */
  run(sql: string): Promise<number> {
    return this.answer(sql, async (result) => {
      const count = result.columnCount === 1 ? (await result.getRows())[0]?.[0] : 0;
      return Number(count ?? 0);
    });
  }

  query(sql: string): Promise<unknown[][]> {
    return this.answer(sql, (result) => result.getRowsJS());
  }

  /** Streams a relation of any size out of DuckDB. */
  async *stream(sql: string, types: readonly DataType[]): AsyncGenerator<Page> {
    const shapes = types.map(shapeOf);
    const connection = await this.duck.take();
    let result: DuckDBResult | undefined;
    const close = this.keep(() => {
      result?.closeSync();
      this.duck.giveBack(connection);
    });
    try {
      const opened = await this.call(connection, async () => {
        const prepared = await connection.prepare(withTypes(sql, types));
        return (result = await prepared.stream().finally(() => prepared.destroySync()));
      });
      for (;;) {
        const chunk = await this.call(connection, () => opened.fetchChunk());
        if (chunk === null || chunk.rowCount === 0) return;
        const page = readChunk(chunk.chunk, shapes);
        // Frees the chunk's text now. The rest of it waits for the garbage collector.
        chunk.reset();
        noteGarbage(pageBytes(page));
        yield page;
      }
    } finally {
      close();
    }
  }

  /** The store as a batch, which SQL can name until it is closed. */
  lend(store: Store): { batch: Batch; close: () => void } {
    const { sql, close } = this.duck.feeds.open({ store, onFailure: (error) => (this.feedFailure = { error }) });
    return { batch: { sql, rows: store.rows, exact: true, store }, close: this.keep(close) };
  }

  async end(): Promise<void> {
    this.ended = true;
    this.signal?.removeEventListener("abort", this.interrupt);
    await this.calls.interrupt();
    for (const close of this.open) close();
  }

  private keep(release: () => void): () => void {
    const close = (): void => {
      if (this.open.delete(close)) release();
    };
    this.open.add(close);
    return close;
  }

  private async answer<T>(sql: string, read: (result: DuckDBResult) => Promise<T>): Promise<T> {
    const connection = await this.duck.take();
    try {
      return await this.call(connection, async () => {
        const result = await connection.run(sql);
        return read(result).finally(() => result.closeSync());
      });
    } finally {
      this.duck.giveBack(connection);
    }
  }

  private async call<T>(connection: DuckDBConnection, start: () => Promise<T>): Promise<T> {
    this.signal?.throwIfAborted();
    if (this.ended) throw new Error("The task has ended.");
    try {
      return await this.calls.track(connection, this.duck.call(connection, start));
    } catch (error) {
      this.signal?.throwIfAborted();
      throw this.feedFailure === null ? toSparkError(error) : this.feedFailure.error;
    }
  }
}
