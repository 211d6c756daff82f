import type { Batches } from "../batch.ts";
import { columnsOf } from "../columns.ts";
import type { Context } from "../context.ts";
import { namesOf, numbered, select, stableOrder, typesOf } from "../sql.ts";
import type { Column, Sort, SortKey } from "../steps.ts";
import { Workspace } from "../workspace.ts";
import { rangePieces } from "./pieces.ts";
import type { Scope } from "./scope.ts";

/** Rows that do not fit are spilled by key range and each range is sorted, so no row is sorted twice. */
export async function* sorted(
  context: Context,
  batches: Batches,
  columns: readonly Column[],
  order: readonly SortKey[],
): Batches {
  const workspace = new Workspace(context, "sort", typesOf(columns));
  const sort = (sql: string): string => `${select(namesOf(columns), numbered(sql, columns))} ${stableOrder(order)}`;
  try {
    const all = await workspace.hold(batches);
    if (all.rows === 0) return;
    for await (const { store, oversized } of rangePieces(workspace, all, columns, order)) {
      const last = store.rows === all.rows;
      if (oversized || store.rows === 1) yield* context.lend(store, last);
      else yield* context.over(store, sort, { rows: store.rows, exact: true, last });
    }
  } finally {
    workspace.release();
  }
}

export function sort({ input, order }: Sort, { context, run }: Scope): Batches {
  return sorted(context, run(input), columnsOf(input), order);
}
