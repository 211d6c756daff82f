// A DataFrame as people see it: show() in text, and a cell's schema or table.
import type { ColumnInfo, Output } from "../../events/output.ts";
import { currentScope } from "../../host/run-scope.ts";
import type { Query } from "../../sql/session/query.ts";
import { fn } from "../../sql/tree/parsed-builders.ts";
import { typeName } from "../../sql/types/data-type.ts";
import { wholeNumber } from "../rdd/arguments.ts";
import { showText } from "./show-text.ts";

const TABLE_ROWS = 1000;
const DEFAULT_TRUNCATE = 20;

export interface ShowOptions {
  /** The most rows to show. 20 by default. */
  readonly n?: number;
  /** The longest that a value may be: 20 for `true`, the default, and any length for `false`. */
  readonly truncate?: boolean | number;
  /** Shows each value on a line of its own. */
  readonly vertical?: boolean;
}

export function printLine(text: string): void {
  currentScope().print("stdout", `${text}\n`);
}

export async function show(query: Query, { n = 20, truncate = true, vertical = false }: ShowOptions): Promise<void> {
  const count = wholeNumber(Math.min(Math.max(n, 0), 2 ** 31 - 2), "n", 0);
  const pretty = await query.select(query.output.map((column) => fn("to_pretty_string", column)));
  const rows = (await (await pretty.limit(count + 1)).rows("show")) as string[][];
  const layout = {
    truncate: truncate === true ? DEFAULT_TRUNCATE : Number(truncate),
    vertical,
    hasMore: rows.length > count,
  };
  printLine(
    showText(
      query.output.map(({ name }) => name),
      rows.slice(0, count),
      layout,
    ),
  );
}

export async function display(query: Query, mode: "describe" | "rows"): Promise<Output | null> {
  const columns = query.output.map(({ name, type }): ColumnInfo => ({ name, type: typeName(type) }));
  if (columns.length === 0) return null;
  if (mode === "describe") return { kind: "schema", columns, handle: null };
  // The text of a null is "NULL", which a string can be too.
  const pairs = await query.select(
    query.output.flatMap((column) => [fn("to_pretty_string", column), fn("isnull", column)]),
  );
  const found = await (await pairs.limit(TABLE_ROWS + 1)).rows("display");
  const rows = found
    .slice(0, TABLE_ROWS)
    .map((row) => columns.map((_, index) => (row[2 * index + 1] ? null : (row[2 * index] as string))));
  return { kind: "table", columns, rows, truncated: found.length > TABLE_ROWS };
}
