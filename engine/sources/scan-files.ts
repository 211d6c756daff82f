// The executor's side of a scan: one partition's pieces, one after another.
import { isDeepStrictEqual } from "node:util";
import { castSql } from "../sql/codegen/cast.ts";
import { quote, typed } from "../sql/codegen/sql-text.ts";
import { narrow, notLast, type Batch } from "../sql/runtime/batch.ts";
import type { FileContext } from "../sql/runtime/file-access.ts";
import type { Column } from "../sql/runtime/steps.ts";
import { STRING } from "../sql/types/data-type.ts";
import { selectList } from "./duck-sql.ts";
import type { ReadRequest } from "./format.ts";
import { formatNamed } from "./formats.ts";
import type { Options } from "./options.ts";
import { namingFile } from "./read-errors.ts";
import type { FilePiece } from "./splits.ts";

/** Ordinals past the schema's end are partition columns. */
interface Read extends ReadRequest {
  readonly kind: "read";
  readonly format: string;
}

/** Gives one row for each piece: the format's answer, as JSON. */
export interface Inspection {
  readonly kind: "inspect";
  readonly format: string;
  readonly options: Options;
  readonly question: unknown;
}

export type FileSource = Read | Inspection;

export async function* scanFiles(
  planned: unknown,
  splitData: unknown,
  columns: readonly Column[],
  context: FileContext,
): AsyncIterable<Batch> {
  const source = planned as FileSource;
  const pieces = splitData as readonly FilePiece[];
  if (source.kind === "inspect") {
    for (const piece of pieces) yield* namingFile(piece, context.task, inspect(source, piece, context));
  } else {
    const runs = byPartitionValues(pieces);
    for (const run of runs) {
      const batches = read(source, run, columns, context);
      yield* run === runs.at(-1) ? batches : notLast(batches);
    }
  }
}

/** Runs of neighbouring pieces whose folders give the same values. */
function byPartitionValues(pieces: readonly FilePiece[]): FilePiece[][] {
  const runs: FilePiece[][] = [];
  for (const [index, piece] of pieces.entries()) {
    if (!isDeepStrictEqual(piece.partitionValues, pieces[index - 1]?.partitionValues)) runs.push([]);
    runs.at(-1)?.push(piece);
  }
  return runs;
}

async function* read(
  source: Read,
  pieces: readonly FilePiece[],
  columns: readonly Column[],
  context: FileContext,
): AsyncIterable<Batch> {
  const width = source.schema.length;
  const ordinals = source.ordinals.filter((ordinal) => ordinal < width);
  const batches = formatNamed(source.format).read({ ...source, ordinals }, pieces, context);
  if (ordinals.length === source.ordinals.length) {
    yield* batches;
    return;
  }
  const values = columns.map(({ type }, index) => {
    const ordinal = source.ordinals[index]!;
    if (ordinal < width) return `d${ordinal}`;
    const text = pieces[0]?.partitionValues[ordinal - width] ?? null;
    return text === null ? typed("NULL", type) : castSql(quote(text), STRING, type, { timeZone: context.timeZone });
  });
  const names = ordinals.map((ordinal) => `d${ordinal}`).join(", ") || "d";
  const withValues = (sql: string): string => `SELECT ${selectList(values)} FROM (${sql}) AS data(${names})`;
  for await (const batch of batches) yield narrow(batch, withValues, "exactly");
}

async function* inspect(source: Inspection, piece: FilePiece, context: FileContext): AsyncIterable<Batch> {
  const answer = await formatNamed(source.format).inspect(source.question, piece, source.options, context);
  yield* context.fromValues([STRING], [[JSON.stringify(answer)]], 1);
}
