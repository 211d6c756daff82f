import type { Batches } from "../batch.ts";
import type { Store } from "../pages/store.ts";
import { named, select } from "../sql.ts";
import type { Column } from "../steps.ts";
import { checkFitsHeap, type Workspace } from "../workspace.ts";
import { hashPieces } from "./pieces.ts";

/** One GROUP BY statement over a relation with these columns. */
export interface Grouping {
  readonly columns: readonly Column[];
  readonly keys: readonly string[];
  readonly wrap: (sql: string) => string;
}

export function grouping(columns: readonly Column[], keys: readonly string[], aggregates: readonly string[]): Grouping {
  const groupBy = keys.length === 0 ? "" : ` GROUP BY ${keys.map((_, index) => index + 1).join(",")}`;
  const expressions = keys.length + aggregates.length === 0 ? ["count(*)"] : [...keys, ...aggregates];
  return { columns, keys, wrap: (sql) => select(expressions, named(sql, columns)) + groupBy };
}

/** Aggregates a store in as many statements as it takes to fit. */
export async function* groupsOf(workspace: Workspace, all: Store, { columns, keys, wrap }: Grouping): Batches {
  if (all.rows === 0 && keys.length > 0) return;
  for await (const { store, oversized } of hashPieces(workspace, all, columns, keys)) {
    if (oversized) checkFitsHeap(workspace.context, store.bytes, "One group of an aggregate");
    const rows = keys.length === 0 ? 1 : store.rows;
    yield* workspace.context.over(store, wrap, { rows, last: store.rows === all.rows });
  }
}
