// Pieces of DuckDB SQL that the formats share.
import { quote } from "../sql/codegen/sql-text.ts";

/** DuckDB's readers take every path as a glob. */
export function sqlPath(path: string): string {
  return quote(path.replace(/[*?[]/g, "[$&]"));
}

/** A batch without columns has one all the same. */
export function selectList(values: readonly string[]): string {
  return values.map((value, index) => `${value} AS v${index}`).join(", ") || "1 AS v0";
}
