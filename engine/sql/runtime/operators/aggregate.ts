import { typed } from "../../codegen/sql-text.ts";
import type { Batch, Batches } from "../batch.ts";
import { columnsOf } from "../columns.ts";
import type { Context } from "../context.ts";
import { guessRowBytes, pageBytes } from "../pages/page.ts";
import type { Store } from "../pages/store.ts";
import { emptyRelation, named, namesOf, select, sqlOf, typesOf } from "../sql.ts";
import type { Aggregate, Column } from "../steps.ts";
import { checkFitsHeap, costOf, Workspace } from "../workspace.ts";
import { hashPieces } from "./pieces.ts";
import type { Scope } from "./scope.ts";

/** A slice whose groups are more than this share of its rows gains little from being aggregated alone. */
const POOR_REDUCTION = 0.25;
const SLICE_GROWTH = 8;

interface Grouping {
  readonly columns: readonly Column[];
  readonly keys: readonly string[];
  readonly wrap: (sql: string) => string;
}

function grouping(columns: readonly Column[], keys: readonly string[], aggregates: readonly string[]): Grouping {
  const groupBy = keys.length === 0 ? "" : ` GROUP BY ${keys.map((_, index) => index + 1).join(",")}`;
  const expressions = keys.length + aggregates.length === 0 ? ["count(*)"] : [...keys, ...aggregates];
  return { columns, keys, wrap: (sql) => select(expressions, named(sql, columns)) + groupBy };
}

/** Aggregates a store in as many statements as it takes to fit. */
async function* groupsOf(workspace: Workspace, all: Store, { columns, keys, wrap }: Grouping): Batches {
  if (all.rows === 0 && keys.length > 0) return;
  for await (const { store, oversized } of hashPieces(workspace, all, columns, keys)) {
    if (oversized) checkFitsHeap(workspace.context, store.bytes, "One group of an aggregate");
    const rows = keys.length === 0 ? 1 : store.rows;
    yield* workspace.context.over(store, wrap, { rows, last: store.rows === all.rows });
  }
}

/**
 * Aggregates its input a slice at a time, since the number of groups cannot be known beforehand, and
 * holds the slices' groups. They are merged whenever they have grown enough for that to pay, and at the end.
 */
class SlicedAggregate {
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
    let isDone = false;
    for await (const batch of batches) {
      const isAll = isFirst && batch.last === true;
      isFirst = false;
      isDone = await this.addOrGrantWhole(batch, isAll);
      if (isDone) yield { sql: update.wrap(batch.sql), rows: update.keys.length === 0 ? 1 : batch.rows, last: true };
    }
    if (isDone) return;
    if (isFirst && update.keys.length === 0) {
      yield { sql: update.wrap(emptyRelation(typesOf(update.columns))), rows: 1, exact: true, last: true };
      return;
    }
    const groups = await workspace.seal();
    yield* this.parts <= 1 ? this.context.lend(groups, true) : groupsOf(workspace, groups, this.merge);
  }

  /** Adds the batch's groups, or says true if it is all of the input and there is memory to run it whole. */
  private async addOrGrantWhole(batch: Batch, isAll: boolean): Promise<boolean> {
    const { workspace } = this;
    if (this.update.keys.length === 0) {
      if (!isAll) await this.add(batch);
      return isAll;
    }
    const grantWhole = (): Promise<boolean> =>
      workspace.growTo(costOf({ rows: batch.rows, bytes: batch.rows * this.groupBytes }));
    if (this.parts === 0 && batch.rowBytes !== undefined) {
      this.sliceRows = Math.min(this.sliceRows, Math.ceil((8 * this.context.options.batchBytes) / batch.rowBytes));
    }
    const isSmall = batch.rows <= this.sliceRows / SLICE_GROWTH;
    if (isAll && isSmall && (await grantWhole())) return true;
    let mayRestart = isAll && batch.rows < Infinity;
    for await (const slice of this.slices(batch)) {
      const isPoor = (await this.add(slice)) > POOR_REDUCTION * slice.rows;
      if (mayRestart && isPoor && slice.rows < batch.rows && (await grantWhole()) && !workspace.hasSpilled) {
        workspace.takeHeld();
        return true;
      }
      mayRestart = false;
      // Even if every row of a slice were a new group, it would stay well within the task's share of the heap.
      const { heapBytes, cores, batchBytes } = this.context.options;
      const most = this.rowsWithin(
        isPoor ? Math.max(batchBytes, workspace.budget / 2) : Math.max(batchBytes, heapBytes / cores / 2),
      );
      this.sliceRows = Math.min(most, this.sliceRows * (isPoor ? 2 : SLICE_GROWTH));
    }
    return false;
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
    return rows;
  }

  private rowsWithin(bytes: number): number {
    return Math.ceil(bytes / costOf({ rows: 1, bytes: this.groupBytes }));
  }
}

export async function* aggregate(operator: Aggregate, { context, run }: Scope): Batches {
  const { input, keys, aggregates } = operator;
  const from = columnsOf(input);
  const output = columnsOf(operator);
  const updates = aggregates.map(({ sql, type }) => typed(sql, type));
  const update = grouping(from, sqlOf(keys), updates);
  const merges = aggregates.flatMap(({ merge, type }) => (merge === null ? [] : [typed(merge, type)]));
  const canMerge = merges.length === aggregates.length;
  const held = typesOf(canMerge ? output : from);
  const workspace = new Workspace(context, "aggregate", held);
  try {
    if (canMerge)
      yield* new SlicedAggregate(workspace, update, grouping(output, namesOf(keys), merges)).run(run(input));
    else yield* groupsOf(workspace, await workspace.hold(run(input)), update);
  } finally {
    workspace.release();
  }
}
