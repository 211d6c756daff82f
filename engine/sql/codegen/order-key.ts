import { BOOLEAN, type DataType, arrayOf, field, isNested, structOf } from "../types/data-type.ts";
import { fieldOf, share, struct, unlessNull } from "./sql-text.ts";

/**
 * SQL that sorts in DuckDB as the value does in Spark. They differ only inside arrays and structs, where Spark puts
 * a null first and DuckDB puts it last.
 */
export function orderKeySql(sql: string, type: DataType): string {
  return isNested(type) ? share([sql], (value) => nestedKey(value, type)) : sql;
}

/** The type of `orderKeySql`. */
export function orderKeyType(type: DataType): DataType {
  const flagged = (inner: DataType): DataType =>
    structOf([field("present", BOOLEAN), field("key", orderKeyType(inner))]);
  if (type.kind === "array") return arrayOf(flagged(type.element));
  return type.kind === "struct"
    ? structOf(type.fields.map((member) => field(member.name, flagged(member.type))))
    : type;
}

function nestedKey(sql: string, type: DataType): string {
  const flagged = (value: string, inner: DataType): string =>
    struct([`${value} IS NOT NULL`, orderKeySql(value, inner)]);
  if (type.kind === "array") return `list_transform(${sql}, lambda item: ${flagged("item", type.element)})`;
  if (type.kind !== "struct") return sql;
  return unlessNull([sql], struct(type.fields.map((member, index) => flagged(fieldOf(sql, index), member.type))));
}
