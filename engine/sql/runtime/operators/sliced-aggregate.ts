import type { Batch, Batches } from "../batch.ts";
import type { Context } from "../context.ts";
import { guessRowBytes, PAGE_ROWS, pageBytes } from "../pages/page.ts";
import { memoryStore } from "../pages/store.ts";
import { routeBySql } from "../routing.ts";
import { bucketOf, emptyRelation, named, salted, typesOf } from "../sql.ts";
import { checkFitsHeap, costOf, type Workspace } from "../workspace.ts";
import { type Grouping, groupsOf } from "./grouping.ts";
import { piecesOfBuckets } from "./pieces.ts";

/** The slice that shows whether a large input has many groups. */
const TRIAL_ROWS = 2 ** 15;
/** Groups are many if there is one for every so many rows. */
const MANY_GROUPS = 1 / 8;
const SLICE_GROWTH = 16;
/** DuckDB's estimate of distinct values is this rough. */
const ESTIMATE_MARGIN = 1.3;
const ESTIMATE_SALT = 2 ** 31;

/** How an input that is all one batch is aggregated, if not by slices. */
type Shortcut = "oneStatement" | "byBuckets";

/**
 * Aggregates its input a slice at a time, since the number of groups cannot be known beforehand, and holds the
 * slices' groups. They are merged whenever they have grown enough for that to pay, and at the end.
 *
 * With many groups that would do all the work twice. So if the input is one batch, its groups are counted:
 * it is one statement if memory is granted for them, and else its rows are spilled by their keys.
 */
export class SlicedAggregate {
  private readonly context: Context;
  private groupBytes: number;
  private sliceRows: number;
  private mergeAt: number;
  /** How many sets of groups are held or spilled. */
  private parts = 0;

  constructor(
    private readonly workspace: Workspace,
    private readonly update: Grouping,
    private readonly merge: Grouping,
  ) {
    this.context = workspace.context;
    this.groupBytes = guessRowBytes(workspace.types);
    this.mergeAt = this.context.options.batchBytes;
    this.sliceRows = this.rowsWithin(this.context.options.batchBytes);
  }

  async *run(batches: Batches): Batches {
    const { workspace, update } = this;
    let isFirst = true;
    let shortcut: Shortcut | null = null;
    for await (const batch of batches) {
      shortcut = await this.addBatch(batch, isFirst && batch.last === true);
      isFirst = false;
      if (shortcut !== null) workspace.restart();
      if (shortcut === "byBuckets") yield* this.byBuckets(batch);
      else if (shortcut !== null)
        yield { sql: update.wrap(batch.sql), rows: update.keys.length === 0 ? 1 : batch.rows, last: true };
    }
    if (shortcut !== null) return;
    if (isFirst && update.keys.length === 0) {
      yield { sql: update.wrap(emptyRelation(typesOf(update.columns))), rows: 1, exact: true, last: true };
      return;
    }
    const groups = await workspace.seal();
    if (this.parts <= 1) yield* this.context.lend(groups, true);
    else yield* groupsOf(workspace, groups, this.merge);
  }

  private async addBatch(batch: Batch, isAll: boolean): Promise<Shortcut | null> {
    if (this.update.keys.length === 0) {
      if (isAll) return "oneStatement";
      await this.add(batch);
      return null;
    }
    const rowBytes = batch.store === undefined ? batch.rowBytes : batch.store.bytes / batch.rows;
    if (this.parts === 0 && rowBytes !== undefined) {
      // Keys may be far longer than their types suggest, but hardly longer than the rows that they come from.
      this.sliceRows = Math.min(this.sliceRows, Math.ceil((2 * this.context.options.batchBytes) / rowBytes));
    }
    if (isAll && batch.rows <= this.sliceRows / 8 && (await this.grant(batch.rows))) return "oneStatement";

    const isLarge = isAll && batch.rows > this.sliceRows;
    let isTrial = isLarge && (batch.slice ?? batch.store) !== undefined;
    if (isLarge && !isTrial && batch.isCheap === true) {
      // Its slices could only be cut outside DuckDB, which costs more than counting its groups.
      const some = this.update.wrap(`FROM (${batch.sql}) LIMIT ${PAGE_ROWS}`);
      const { rows, bytes } = memoryStore(this.workspace.types, await this.context.load(some, this.workspace.types));
      if (rows > 0) this.groupBytes = bytes / rows;
      const shortcut = await this.shortcutFor(batch);
      if (shortcut !== null) return shortcut;
    }
    const usualRows = this.sliceRows;
    if (isTrial) this.sliceRows = Math.min(usualRows, TRIAL_ROWS);
    for await (const slice of this.slices(batch)) {
      const hasMany = (await this.add(slice)) > MANY_GROUPS * slice.rows;
      const shortcut = isTrial && hasMany && !this.workspace.hasSpilled ? await this.shortcutFor(batch) : null;
      if (shortcut !== null) return shortcut;
      this.growSlices(hasMany, isTrial ? usualRows : this.sliceRows);
      isTrial = false;
    }
    return null;
  }

