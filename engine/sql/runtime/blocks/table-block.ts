import type { BlockBuilder, MemoryBlock } from "../../../executor/kernel.ts";
import type { DataType } from "../../types/data-type.ts";
import { duckType } from "../../types/duck-type.ts";
import type { Batch, Batches } from "../batch.ts";
import type { Duck } from "../duck.ts";
import { memoryStore } from "../pages/store.ts";
import { Session } from "../session.ts";
import { positional } from "../sql.ts";
import { loadPages } from "./batch-pages.ts";
import { writeParquet } from "./parquet.ts";
import { blockBytes } from "./size.ts";

/** A table in an in-memory database of its own, which DETACH frees whatever else is running. */
export class TableBlock implements BlockBuilder<Batch>, MemoryBlock<Batch> {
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
    const pages = await loadPages(this.duck, batch, this.types);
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
