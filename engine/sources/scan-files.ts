// The executor's side of a scan: one partition's pieces, one after another.
import { messageOf, SparkError } from "../errors.ts";
import { castSql } from "../sql/codegen/cast.ts";
import { quote, typed } from "../sql/codegen/sql-text.ts";
import type { Batch } from "../sql/runtime/batch.ts";
import type { FileContext } from "../sql/runtime/file-access.ts";
import type { Column } from "../sql/runtime/steps.ts";
import { STRING } from "../sql/types/data-type.ts";
import { selectList } from "./duck-sql.ts";
import type { ReadRequest } from "./format.ts";
import { formatNamed } from "./formats.ts";
import { statIfExists } from "./list-files.ts";
import type { Options } from "./options.ts";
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
  for (const piece of splitData as readonly FilePiece[]) {
    await checkUnchanged(piece);
    try {
      yield* source.kind === "read" ? read(source, piece, columns, context) : inspect(source, piece, context);
    } catch (error) {
      if (error instanceof SparkError || context.task.signal.aborted) throw error;
      const message = `Encountered error while reading file ${piece.path}. ${messageOf(error)}`;
      throw new SparkError("FAILED_READ_FILE.NO_HINT", message, { cause: error });
    }
  }
}

/** Pieces were cut from the size that was listed, so a file of another size would lose or tear rows. */
async function checkUnchanged({ path, size }: FilePiece): Promise<void> {
  const stats = await statIfExists(path);
  if (stats?.size === size) return;
  const [errorClass, what] = stats ? ["NO_HINT", "has changed"] : ["FILE_NOT_EXIST", "has been removed"];
  throw new SparkError(
    `FAILED_READ_FILE.${errorClass}`,
    `The file ${path} ${what} since it was listed. Read it again with spark.read, or run REFRESH TABLE on its view.`,
  );
}

async function* read(
  source: Read,
  piece: FilePiece,
  columns: readonly Column[],
  context: FileContext,
): AsyncIterable<Batch> {
  const width = source.schema.length;
  const ordinals = source.ordinals.filter((ordinal) => ordinal < width);
  const batches = formatNamed(source.format).read({ ...source, ordinals }, piece, context);
  if (ordinals.length === source.ordinals.length) {
    yield* batches;
    return;
  }
  const values = columns.map(({ type }, index) => {
    const ordinal = source.ordinals[index]!;
    if (ordinal < width) return `d${ordinal}`;
    const text = piece.partitionValues[ordinal - width] ?? null;
    return text === null ? typed("NULL", type) : castSql(quote(text), STRING, type, { timeZone: context.timeZone });
  });
  const names = ordinals.map((ordinal) => `d${ordinal}`).join(", ") || "d";
  for await (const batch of batches) {
    yield { ...batch, sql: `SELECT ${selectList(values)} FROM (${batch.sql}) AS data(${names})` };
  }
}

async function* inspect(source: Inspection, piece: FilePiece, context: FileContext): AsyncIterable<Batch> {
  const answer = await formatNamed(source.format).inspect(source.question, piece, source.options, context);
  yield* context.fromValues([STRING], [[JSON.stringify(answer)]], 1);
}
