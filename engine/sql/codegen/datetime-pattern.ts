// Java's date patterns in SQL. DuckDB takes those that its strftime can say, and a routine takes the rest.
import { type DataType, TIMESTAMP } from "../types/data-type.ts";
import { isField, patternParts } from "../types/datetime-pattern.ts";
import { routine } from "./routine.ts";
import { ifElse, quote, share } from "./sql-text.ts";
import { instantSql, wallClockSql } from "./time-zone.ts";

/** A pattern's text if it is a constant, or else its SQL. */
export type Pattern = string | { readonly sql: string };

export interface ParseOptions {
  readonly timeZone: string;
  /** "try" gives NULL where "ansi", the default, fails. */
  readonly mode?: "ansi" | "try";
}

const SPECIFIERS: Readonly<Record<string, string>> = {
  yyyy: "%Y",
  MM: "%m",
  M: "%-m",
  MMM: "%b",
  MMMM: "%B",
  dd: "%d",
  d: "%-d",
  HH: "%H",
  H: "%-H",
  mm: "%M",
  m: "%-M",
  ss: "%S",
  s: "%-S",
  SSS: "%g",
  SSSSSS: "%f",
};
const WRITTEN_SPECIFIERS = {
  ...SPECIFIERS,
  yy: "%y",
  DDD: "%j",
  E: "%a",
  EEE: "%a",
  EEEE: "%A",
  hh: "%I",
  h: "%-I",
  a: "%p",
};

/** Writes a DATE, TIMESTAMP or TIMESTAMP_NTZ. */
export function formatDatetimeSql(sql: string, type: DataType, pattern: Pattern, timeZone: string): string {
  const format = strftimeFormat(pattern, "format");
  return share([`CAST(${sql} AS TIMESTAMP)`], (value) => {
    const exact = routine(
      "formatDatetime",
      value,
      patternSql(pattern),
      quote(type.kind === "timestamp" ? timeZone : "UTC"),
    );
    if (format === undefined) return exact;
    return ifElse(
      `${value} BETWEEN '1000-01-02' AND '9999-12-30'`,
      `strftime(${wallClockSql(value, type, timeZone)}, ${format})`,
      exact,
    );
  });
}

/** Reads a DATE, TIMESTAMP or TIMESTAMP_NTZ. */
export function parseDatetimeSql(
  sql: string,
  type: DataType,
  pattern: Pattern,
  { timeZone, mode }: ParseOptions,
): string {
  if (type.kind === "date") {
    return `CAST(${wallClockSql(parseDatetimeSql(sql, TIMESTAMP, pattern, { timeZone, mode: mode ?? "ansi" }), TIMESTAMP, timeZone)} AS DATE)`;
  }
  const format = strftimeFormat(pattern, "parse");
  return share([sql], (text) => {
    const zone = type.kind === "timestamp" ? quote(timeZone) : "''";
    const exact = `make_timestamp(${routine("parseDatetime", text, patternSql(pattern), zone, mode !== "try")})`;
    if (format === undefined) return exact;
    // DuckDB's reading is lenient, so it counts only if writing it gives the text back.
    return share([`try_strptime(${text}, ${format})`], (read) =>
      ifElse(`isfinite(${read}) AND strftime(${read}, ${format}) = ${text}`, instantSql(read, type, timeZone), exact),
    );
  });
}

function patternSql(pattern: Pattern): string {
  return typeof pattern === "string" ? quote(pattern) : pattern.sql;
}

function strftimeFormat(pattern: Pattern, use: "format" | "parse"): string | undefined {
  if (typeof pattern !== "string") return undefined;
  const specifiers: Readonly<Record<string, string>> = use === "parse" ? SPECIFIERS : WRITTEN_SPECIFIERS;
  const pieces = patternParts(pattern, use).map((part) => {
    if (typeof part === "string") return part.replaceAll("%", "%%");
    return isField(part) ? specifiers[part.letter.repeat(part.count)] : undefined;
  });
  // Without a year, DuckDB would assume 1900.
  const isComplete = use === "format" ? pieces.length > 0 : pieces.includes("%Y");
  return isComplete && !pieces.includes(undefined) ? quote(pieces.join("")) : undefined;
}
