import { MICROS_PER_SECOND, UNIT_MICROS } from "../types/calendar.ts";
import {
  DOUBLE,
  type DataType,
  type DayTimeIntervalType,
  LONG,
  type YearMonthIntervalType,
  isAnsiInterval,
  isDatetime,
  isFloating,
  isIntegral,
  isNested,
  sameType,
  sqlTypeName,
} from "../types/data-type.ts";
import { duckType } from "../types/duck-type.ts";
import { fromStringSql } from "./cast-string.ts";
import { renderSql } from "./render.ts";
import { fieldOf, giveNull, ifElse, raise, share, struct, typed, unlessNull } from "./sql-text.ts";
import { instantSql, wallClockSql } from "./time-zone.ts";

export interface CastOptions {
  readonly timeZone: string;
  /** "try" gives NULL where "ansi", the default, fails. */
  readonly mode?: "ansi" | "try";
}

const MAX_FLOAT = "3.4028235677973366e38";

/** Spark's CAST, for a pair of types that `canCast` allows. */
export function castSql(sql: string, from: DataType, to: DataType, options: CastOptions): string {
  if (sameType(from, to)) return sql;
  if (from.kind === "null") return typed(ifElse(`${sql} IS NOT NULL`, "NULL"), to);
  if (to.kind === "string") return renderSql(sql, from, options);
  if (from.kind === "string") return fromStringSql(sql, to, options.timeZone, options.mode !== "try");
  if (isNested(from))
    return typed(
      share([sql], (value) => nestedCast(value, from, to, options)),
      to,
    );
  if (isDatetime(from) && isDatetime(to)) {
    return instantSql(typed(wallClockSql(sql, from, options.timeZone), to), to, options.timeZone);
  }
  if (isAnsiInterval(from)) return fromInterval(sql, from, to, options);
  if (isAnsiInterval(to)) return checked(`${widened(sql, from)} * ${unitOf(to)}`, to, options, truncatedTo(to));
  if (from.kind === "timestamp") return fromTimestamp(sql, to, options);
  if (to.kind === "timestamp") return toTimestamp(sql, from, options);
  return numberCast(sql, from, to, options);
}

/** DuckDB's cast, whose overflow `toSparkError` renames. */
function checked(sql: string, to: DataType, { mode }: CastOptions, finish = (cast: string): string => cast): string {
  return finish(`${mode === "try" ? "TRY_CAST" : "CAST"}(${sql} AS ${duckType(to)})`);
}

function numberCast(sql: string, from: DataType, to: DataType, options: CastOptions): string {
  if (to.kind === "boolean") return `(${sql} <> 0)`;
  if (to.kind === "long" && isFloating(from)) {
    // The largest BIGINT becomes 2^63 as a double, and Spark takes that back.
    return share([sql], (value) =>
      ifElse(`${value} = ${2 ** 63}e0`, String(2n ** 63n - 1n), checked(`trunc(${value})`, to, options)),
    );
  }
  if (isIntegral(to) && (isFloating(from) || from.kind === "decimal")) return checked(`trunc(${sql})`, to, options);
  if (to.kind === "decimal" && isFloating(from)) {
    // Spark rounds the digits that a double prints as, not its binary value.
    return share([sql], (value) =>
      ifElse(`isfinite(${value})`, checked(`CAST(${typed(value, DOUBLE)} AS VARCHAR)`, to, options)),
    );
  }
  if (to.kind === "float" && from.kind === "double") {
    return share([sql], (value) =>
      typed(ifElse(`abs(${value}) >= ${MAX_FLOAT}`, `${value} * CAST('inf' AS DOUBLE)`, value), to),
    );
  }
  // Past 15 digits DuckDB's division by a power of ten can miss the nearest double.
  if (isFloating(to) && from.kind === "decimal" && from.precision > (to.kind === "float" ? 7 : 15)) {
    const limit = `1e${(to.kind === "float" ? 7 : 15) - from.scale}`;
    return share([sql], (value) =>
      ifElse(`abs(${typed(value, DOUBLE)}) < ${limit}`, typed(value, to), typed(`CAST(${value} AS VARCHAR)`, to)),
    );
  }
  return checked(sql, to, options);
}

function widened(sql: string, type: DataType): string {
  return `CAST(${sql} AS DECIMAL(38,${type.kind === "decimal" ? type.scale : 0}))`;
}

function unitOf(type: YearMonthIntervalType | DayTimeIntervalType): bigint {
  if (type.kind === "dayTimeInterval") return UNIT_MICROS[type.end];
  return type.end === "year" ? 12n : 1n;
}

/** Drops what is smaller than the interval's last field. */
function truncatedTo(type: YearMonthIntervalType | DayTimeIntervalType): (sql: string) => string {
  if (type.end === "second" || type.end === "month") return (sql) => sql;
  return (sql) => typed(`${sql} // ${unitOf(type)} * ${unitOf(type)}`, type);
}

function fromInterval(
  sql: string,
  from: YearMonthIntervalType | DayTimeIntervalType,
  to: DataType,
  options: CastOptions,
): string {
  if (isAnsiInterval(to)) return truncatedTo(to)(sql);
  if (from.end === "second" && to.kind === "decimal") return checked(`${widened(sql, LONG)} * 0.000001`, to, options);
  return checked(`${sql} // ${unitOf(from)}`, to, options);
}

function fromTimestamp(sql: string, to: DataType, options: CastOptions): string {
  if (isIntegral(to)) return checked(`epoch_us(date_trunc('second', ${sql})) // ${MICROS_PER_SECOND}`, to, options);
  return castSql(`(epoch_us(${sql}) / 1e6)`, DOUBLE, to, options);
}

function toTimestamp(sql: string, from: DataType, options: CastOptions): string {
  if (!isFloating(from))
    return `make_timestamp(${checked(`trunc(${widened(sql, from)} * ${MICROS_PER_SECOND})`, LONG, options)})`;
  const onError = options.mode === "try" ? giveNull : raise;
  return share([sql], (value) => {
    const invalid = onError(
      "CAST_INVALID_INPUT",
      `The value {} of the type "${sqlTypeName(from)}" cannot be cast to "TIMESTAMP".`,
      value,
    );
    return ifElse(
      `NOT isfinite(${value})`,
      invalid,
      `make_timestamp(${checked(`trunc(${typed(value, DOUBLE)} * 1e6)`, LONG, options)})`,
    );
  });
}

function nestedCast(sql: string, from: DataType, to: DataType, options: CastOptions): string {
  const each = (list: string, source: DataType, target: DataType): string =>
    `list_transform(${list}, lambda item: ${castSql("item", source, target, options)})`;
  if (from.kind === "array" && to.kind === "array") return each(sql, from.element, to.element);
  if (from.kind === "map" && to.kind === "map") {
    return `map(${each(`map_keys(${sql})`, from.key, to.key)}, ${each(`map_values(${sql})`, from.value, to.value)})`;
  }
  if (from.kind !== "struct" || to.kind !== "struct") return sql;
  const fields = from.fields.map(({ type }, index) =>
    castSql(fieldOf(sql, index), type, to.fields[index]?.type ?? type, options),
  );
  return unlessNull([sql], struct(fields));
}
