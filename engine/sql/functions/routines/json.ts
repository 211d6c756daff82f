import type { Options } from "../../../sources/options.ts";
import { MICROS_PER_SECOND } from "../../types/calendar.ts";
import { type DataType, INTEGER, type StructType, isFloating, isNumeric } from "../../types/data-type.ts";
import { renderValue } from "../../types/render.ts";
import type { Value } from "../../types/value.ts";
import { type Json, entriesOf, isInteger, jsonText, numberJson, numberOf, parseJson, quoteJson } from "./json-text.ts";
import { forDuck, optionsFrom, readScalar, scalarText, withMalformed } from "./records.ts";
import { giving, typeFrom } from "./routine.ts";

/** Converts JSON to a type. `undefined` is a mismatch: a struct keeps its other fields, and anything else is lost. */
class Reader {
  isMalformed = false;

  constructor(private readonly options: Options) {}

  read(json: Json, type: DataType): Value | undefined {
    const value = json === null ? null : this.convert(json, type);
    if (value === undefined) this.isMalformed = true;
    return value;
  }

  private convert(json: NonNullable<Json>, type: DataType): Value | undefined {
    if (type.kind === "string") return typeof json === "string" ? json : jsonText(json);
    if (typeof json === "boolean") return type.kind === "boolean" ? json : undefined;
    if (typeof json === "string") return this.fromString(json, type);
    if (json.kind === "number") return this.fromNumber(json.text, type);
    if (json.kind === "array")
      return type.kind === "array" ? whole(json.items.map((item) => this.read(item, type.element))) : undefined;
    if (type.kind === "map") return whole(json.entries.map(([key, item]) => whole([key, this.read(item, type.value)])));
    if (type.kind !== "struct") return undefined;
    return type.fields.map(
      ({ name, type: inner }) => this.read(json.entries.findLast(([key]) => key === name)?.[1] ?? null, inner) ?? null,
    );
  }

  private fromString(text: string, type: DataType): Value | undefined {
    if (type.kind === "binary")
      return /^([A-Za-z\d+/]{4})*([A-Za-z\d+/]{2}[A-Za-z\d+/=]=)?$/.test(text)
        ? Buffer.from(text, "base64")
        : undefined;
    if (isFloating(type)) return /^(NaN|[+-]?Infinity|[+-]INF)$/.test(text) ? numberOf(text) : undefined;
    if (type.kind === "decimal") return readScalar(text.replaceAll(",", ""), type, this.options);
    if (isNumeric(type) || type.kind === "boolean") return undefined;
    // Spark 1.5 wrote a date as its number of days, and Spark still reads that.
    return readScalar(text, type, this.options) ?? (type.kind === "date" ? readScalar(text, INTEGER, {}) : undefined);
  }

  private fromNumber(text: string, type: DataType): Value | undefined {
    if (type.kind === "timestamp") return isInteger(text) ? BigInt(text) * MICROS_PER_SECOND : undefined;
    return isNumeric(type) ? readScalar(text.replace("INF", "Infinity"), type, this.options) : undefined;
  }
}

function whole(values: readonly (Value | undefined)[]): Value | undefined {
  return values.includes(undefined) ? undefined : (values as readonly Value[]);
}

function fromJson(text: string, typeJson: string, optionsJson: string): string | null {
  if (text.trim() === "") return null;
  const [type, options] = [typeFrom(typeJson), optionsFrom(optionsJson)];
  const parsed = parseJson(text);
  const standsForArray = type.kind === "array" && type.element.kind === "struct" && entriesOf(parsed) !== undefined;
  const json: Json | undefined = standsForArray ? { kind: "array", items: [parsed ?? null] } : parsed;
  const reader = new Reader(options);
  const value = json === undefined || json === null ? undefined : reader.read(json, type);
  if (value !== undefined && !reader.isMalformed) return forDuck(value, type);
  const record = withMalformed(
    (value ?? []) as readonly Value[],
    type.kind === "struct" ? type.fields : [],
    text,
    options,
  );
  return forDuck(type.kind === "struct" ? record : value, type);
}

function toJson(value: Value, type: DataType, options: Options): string {
  if (value === null || typeof value === "boolean") return String(value);
  if (value instanceof Uint8Array) return `"${Buffer.from(value).toString("base64")}"`;
  if (typeof value === "object" && type.kind === "struct") return structJson(value, type, options);
  if (typeof value === "object" && type.kind === "array")
    return `[${value.map((item) => toJson(item, type.element, options)).join(",")}]`;
  if (typeof value === "object" && type.kind === "map") {
    const pairs = value as readonly (readonly [Value, Value])[];
    return `{${pairs.map(([key, item]) => `${quoteJson(keyText(key, type.key))}:${toJson(item, type.value, options)}`).join(",")}}`;
  }
  const text = scalarText(value, type, options);
  if (type.kind === "decimal") return scientificIfTiny(text);
  return isNumeric(type) ? numberJson(text) : quoteJson(text);
}

function structJson(values: readonly Value[], { fields }: StructType, options: Options): string {
  const keepsNulls = options.ignorenullfields?.toLowerCase() === "false";
  const members = fields.flatMap(({ name, type }, index) => {
    const value = values[index] ?? null;
    return value === null && !keepsNulls ? [] : `${quoteJson(name)}:${toJson(value, type, options)}`;
  });
  return `{${members.join(",")}}`;
}

/** Spark writes a key's stored form, so a date is its number of days. */
function keyText(key: Value, type: DataType): string {
  return isNumeric(type) || typeof key === "object" ? renderValue(key, type, { timeZone: "UTC" }) : String(key);
}

/** Java writes 0.00000001 as 1E-8. */
function scientificIfTiny(text: string): string {
  const [, sign, zeros, first, others] = /^(-?)0\.(0{6,})(\d)(\d*)$/.exec(text) ?? [];
  return zeros === undefined ? text : `${sign}${first}${others === "" ? "" : `.${others}`}E-${zeros.length + 1}`;
}

export const JSON_ROUTINES = {
  fromJson: giving("text", fromJson),
  toJson: giving("text", (value: Value, type: string, options: string) =>
    toJson(value, typeFrom(type), optionsFrom(options)),
  ),
};
