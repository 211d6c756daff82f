import { type DataType, INTEGER, LONG } from "../types/data-type.ts";
import { decimalText } from "../types/decimal.ts";
import type { Value } from "../types/value.ts";
import { quote, struct, typed } from "./sql-text.ts";

/** A constant as SQL of exactly its `duckType`. */
export function literalSql(value: Value, type: DataType): string {
  if (value === null) return typed("NULL", type);
  if (typeof value === "boolean") return String(value);
  if (typeof value === "string") return quote(value);
  if (value instanceof Uint8Array) return `unhex('${Buffer.from(value).toString("hex")}')`;
  return typeof value === "object" ? typed(nestedSql(value, type), type) : numberSql(value, type);
}

function numberSql(value: number | bigint, type: DataType): string {
  switch (type.kind) {
    case "decimal":
      return typed(`'${decimalText(BigInt(value), type.scale)}'`, type);
    case "float":
    case "double":
      return typed(`'${Object.is(value, -0) ? "-0.0" : value}'`, type);
    case "date":
      return `(DATE '1970-01-01' + ${numberSql(value, INTEGER)})`;
    case "timestamp":
    case "timestampNtz":
      return `make_timestamp(${numberSql(value, LONG)})`;
    default:
      return typed(String(value), type);
  }
}

function nestedSql(items: readonly Value[], type: DataType): string {
  const list = (values: readonly Value[], of: DataType): string =>
    `[${values.map((value) => literalSql(value, of)).join(", ")}]`;
  switch (type.kind) {
    case "array":
      return list(items, type.element);
    case "map": {
      const side = (index: number): Value[] => items.map((pair) => (pair as readonly Value[])[index] ?? null);
      return `map(${list(side(0), type.key)}, ${list(side(1), type.value)})`;
    }
    case "struct":
      return struct(type.fields.map((field, index) => literalSql(items[index] ?? null, field.type)));
    default:
      return struct((items as readonly (number | bigint)[]).map(String));
  }
}
