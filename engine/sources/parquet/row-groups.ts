import type { FileContext } from "../../sql/runtime/file-access.ts";
import type { DataType } from "../../sql/types/data-type.ts";
import { parseValue } from "../../sql/types/parse-value.ts";
import { sqlPath } from "../duck-sql.ts";
import type { Bounds } from "../pruning.ts";

export interface RowGroup {
  readonly firstRow: number;
  readonly rows: number;
  /** The offset of its middle in the file. */
  readonly middle: number;
  /** Of the column chunks that are read. */
  readonly bytes: number;
  /** One for each chunk that was asked about. */
  readonly bounds: readonly (Bounds | undefined)[];
}

export interface BoundedChunk {
  readonly chunk: number;
  readonly type: DataType;
}

export async function rowGroupsOf(
  path: string,
  read: readonly number[],
  bounded: readonly BoundedChunk[],
  context: FileContext,
): Promise<RowGroup[]> {
  const statistics = bounded.flatMap(({ chunk }) =>
    ["stats_min_value", "stats_max_value", "stats_null_count"].map(
      (name) => `any_value(${name}) FILTER (column_id = ${chunk})`,
    ),
  );
  const list = [
    "any_value(row_group_num_rows)",
    "min(least(nullif(dictionary_page_offset, 0), nullif(data_page_offset, 0))) + sum(total_compressed_size) // 2",
    `sum(total_compressed_size) FILTER (column_id IN (${[-1, ...read].join(", ")}))`,
    ...statistics,
  ];
  const rows = await context.query(
    `SELECT ${list.join(", ")} FROM parquet_metadata(${sqlPath(path)}) GROUP BY row_group_id ORDER BY row_group_id`,
  );
  let firstRow = 0;
  return rows.map(([count, middle, bytes, ...found]) => {
    const bounds = bounded.map(({ type }, index) => boundsOf(found.slice(3 * index), type));
    const group = { firstRow, rows: Number(count), middle: Number(middle), bytes: Number(bytes), bounds };
    firstRow += group.rows;
    return group;
  });
}

function boundsOf([low, high, nulls]: readonly unknown[], type: DataType): Bounds | undefined {
  // Only plain ASCII is sure to come through DuckDB's text form of a bound unchanged.
  const parse = (text: unknown): Bounds["min"] | undefined =>
    typeof text === "string" && /^[ -[\]-~]+$/.test(text) ? parseValue(text, type, "UTC") : undefined;
  const [min, max] = [parse(low), parse(high)];
  if (min === undefined || max === undefined) return undefined;
  return { min, max, mayBeNull: nulls === null || Number(nulls) > 0 };
}
