// Streams a piece of a CSV file through one scratch file, a bounded slice at a time.
import { rm, writeFile } from "node:fs/promises";
import { quote } from "../../sql/codegen/sql-text.ts";
import type { FileContext } from "../../sql/runtime/file-access.ts";
import { sqlPath } from "../duck-sql.ts";
import type { FilePiece } from "../splits.ts";
import { textOf } from "../text-pieces.ts";
import type { CsvOptions } from "./csv-options.ts";
import { Tidier, type Layout, type TidyText } from "./tidy.ts";

const MAX_RECORD_LENGTH = 64 * 1024 ** 2;
const MAX_SLICE_BYTES = 16 * 1024 ** 2;

export interface Slice {
  /** A relation with the VARCHAR columns t0, t1, …, in which the null value is already null. */
  readonly from: string;
  readonly rows: number;
  readonly bytes: number;
}

export async function* slicesOf(
  piece: FilePiece,
  options: CsvOptions,
  layout: Layout,
  context: FileContext,
): AsyncIterable<Slice> {
  const { task } = context;
  const tidier = new Tidier(options, layout, piece.start === 0);
  for await (const tidy of tidyParts(piece, options, tidier, context)) {
    const file = task.tempFile(".csv");
    const bytes = Buffer.from(tidy.text);
    await writeFile(file, bytes);
    task.metrics.inputRecords += tidy.rows;
    const reader = readCsv(file, bytes.length, tidier.sep, tidy.newline, layout.width + (layout.keepText ? 2 : 0));
    const nullable = Array.from({ length: layout.width }, (_, index) => `t${index}`);
    const replaced = nullable.map((name) => `nullif(${name}, ${quote(options.nullValue)}) AS ${name}`);
    yield { from: `(SELECT * REPLACE (${replaced.join(", ")}) FROM ${reader})`, rows: tidy.rows, bytes: bytes.length };
    await rm(file);
    await task.pause();
  }
}

async function* tidyParts(
  piece: FilePiece,
  { encoding }: CsvOptions,
  tidier: Tidier,
  { task, batchBytes }: FileContext,
): AsyncIterable<TidyText> {
  const sliceLength = Math.min(batchBytes, MAX_SLICE_BYTES);
  let text = "";
  for await (const more of textOf(piece, { encoding, onBytes: (bytes) => (task.metrics.inputBytes += bytes) })) {
    text += more;
    // A long record is parsed again with each attempt, so attempts grow with it.
    if (text.length < Math.max(sliceLength, tidier.pending)) continue;
    const tidy = tidier.tidy(text, false);
    text = "";
    if (tidier.pending > MAX_RECORD_LENGTH) throw new Error("A record is longer than 64 MiB. Is a quote left open?");
    if (tidy.rows > 0) yield tidy;
  }
  const tidy = tidier.tidy(text, true);
  if (tidy.rows > 0) yield tidy;
}

function readCsv(file: string, bytes: number, sep: string, newline: string, width: number): string {
  const columns = Array.from({ length: width }, (_, index) => `t${index}: 'VARCHAR'`);
  const settings = [
    `columns = {${columns.join(", ")}}`,
    `delim = ${quote(sep)}`,
    `new_line = '${newline === "\n" ? "\\n" : "\\r\\n"}'`,
    `max_line_size = ${bytes + 64}, buffer_size = ${bytes + 64}`,
    `quote = '"', escape = '"', allow_quoted_nulls = false`,
    "header = false, auto_detect = false, parallel = false, hive_partitioning = false",
  ];
  return `read_csv(${sqlPath(file)}, ${settings.join(", ")})`;
}