  /** Even if every row of a slice were a new group, they would stay well within the task's share of the heap. */
  private growSlices(hasMany: boolean, from: number): void {
    const { heapBytes, cores, batchBytes } = this.context.options;
    const bytes = Math.max(batchBytes, (hasMany ? this.workspace.budget : heapBytes / cores) / 2);
    this.sliceRows = Math.min(this.rowsWithin(bytes), from * (hasMany ? 2 : SLICE_GROWTH));
  }

  private async shortcutFor(batch: Batch): Promise<Shortcut | null> {
    const { keys, columns } = this.update;
    const counted = `SELECT count(*), approx_count_distinct(${salted(keys, ESTIMATE_SALT)}) FROM ${named(batch.sql, columns)}`;
    const [rows, estimate] = (await this.context.session.query(counted))[0]!.map(Number) as [number, number];
    const isGranted = await this.grant(Math.min(rows, estimate * ESTIMATE_MARGIN));
    if (!isGranted && estimate < rows / 2) return null;
    return isGranted ? "oneStatement" : "byBuckets";
  }

  private async *byBuckets(batch: Batch): Batches {
    const { workspace, context } = this;
    const { keys, columns, wrap } = this.update;
    const types = typesOf(columns);
    const rowBytes = Math.max(this.groupBytes, guessRowBytes(types));
    const count = workspace.bucketsFor({ rows: batch.rows, bytes: batch.rows * rowBytes });
    const buckets = await workspace.split(
      routeBySql(context, [batch], columns, bucketOf(keys, count, 1)),
      types,
      count,
    );
    // A piece that is oversized has one key, and so makes one group.
    for await (const { store } of piecesOfBuckets(workspace, buckets, columns, keys, 1)) {
      yield* context.over(store, wrap, { rows: store.rows });
    }
  }

  private async *slices(batch: Batch): Batches {
    const { rows, slice } = batch;
    if (rows <= this.sliceRows) return yield batch;
    if (slice === undefined) {
      const types = typesOf(this.update.columns);
      return yield* this.context.batchesOf(this.context.read(batch, types), types, () => this.sliceRows);
    }
    for (let start = 0; start < rows;) {
      const end = Math.min(rows, start + this.sliceRows);
      yield { sql: slice(start, end), rows: end - start };
      start = end;
    }
  }

  /** Gives the number of the slice's groups. */
  private async add(slice: Batch): Promise<number> {
    const groups = await this.keep(this.update.wrap(slice.sql));
    if (groups > 0) this.parts++;
    const { workspace } = this;
    if (this.parts > 1 && !workspace.hasSpilled && costOf(workspace.held) > this.mergeAt) {
      const held = workspace.takeHeld();
      const merged = await this.context.withStore(held, (sql) => this.keep(this.merge.wrap(sql)));
      this.parts = 1;
      this.mergeAt = Math.max(this.mergeAt, costOf(workspace.held) * (merged > 0.75 * held.rows ? 8 : 3));
    }
    return groups;
  }

  private async keep(sql: string): Promise<number> {
    let rows = 0;
    let bytes = 0;
    for await (const page of this.context.read({ sql }, this.workspace.types)) {
      rows += page.rows;
      bytes += pageBytes(page);
      await this.workspace.add(page);
    }
    if (rows > 0) this.groupBytes = bytes / rows;
    checkFitsHeap(this.context, this.groupBytes, "One group of an aggregate");
    return rows;
  }

  private grant(groups: number): Promise<boolean> {
    return this.workspace.growTo(costOf({ rows: groups, bytes: groups * this.groupBytes }));
  }

  private rowsWithin(bytes: number): number {
    return Math.ceil(bytes / costOf({ rows: 1, bytes: this.groupBytes }));
  }
}
