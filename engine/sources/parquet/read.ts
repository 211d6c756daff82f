// A row group goes whole to the piece that holds its middle, unless its statistics rule out a match.
// DuckDB reads only the columns that are named.
import { SparkError } from "../../errors.ts";
import type { Batch } from "../../sql/runtime/batch.ts";
import type { FileContext } from "../../sql/runtime/file-access.ts";
import { isTimestamp, sameType, type Field } from "../../sql/types/data-type.ts";
import { emptyRows, selectList, sqlPath } from "../duck-sql.ts";
import type { ReadRequest } from "../format.ts";
import { filteredOrdinals, mayMatch } from "../pruning.ts";
import { namingFile } from "../read-errors.ts";
import type { FilePiece } from "../splits.ts";
import { findByName, fromFile, TypeMismatch } from "./convert.ts";
import { columnsOf, type ParquetColumn, type UnreadableColumn } from "./parquet-schema.ts";
import { rowGroupsOf, type BoundedChunk, type RowGroup } from "./row-groups.ts";

/** Each slice of a row group unpacks all of it, so larger ones are streamed instead. */
const MAX_SLICED_GROUP_ROWS = 262_144;

type Held = readonly (ParquetColumn | UnreadableColumn)[];

export async function* readParquet(
  request: ReadRequest,
  pieces: readonly FilePiece[],
  context: FileContext,
): AsyncIterable<Batch> {
  for (const piece of pieces) {
    yield* namingFile(piece, context.task, readPiece(request, piece, piece === pieces.at(-1), context));
  }
}

async function* readPiece(
  request: ReadRequest,
  piece: FilePiece,
  isLast: boolean,
  context: FileContext,
): AsyncIterable<Batch> {
  const held = await columnsOf(piece.path, context);
  const wanted = request.ordinals.map((ordinal) => request.schema[ordinal]!);
  const places = wanted.map(({ name }) => findByName(held, name));
  const list = selectList(wanted.map((column, index) => valueOf(column, places[index]!, held, piece.path)));
  const names = held.map((_, place) => `p${place}`).join(", ");
  const select = `SELECT ${list} FROM read_parquet(${sqlPath(piece.path)}, hive_partitioning = false) AS file(${names})`;

  const bounded = boundedColumns(request, held);
  const all = await rowGroupsOf(piece.path, chunksOf(held, places), bounded, context);
  const groups = all
    .filter(({ middle, rows }) => rows > 0 && middle >= piece.start && middle < piece.start + piece.length)
    .filter(({ bounds }) =>
      mayMatch(request.filter, (ordinal) => bounds[bounded.findIndex((one) => one.ordinal === ordinal)]),
    );

  const runs = runsOf(groups, context.hasLimit);
  for (const run of runs) {
    const rows = run.reduce((sum, group) => sum + group.rows, 0);
    context.task.metrics.inputRecords += rows;
    context.task.metrics.inputBytes += run.reduce((sum, group) => sum + group.bytes, 0);
    const { firstRow } = run[0]!;
    const slice = (start: number, end: number): string =>
      `${select} WHERE file_row_number >= ${firstRow + start} AND file_row_number < ${firstRow + Math.min(end, rows)}`;
    const sql = all.length > 1 ? slice(0, rows) : select;
    const slicesCheaply = run.every((group) => group.rows <= MAX_SLICED_GROUP_ROWS);
    const batch =
      wanted.length === 0 ? emptyRows(rows) : { sql, rows, exact: true, slice: slicesCheaply ? slice : undefined };
    yield { ...batch, last: isLast && run === runs.at(-1) };
  }
}

/** The filtered columns whose statistics can be trusted. A timestamp's may be of another precision. */
function boundedColumns({ filter, schema }: ReadRequest, held: Held): (BoundedChunk & { ordinal: number })[] {
  return filteredOrdinals(filter).flatMap((ordinal) => {
    const wanted = schema[ordinal];
    const place = wanted === undefined ? -1 : findByName(held, wanted.name);
    const column = held[place];
    if (!wanted || !column || "error" in column || !sameType(column.type, wanted.type) || isTimestamp(wanted.type))
      return [];
    return { ordinal, type: wanted.type, chunk: chunksOf(held, [place])[0]! };
  });
}

function valueOf(wanted: Field, place: number, held: Held, path: string): string {
  const column = held[place];
  if (column !== undefined && "error" in column) throw column.error;
  try {
    return fromFile(`p${place}`, column?.type, wanted.type);
  } catch (error) {
    if (!(error instanceof TypeMismatch)) throw error;
    const message = `Encountered error while reading the column ${wanted.name} of file ${path}. ${error.message}`;
    throw new SparkError("FAILED_READ_FILE.PARQUET_COLUMN_DATA_TYPE_MISMATCH", message);
  }
}

/** The places, in a row group, of the column chunks that these columns are made of. */
function chunksOf(held: Held, places: readonly number[]): number[] {
  let next = 0;
  return held.flatMap(({ leaves }, place) => {
    const chunks = Array.from({ length: leaves }, () => next++);
    return places.includes(place) ? chunks : [];
  });
}

/** Neighbouring row groups are read by one statement. Under a limit the first goes alone, as it may be enough. */
function runsOf(groups: readonly RowGroup[], hasLimit: boolean): RowGroup[][] {
  const runs: RowGroup[][] = [];
  for (const [index, group] of groups.entries()) {
    const previous = groups[index - 1];
    if (previous === undefined || (hasLimit && index === 1) || previous.firstRow + previous.rows < group.firstRow)
      runs.push([]);
    runs.at(-1)?.push(group);
  }
  return runs;
}
