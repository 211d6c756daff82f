// Pieces of DuckDB SQL that the formats share.
import { quote } from "../sql/codegen/sql-text.ts";
import type { Batch } from "../sql/runtime/batch.ts";

/** DuckDB's readers take every path as a glob. */
export function sqlPath(path: string): string {
  return quote(path.replace(/[*?[]/g, "[$&]"));
}

/** A batch without columns has one all the same. */
export function selectList(values: readonly string[]): string {
  return values.map((value, index) => `${value} AS v${index}`).join(", ") || "1 AS v0";
}

/** A batch of rows that have no columns, as a count reads them. */
export function emptyRows(rows: number): Batch {
  return { sql: `SELECT ${selectList([])} FROM range(${rows})`, rows, exact: true };
}
