// A row group goes whole to the piece that holds its middle. DuckDB reads only the columns that are named,
// and a filter above the scan reaches its reader, which skips the row groups that cannot match.
import { SparkError } from "../../errors.ts";
import type { Batch } from "../../sql/runtime/batch.ts";
import type { FileContext } from "../../sql/runtime/file-access.ts";
import type { Field } from "../../sql/types/data-type.ts";
import { emptyRows, selectList, sqlPath } from "../duck-sql.ts";
import type { ReadRequest } from "../format.ts";
import { namingFile } from "../read-errors.ts";
import type { FilePiece } from "../splits.ts";
import { findByName, fromFile, TypeMismatch } from "./convert.ts";
import { columnsOf, type ParquetColumn, type UnreadableColumn } from "./parquet-schema.ts";

interface RowGroup {
  readonly firstRow: number;
  readonly rows: number;
  readonly middle: number;
  /** Of the columns that are read. */
  readonly bytes: number;
}

type Held = readonly (ParquetColumn | UnreadableColumn)[];

export async function* readParquet(
  request: ReadRequest,
  pieces: readonly FilePiece[],
  context: FileContext,
): AsyncIterable<Batch> {
  for (const piece of pieces) yield* namingFile(piece, context.task, readPiece(request, piece, context));
}

async function* readPiece(request: ReadRequest, piece: FilePiece, context: FileContext): AsyncIterable<Batch> {
  const held = await columnsOf(piece.path, context);
  const wanted = request.ordinals.map((ordinal) => request.schema[ordinal]!);
  const places = wanted.map(({ name }) => findByName(held, name));
  const list = selectList(wanted.map((column, index) => valueOf(column, places[index]!, held, piece.path)));

  const all = await rowGroupsOf(piece.path, chunksOf(held, places), context);
  const groups = all.filter(
    ({ middle, rows }) => rows > 0 && middle >= piece.start && middle < piece.start + piece.length,
  );
  const [first] = groups;
  if (first === undefined) return;
  const rows = groups.reduce((sum, group) => sum + group.rows, 0);
  context.task.metrics.inputRecords += rows;
  context.task.metrics.inputBytes += groups.reduce((sum, group) => sum + group.bytes, 0);

  if (wanted.length === 0) {
    yield emptyRows(rows);
    return;
  }
  const names = held.map((_, place) => `p${place}`).join(", ");
  const from = `read_parquet(${sqlPath(piece.path)}, hive_partitioning = false) AS file(${names})`;
  const range = `file_row_number >= ${first.firstRow} AND file_row_number < ${first.firstRow + rows}`;
  yield { sql: `SELECT ${list} FROM ${from}${groups.length < all.length ? ` WHERE ${range}` : ""}`, rows, exact: true };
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

async function rowGroupsOf(path: string, chunks: readonly number[], context: FileContext): Promise<RowGroup[]> {
  const rows = await context.query(`
    SELECT any_value(row_group_num_rows),
      min(least(nullif(dictionary_page_offset, 0), data_page_offset)) + sum(total_compressed_size) // 2,
      sum(total_compressed_size) FILTER (column_id IN (${[-1, ...chunks].join(", ")}))
    FROM parquet_metadata(${sqlPath(path)}) GROUP BY row_group_id ORDER BY row_group_id`);
  let firstRow = 0;
  return rows.map(([count, middle, bytes]) => {
    const group = { firstRow, rows: Number(count), middle: Number(middle), bytes: Number(bytes) };
    firstRow += group.rows;
    return group;
  });
}
