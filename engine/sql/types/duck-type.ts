import type { DataType, SimpleKind } from "./data-type.ts";

const SIMPLE_TYPES: Readonly<Record<SimpleKind, string>> = {
  null: "INTEGER",
  boolean: "BOOLEAN",
  byte: "TINYINT",
  short: "SMALLINT",
  integer: "INTEGER",
  long: "BIGINT",
  float: "FLOAT",
  double: "DOUBLE",
  string: "VARCHAR",
  binary: "BLOB",
  date: "DATE",
  timestamp: "TIMESTAMP",
  timestampNtz: "TIMESTAMP",
  calendarInterval: "STRUCT(f0 INTEGER, f1 INTEGER, f2 BIGINT)",
};

/**
 * How DuckDB holds a type. Each form survives a Parquet file unchanged.
 *
 * - TIMESTAMP is a plain TIMESTAMP that holds the instant in UTC, so DuckDB's own time zone never matters.
 * - A year-month interval is its months, a day-time interval its microseconds, and a calendar interval a struct
 *   of months, days and microseconds.
 * - Struct fields are named by position, since Spark's names may repeat or differ only by case. A struct without
 *   fields has one that is always null, because Parquet has no empty group.
 * - VOID is an INTEGER that is always null.
 */
export function duckType(type: DataType): string {
  switch (type.kind) {
    case "decimal":
      return `DECIMAL(${type.precision},${type.scale})`;
    case "yearMonthInterval":
      return "INTEGER";
    case "dayTimeInterval":
      return "BIGINT";
    case "array":
      return `${duckType(type.element)}[]`;
    case "map":
      return `MAP(${duckType(type.key)}, ${duckType(type.value)})`;
    case "struct": {
      const fields = type.fields.map((member, index) => `${duckField(index)} ${duckType(member.type)}`);
      return `STRUCT(${fields.join(", ") || `${duckField(0)} INTEGER`})`;
    }
    default:
      return SIMPLE_TYPES[type.kind];
  }
}

/** The name in DuckDB of a struct's field. */
export function duckField(index: number): string {
  return `f${index}`;
}
