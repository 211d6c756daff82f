// The schema of one record of JSON or CSV.
import { widerType } from "../types/coercion.ts";
import {
  BOOLEAN,
  DATE,
  DOUBLE,
  type DataType,
  type Field,
  INTEGER,
  LONG,
  MAX_PRECISION,
  NULL,
  STRING,
  TIMESTAMP,
  arrayOf,
  decimal,
  field,
  isNumeric,
  structOf,
} from "../types/data-type.ts";
import { csvFields, readField } from "./routines/csv.ts";
import { type Json, isInteger } from "./routines/json-text.ts";
import { optionsFrom } from "./routines/records.ts";

export function jsonSchema(json: Json): DataType {
  return withoutNulls(jsonType(json));
}

export function csvSchema(text: string, optionsJson: string): DataType {
  const fits = (value: string, type: DataType): boolean =>
    (type.kind !== "date" || value.length <= "yyyy-MM-dd".length) &&
    readField(value, type, optionsFrom(optionsJson)) !== undefined;
  const typeOf = (value: string | null): DataType =>
    [INTEGER, LONG, DOUBLE, DATE, TIMESTAMP, BOOLEAN].find((type) => value !== null && fits(value, type)) ?? STRING;
  return structOf(csvFields(text, optionsJson).map((value, index) => field(`_c${index}`, typeOf(value))));
}

function jsonType(json: Json): DataType {
  if (json === null) return NULL;
  if (typeof json !== "object") return typeof json === "string" ? STRING : BOOLEAN;
  if (json.kind === "array") return arrayOf(json.items.map(jsonType).reduce(merged, NULL));
  if (json.kind === "object") return mergedFields(json.entries.map(([name, value]) => field(name, jsonType(value))));
  const digits = json.text.replace("-", "").length;
  if (!isInteger(json.text) || digits > MAX_PRECISION) return DOUBLE;
  return BigInt.asIntN(64, BigInt(json.text)) === BigInt(json.text) ? LONG : decimal(digits, 0);
}

function merged(left: DataType, right: DataType): DataType {
  if (left.kind === "struct" && right.kind === "struct") return mergedFields([...left.fields, ...right.fields]);
  if (left.kind === "array" && right.kind === "array") return arrayOf(merged(left.element, right.element));
  const agree =
    left.kind === right.kind || left.kind === "null" || right.kind === "null" || (isNumeric(left) && isNumeric(right));
  return (agree ? widerType(left, right) : undefined) ?? STRING;
}

function mergedFields(fields: readonly Field[]): DataType {
  const types = new Map<string, DataType>();
  for (const { name, type } of fields) types.set(name, merged(types.get(name) ?? NULL, type));
  return structOf([...types.keys()].sort().map((name) => field(name, types.get(name) ?? NULL)));
}

function withoutNulls(type: DataType): DataType {
  if (type.kind === "array") return arrayOf(withoutNulls(type.element));
  if (type.kind !== "struct") return type.kind === "null" ? STRING : type;
  const kept = type.fields.filter((member) => member.type.kind !== "struct" || member.type.fields.length > 0);
  return structOf(kept.map((member) => field(member.name, withoutNulls(member.type))));
}
