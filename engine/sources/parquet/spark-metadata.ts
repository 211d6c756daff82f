// Spark keeps its own schema in a Parquet file's footer, as JSON. It alone tells an interval from an integer.
import type { FileContext } from "../../sql/runtime/file-access.ts";
import * as types from "../../sql/types/data-type.ts";
import type { DataType, DayTimeUnit, Field, YearMonthUnit } from "../../sql/types/data-type.ts";
import { sqlPath } from "../duck-sql.ts";

export const SPARK_SCHEMA_KEY = "org.apache.spark.sql.parquet.row.metadata";

type JsonType =
  | string
  | {
      readonly fields?: readonly { readonly name: string; readonly type: JsonType }[];
      readonly elementType?: JsonType;
      readonly keyType?: JsonType;
      readonly valueType?: JsonType;
    };

export function toSparkJson(type: DataType): unknown {
  switch (type.kind) {
    case "array":
      return { type: "array", elementType: toSparkJson(type.element), containsNull: true };
    case "map":
      return {
        type: "map",
        keyType: toSparkJson(type.key),
        valueType: toSparkJson(type.value),
        valueContainsNull: true,
      };
    case "struct":
      return {
        type: "struct",
        fields: type.fields.map((one) => ({
          name: one.name,
          type: toSparkJson(one.type),
          nullable: true,
          metadata: {},
        })),
      };
    default:
      return types.schemaTypeName(type);
  }
}

/** Turns integers back into the intervals that the file's footer says they are. */
export async function withIntervals(
  columns: readonly Field[],
  path: string,
  context: FileContext,
): Promise<readonly Field[]> {
  const [[footer] = []] = await context.query(
    `SELECT decode(value) FROM parquet_kv_metadata(${sqlPath(path)}) WHERE key = '${SPARK_SCHEMA_KEY}'::BLOB`,
  );
  if (typeof footer !== "string" || !footer.includes('"interval ')) return columns;
  const schema = JSON.parse(footer) as JsonType;
  return columns.map((column) => restoreField(column, schema));
}

function restoreField(column: Field, struct: JsonType): Field {
  const json = typeof struct === "string" ? undefined : struct.fields?.find(({ name }) => name === column.name);
  return { ...column, type: restore(column.type, json?.type) };
}

function restore(type: DataType, json: JsonType = ""): DataType {
  if (typeof json === "string") {
    const [, start, end = start] = /^interval (\w+)(?: to (\w+))?$/.exec(json) ?? [];
    if (start === undefined) return type;
    return type.kind === "integer"
      ? types.yearMonthInterval(start as YearMonthUnit, end as YearMonthUnit)
      : types.dayTimeInterval(start as DayTimeUnit, end as DayTimeUnit);
  }
  switch (type.kind) {
    case "array":
      return types.arrayOf(restore(type.element, json.elementType));
    case "map":
      return types.mapOf(restore(type.key, json.keyType), restore(type.value, json.valueType));
    case "struct":
      return types.structOf(type.fields.map((member) => restoreField(member, json)));
    default:
      return type;
  }
}
