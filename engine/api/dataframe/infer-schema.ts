// Spark's types for JavaScript values. A whole number is a BIGINT unless its column also holds fractions.
import { types as is } from "node:util";
import { SparkError } from "../../errors.ts";
import * as types from "../../sql/types/data-type.ts";
import type { DataType, Field } from "../../sql/types/data-type.ts";

/** The type that holds both `value` and whatever `known` held. */
export function widen(known: DataType, value: unknown, column: string): DataType {
  if (value === null || value === undefined) return known;
  const found = outerType(value, column);
  if (types.isNumeric(known) && types.isNumeric(found)) return known.kind === "double" ? known : found;
  const type = known.kind === "null" ? found : known;
  if (type.kind !== found.kind) {
    const message = `The column ${column} has values of both ${types.schemaTypeName(known)} and ${types.schemaTypeName(found)}. Give a schema.`;
    throw new SparkError("CANNOT_MERGE_TYPE", message, { name: "TypeError" });
  }
  const widenAll = (start: DataType, values: Iterable<unknown>): DataType =>
    [...values].reduce<DataType>((inner, item) => widen(inner, item, column), start);
  switch (type.kind) {
    case "array":
      return types.arrayOf(widenAll(type.element, value as unknown[]));
    case "map": {
      const map = value as Map<unknown, unknown>;
      return types.mapOf(widenAll(type.key, map.keys()), widenAll(type.value, map.values()));
    }
    case "struct": {
      const fields = new Map<string, Field>(type.fields.map((member) => [member.name, member]));
      for (const [name, item] of Object.entries(value)) {
        fields.set(name, types.field(name, widen(fields.get(name)?.type ?? types.NULL, item, column)));
      }
      return types.structOf([...fields.values()]);
    }
    default:
      return type;
  }
}

function outerType(value: unknown, column: string): DataType {
  switch (typeof value) {
    case "string":
      return types.STRING;
    case "boolean":
      return types.BOOLEAN;
    case "bigint":
      return types.LONG;
    case "number":
      return Number.isSafeInteger(value) ? types.LONG : types.DOUBLE;
    default:
      if (Array.isArray(value)) return types.arrayOf(types.NULL);
      if (is.isDate(value)) return types.TIMESTAMP;
      if (is.isUint8Array(value)) return types.BINARY;
      if (is.isMap(value)) return types.mapOf(types.NULL, types.NULL);
      if (isRecord(value)) return types.structOf([]);
  }
  const message = `The column ${column} holds a ${Object.prototype.toString.call(value).slice(8, -1)}, for which Spark has no type.`;
  throw new SparkError("CANNOT_INFER_TYPE_FOR_FIELD", message, { name: "TypeError" });
}

/** A plain object, or an instance of a user's class. */
export function isRecord(value: unknown): value is Readonly<Record<string, unknown>> {
  return Object.prototype.toString.call(value) === "[object Object]";
}
