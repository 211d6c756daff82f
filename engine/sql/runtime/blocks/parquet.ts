// The Parquet files of disk blocks and checkpoints. Their columns go by position.
import { quote } from "../../codegen/sql-text.ts";
import type { DataType } from "../../types/data-type.ts";
import type { Batch } from "../batch.ts";
import { PAGE_ROWS } from "../pages/page.ts";
import type { Session } from "../session.ts";
import { namesOf, positional, select, withTypes } from "../sql.ts";

/** The writer keeps a whole row group in memory. */
const ROW_GROUP_BYTES = 8 * 2 ** 20;
const MOST_GROUP_ROWS = 60 * PAGE_ROWS;

/** Gives the number of rows. */
export function writeParquet(
  session: Session,
  sql: string,
  types: readonly DataType[],
  rowBytes: number,
  file: string,
): Promise<number> {
  const groupRows = Math.min(MOST_GROUP_ROWS, Math.max(PAGE_ROWS, Math.floor(ROW_GROUP_BYTES / rowBytes)));
  const options = `FORMAT parquet, COMPRESSION lz4_raw, WRITE_BLOOM_FILTER false, USE_TMP_FILE false, ROW_GROUP_SIZE ${groupRows}`;
  return session.run(`COPY (${withTypes(sql, types)}) TO ${quote(file)} (${options})`);
}

export async function readParquet(session: Session, types: readonly DataType[], file: string): Promise<Batch> {
  // DuckDB takes a path for a pattern.
  const path = quote(file.replaceAll(/[*?[]/g, "[$&]"));
  const [metadata] = await session.query(`SELECT num_rows FROM parquet_file_metadata(${path})`);
  const sql = select(namesOf(positional(types)), `read_parquet(${path}, hive_partitioning = false)`);
  const slice = (start: number, end: number): string =>
    `${sql} WHERE file_row_number >= ${start} AND file_row_number < ${end}`;
  return { sql, rows: Number(metadata![0]), exact: true, slice };
}
