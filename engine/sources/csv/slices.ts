// Streams pieces of CSV files through scratch files, a bounded slice at a time. Small pieces share a slice.
import { appendFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { quote } from "../../sql/codegen/sql-text.ts";
import type { FileContext } from "../../sql/runtime/file-access.ts";
import { sqlPath } from "../duck-sql.ts";
import { namingFile } from "../read-errors.ts";
import type { FilePiece } from "../splits.ts";
import { textOf } from "../text-pieces.ts";
import type { CsvOptions } from "./csv-options.ts";
import { Tidier, type Layout, type TidyText } from "./tidy.ts";
import { checkRecordLength } from "./tokenizer.ts";

/** Under a limit, slices start small and grow, so that `show` reads little. */
const FIRST_SLICE_LENGTH = 200_000;
const MAX_SLICE_LENGTH = 8_000_000;
const MAX_UTF8_BYTES_PER_UNIT = 3;

export interface Slice {
  /** A relation with the VARCHAR columns t0, t1, …, in which the null value is already null. */
  readonly from: string;
  readonly rows: number;
  /** In characters. */
  readonly length: number;
  /** Promises that no slice follows. */
  readonly last: boolean;
}

interface Scratch extends Pick<TidyText, "sep" | "newline"> {
  readonly file: string;
  rows: number;
  length: number;
  longestPart: number;
}

export async function* slicesOf(
  pieces: readonly FilePiece[],
  options: CsvOptions,
  layout: Layout,
  context: FileContext,
): AsyncIterable<Slice> {
  let limit = context.hasLimit ? FIRST_SLICE_LENGTH : MAX_SLICE_LENGTH;
  let open: Scratch | undefined;
  async function* finish(last = false): AsyncIterable<Slice> {
    if (open === undefined) return;
    yield { from: relationOver(open, options, layout), rows: open.rows, length: open.length, last };
    await rm(open.file);
    open = undefined;
    limit = Math.min(8 * limit, MAX_SLICE_LENGTH);
  }

  for await (const { text, rows, sep, newline } of tidyTexts(pieces, options, layout, context)) {
    if (open?.newline !== newline) yield* finish();
    open ??= { file: context.task.tempFile(".csv"), sep, newline, rows: 0, length: 0, longestPart: 0 };
    appendFileSync(open.file, text);
    open.rows += rows;
    open.length += text.length;
    open.longestPart = Math.max(open.longestPart, text.length);
    if (open.length >= Math.min(limit, context.batchBytes)) yield* finish();
  }
  yield* finish(true);
}

/** Adds to the task's input metrics. */
export async function* tidyTexts(
  pieces: readonly FilePiece[],
  options: CsvOptions,
  layout: Layout,
  { task }: FileContext,
): AsyncIterable<TidyText> {
  const reading = { encoding: options.encoding, onBytes: (bytes: number) => (task.metrics.inputBytes += bytes) };
  for (const piece of pieces) {
    const tidier = new Tidier(options, layout, piece.start === 0);
    for await (const tidy of namingFile(piece, task, tidied(textOf(piece, reading), tidier))) {
      task.metrics.inputRecords += tidy.rows;
      if (tidy.rows > 0) yield tidy;
      await task.pause();
    }
  }
}

async function* tidied(parts: AsyncIterable<string>, tidier: Tidier): AsyncIterable<TidyText> {
  let text = "";
  for await (const more of parts) {
    text += more;
    // A long record is parsed again with each attempt, so the attempts grow with it.
    if (text.length <= tidier.pending) continue;
    yield tidier.tidy(text, false);
    text = "";
    checkRecordLength(tidier.pending);
  }
  yield tidier.tidy(text, true);
}

function relationOver({ file, sep, newline, longestPart }: Scratch, { nullValue }: CsvOptions, layout: Layout): string {
  const names = Array.from({ length: layout.width + (layout.keepText ? 2 : 0) }, (_, index) => `t${index}`);
  const bufferBytes = MAX_UTF8_BYTES_PER_UNIT * longestPart + 64;
  const settings = [
    `columns = {${names.map((name) => `${name}: 'VARCHAR'`).join(", ")}}`,
    `delim = ${quote(sep)}`,
    `new_line = '${newline === "\n" ? "\\n" : "\\r\\n"}'`,
    `max_line_size = ${bufferBytes}, buffer_size = ${bufferBytes}`,
    `quote = '"', escape = '"', allow_quoted_nulls = ${nullValue === ""}`,
    "header = false, auto_detect = false, parallel = false, hive_partitioning = false",
  ];
  const reader = `read_csv(${sqlPath(file)}, ${settings.join(", ")})`;
  if (nullValue === "") return reader;
  const replaced = names.slice(0, layout.width).map((name) => `nullif(${name}, ${quote(nullValue)}) AS ${name}`);
  return `(SELECT * REPLACE (${replaced.join(", ")}) FROM ${reader})`;
}
