import type { Batch } from "../../sql/runtime/batch.ts";
import type { FileContext } from "../../sql/runtime/file-access.ts";
import { typeName, type Field } from "../../sql/types/data-type.ts";
import { emptyRows, selectList } from "../duck-sql.ts";
import type { ReadRequest } from "../format.ts";
import { readError } from "../read-errors.ts";
import type { FilePiece } from "../splits.ts";
import { parseText } from "../text-values.ts";
import { csvOptions } from "./csv-options.ts";
import { slicesOf, tidyTexts, type Slice } from "./slices.ts";
import { excerpt, malformedRecord } from "./tidy.ts";

/** Rows without columns are only counted, this many to a batch. */
const COUNTED_ROWS = 200_000;

interface Parsed {
  readonly column: Field;
  readonly text: string;
  readonly value: string;
  readonly failed: string;
}

/** As in Spark, only the columns that are read can make a record malformed. */
export async function* readCsv(
  request: ReadRequest,
  pieces: readonly FilePiece[],
  context: FileContext,
): AsyncIterable<Batch> {
  const options = csvOptions(request.options);
  const held = request.schema.filter(({ name }) => name !== options.corruptColumn);
  const wanted = request.ordinals.map((ordinal) => request.schema[ordinal]!);
  const parsed = wanted
    .filter((column) => held.includes(column))
    .map((column): Parsed => {
      const text = `t${held.indexOf(column)}`;
      const value = parseText(text, column.type, options, context.timeZone);
      return { column, text, value, failed: `(${text} IS NOT NULL AND ${value} IS NULL)` };
    });
  const fallible = parsed.filter(({ column }) => column.type.kind !== "string");
  const anyFailed = fallible.map(({ failed }) => failed).join(" OR ") || "false";

  const width = Math.max(held.length, 1);
  const layout = { width, checkWidth: parsed.length === held.length, keepText: parsed.length < wanted.length };
  const corruptRecord = `CASE WHEN t${width + 1} = 'x' OR ${anyFailed} THEN t${width} END`;
  const list = selectList(wanted.map((column) => parsed.find((one) => one.column === column)?.value ?? corruptRecord));
  const drops = options.mode === "DROPMALFORMED" && fallible.length > 0;

  if (wanted.length === 0) {
    let rows = 0;
    for await (const tidy of tidyTexts(pieces, options, layout, context)) {
      rows += tidy.rows;
      if (rows < COUNTED_ROWS) continue;
      yield emptyRows(rows);
      rows = 0;
    }
    if (rows > 0) yield emptyRows(rows);
    return;
  }
  // A value that fails the query must be traced to its file.
  const checks = options.mode === "FAILFAST" && fallible.length > 0;
  for (const run of checks ? pieces.map((piece) => [piece]) : [pieces]) {
    for await (const slice of slicesOf(run, options, layout, context)) {
      if (checks) await failOnMalformed(run[0]!.path, slice, fallible, context);
      const sql = `SELECT ${list} FROM ${slice.from}${drops ? ` WHERE NOT (${anyFailed})` : ""}`;
      yield {
        sql,
        rows: slice.rows,
        exact: !drops,
        last: slice.last && run.at(-1) === pieces.at(-1),
        rowBytes: slice.length / slice.rows + 16 * wanted.length,
      };
    }
  }
}

async function failOnMalformed(
  path: string,
  slice: Slice,
  fallible: readonly Parsed[],
  context: FileContext,
): Promise<void> {
  const firstFailures = fallible.map(({ text, failed }) => `any_value(CASE WHEN ${failed} THEN ${text} END)`);
  const [values = []] = await context.query(`SELECT ${firstFailures.join(", ")} FROM ${slice.from}`);
  for (const [index, { column }] of fallible.entries()) {
    const value = values[index];
    if (typeof value !== "string") continue;
    const detail = `The value ${excerpt(value)} in the column ${column.name} cannot be read as ${typeName(column.type)}.`;
    throw readError(path, malformedRecord(detail));
  }
}
