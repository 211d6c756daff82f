// What the JSON and CSV functions share: their options, and the text of single values.
import { SparkError } from "../../../errors.ts";
import type { Options } from "../../../sources/options.ts";
import { MICROS_PER_DAY, splitMicros } from "../../types/calendar.ts";
import { type DataType, type Schema, isAnsiInterval, isDatetime } from "../../types/data-type.ts";
import { formatDatetime } from "../../types/datetime-format.ts";
import { parseDatetime } from "../../types/datetime-parse.ts";
import { duckField } from "../../types/duck-type.ts";
import { memoize } from "../../types/memoize.ts";
import { parseValue } from "../../types/parse-value.ts";
import { renderValue } from "../../types/render.ts";
import type { Value } from "../../types/value.ts";

/** They always hold `timezone`. */
export const optionsFrom = memoize((json) => JSON.parse(json) as Options);

const PATTERN_OPTIONS: Readonly<Record<string, readonly [option: string, written: string]>> = {
  date: ["dateformat", "yyyy-MM-dd"],
  timestamp: ["timestampformat", "yyyy-MM-dd'T'HH:mm:ss.SSSXXXXX"],
  timestampNtz: ["timestampntzformat", "yyyy-MM-dd'T'HH:mm:ss.SSS"],
};

export function readScalar(text: string, type: DataType, options: Options): Value | undefined {
  const timeZone = options.timezone ?? "UTC";
  const pattern = options[PATTERN_OPTIONS[type.kind]?.[0] ?? ""];
  if (pattern === undefined) return parseValue(text, type, timeZone);
  const micros = parseDatetime(text, pattern, type.kind === "timestamp" ? timeZone : null);
  return type.kind === "date" && micros !== undefined ? splitMicros(micros).days : micros;
}

export function scalarText(value: Value, type: DataType, options: Options): string {
  const timeZone = options.timezone ?? "UTC";
  if (!isDatetime(type)) return renderValue(value, type, { timeZone, style: "show" });
  const [option = "", usual = ""] = PATTERN_OPTIONS[type.kind] ?? [];
  const micros = typeof value === "number" ? BigInt(value) * MICROS_PER_DAY : (value as bigint);
  return formatDatetime(micros, options[option] ?? usual, type.kind === "timestamp" ? timeZone : "UTC");
}

/** A record that could not be read whole fails, or keeps its text in the column for corrupt records. */
export function withMalformed(values: readonly Value[], fields: Schema, text: string, options: Options): Value[] {
  if (options.mode?.toUpperCase() === "FAILFAST") {
    throw new SparkError(
      "MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION",
      `A malformed record was found, in the mode FAILFAST: ${text}`,
    );
  }
  return fields.map(({ name }, index) => (name === corruptColumn(options) ? text : (values[index] ?? null)));
}

export function corruptColumn(options: Options): string {
  return options.columnnameofcorruptrecord ?? "_corrupt_record";
}

/** JSON that DuckDB can cast to the `duckType`, since a routine cannot give a nested value itself. */
export function forDuck(value: Value | undefined, type: DataType): string | null {
  return value === null || value === undefined ? null : JSON.stringify(duckForm(value, type));
}

function duckForm(value: Value, type: DataType): unknown {
  if (value === null || typeof value === "string" || typeof value === "boolean") return value;
  if (value instanceof Uint8Array)
    return Buffer.from(value)
      .toString("hex")
      .replaceAll(/../g, String.raw`\x$&`);
  if (typeof value !== "object")
    return isAnsiInterval(type) ? String(value) : renderValue(value, type, { timeZone: "UTC" }).replace(/^\+/, "");
  if (type.kind === "array") return value.map((item) => duckForm(item, type.element));
  if (type.kind === "struct")
    return Object.fromEntries(type.fields.map((field, at) => [duckField(at), duckForm(value[at] ?? null, field.type)]));
  const pairs = value as readonly (readonly [string, Value])[];
  return type.kind === "map" ? Object.fromEntries(pairs.map(([key, item]) => [key, duckForm(item, type.value)])) : null;
}
