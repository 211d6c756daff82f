// Dates and timestamps to and from text, numbers and other time zones.
import { castSql } from "../../codegen/cast.ts";
import { type Pattern, formatDatetimeSql, parseDatetimeSql } from "../../codegen/datetime-pattern.ts";
import { EPOCH } from "../../codegen/datetime.ts";
import { literalSql } from "../../codegen/literal.ts";
import { routine } from "../../codegen/routine.ts";
import { ifElse, quote, typed } from "../../codegen/sql-text.ts";
import type { Expression } from "../../tree/expression.ts";
import { MICROS_PER_SECOND, floorDivide, splitMicros } from "../../types/calendar.ts";
import { canCast } from "../../types/cast-rules.ts";
import {
  DATE,
  type DataType,
  INTEGER,
  LONG,
  STRING,
  TIMESTAMP,
  TIMESTAMP_NTZ,
  isDatetime,
  isFloating,
} from "../../types/data-type.ts";
import { toWallClock } from "../../types/time-zone.ts";
import type { Value } from "../../types/value.ts";
import { constantString } from "../constants.ts";
import { type Family, type ScalarFunction, type SqlContext, scalar } from "../definition.ts";
import { calledAs, listed, unexpectedType } from "../helpers.ts";
import { ANY, ANY_TIMESTAMP, INTEGRAL, NUMERIC, defaulted, oneOf, optional, plain } from "../parameters.ts";

const DEFAULT_PATTERN = "yyyy-MM-dd HH:mm:ss";
const MOMENT = oneOf(STRING, DATE, TIMESTAMP, TIMESTAMP_NTZ);

export function patternOf(arg: Expression | undefined, sql: string): Pattern {
  return constantString(arg) ?? { sql };
}

function current(
  returns: DataType,
  doc: string,
  value: (context: SqlContext) => Value,
  aliases: readonly string[] = [],
): ScalarFunction {
  return scalar({ doc, aliases, params: {}, returns, sql: (_, call) => literalSql(value(call), returns) });
}

/** Without a pattern it is a cast. */
function reader(returns: DataType, mode: "ansi" | "try", doc: string): ScalarFunction {
  return scalar({
    doc,
    params: { col: ANY, format: optional(plain(STRING)) },
    coerce: ({ col, format }, site) => {
      const isNumberOfSeconds = format === undefined && returns.kind === "timestamp" && canCast(col.type, returns);
      if (isDatetime(col.type) || isNumberOfSeconds) return {};
      return { col: MOMENT.fit(col.type) ?? unexpectedType(col.type, "a STRING, DATE or TIMESTAMP", site) };
    },
    returns,
    nulls: "partial",
    sql: ({ col, format }, { args, timeZone }) =>
      format === undefined || args.col.type.kind !== "string"
        ? castSql(col, args.col.type, returns, { timeZone, mode })
        : parseDatetimeSql(col, returns, patternOf(args.format, format), { timeZone, mode }),
  });
}

function epochIn(unit: "second" | "millisecond" | "microsecond", micros: number): ScalarFunction {
  return scalar({
    doc: `The ${unit}s since 1970, rounded down.`,
    params: { col: TIMESTAMP },
    returns: LONG,
    sql: ({ col }) => `epoch_us(date_trunc('${unit}', ${col})) // ${micros}`,
  });
}

function fromEpoch(unit: string, micros: number): ScalarFunction {
  return scalar({
    doc: `The timestamp this many ${unit}s after 1970.`,
    params: { col: INTEGRAL },
    returns: TIMESTAMP,
    sql: ({ col }) => `make_timestamp(${typed(col, LONG)} * ${micros})`,
  });
}

function inZone(direction: "toWallClock" | "toInstant", timestamp: string, zone: string): string {
  return `make_timestamp(${routine(direction, timestamp, zone)})`;
}

function unixSeconds(col: string | undefined, type: DataType, pattern: Pattern, { timeZone, now }: SqlContext): string {
  if (col === undefined) return String(floorDivide(now, MICROS_PER_SECOND));
  const instant =
    type.kind === "string"
      ? parseDatetimeSql(col, TIMESTAMP, pattern, { timeZone })
      : castSql(col, type.kind === "date" ? type : TIMESTAMP, TIMESTAMP, { timeZone });
  return `epoch_us(${instant}) // ${MICROS_PER_SECOND}`;
}

const unixTimestamp = scalar({
  doc: "The seconds since 1970 of a date, a timestamp, or text in this pattern. With no argument, of now.",
  aliases: ["to_unix_timestamp"],
  params: { col: optional(MOMENT), format: optional(plain(STRING)) },
  returns: LONG,
  nulls: "partial",
  display: ({ col = "current_timestamp()", format = DEFAULT_PATTERN }, name) => `${name}(${col}, ${format})`,
  sql: ({ col, format }, call) =>
    unixSeconds(
      col,
      call.args.col?.type ?? TIMESTAMP,
      format === undefined ? DEFAULT_PATTERN : patternOf(call.args.format, format),
      call,
    ),
});

export const DATE_CONVERSION: Family = {
  current_timestamp: current(TIMESTAMP, "When the query began.", ({ now }) => now, ["now"]),
  localtimestamp: current(TIMESTAMP_NTZ, "The wall-clock time when the query began.", ({ now, timeZone }) =>
    toWallClock(now, timeZone),
  ),
  current_date: {
    ...current(
      DATE,
      "The date when the query began.",
      ({ now, timeZone }) => splitMicros(toWallClock(now, timeZone)).days,
      ["curdate"],
    ),
    display: calledAs("current_date"),
  },
  current_timezone: current(STRING, "The session's time zone.", ({ timeZone }) => timeZone),
  date_format: scalar({
    doc: "Writes a date or timestamp by a Java pattern, such as 'yyyy-MM-dd HH:mm'.",
    params: { date: ANY_TIMESTAMP, format: plain(STRING) },
    coerce: () => ({ date: TIMESTAMP }),
    returns: STRING,
    sql: ({ date, format }, { args, timeZone }) =>
      formatDatetimeSql(date, TIMESTAMP, patternOf(args.format, format), timeZone),
  }),
  to_date: reader(DATE, "ansi", "Reads a date, by a Java pattern if one is given."),
  try_to_date: reader(DATE, "try", "Like `to_date`, but null for text that does not match."),
  to_timestamp: reader(TIMESTAMP, "ansi", "Reads a timestamp, by a Java pattern if one is given."),
  to_timestamp_ltz: reader(TIMESTAMP, "ansi", "The same as `to_timestamp`."),
  to_timestamp_ntz: reader(TIMESTAMP_NTZ, "ansi", "Reads a timestamp without a time zone."),
  try_to_timestamp: reader(TIMESTAMP, "try", "Like `to_timestamp`, but null for text that does not match."),
  unix_timestamp: unixTimestamp,
  from_unixtime: scalar({
    doc: "Writes seconds since 1970 by a Java pattern.",
    params: { seconds: LONG, format: defaulted(plain(STRING), DEFAULT_PATTERN) },
    returns: STRING,
    nulls: "partial",
    sql: ({ seconds, format }, { args, timeZone }) =>
      formatDatetimeSql(
        `make_timestamp(${seconds} * ${MICROS_PER_SECOND})`,
        TIMESTAMP,
        patternOf(args.format, format),
        timeZone,
      ),
  }),
  unix_seconds: epochIn("second", 1e6),
  unix_millis: epochIn("millisecond", 1e3),
  unix_micros: epochIn("microsecond", 1),
  timestamp_seconds: scalar({
    doc: "The timestamp this many seconds after 1970.",
    params: { col: NUMERIC },
    returns: TIMESTAMP,
    nulls: "partial",
    sql: ({ col }, { args, timeZone }) => {
      const cast = castSql(col, args.col.type, TIMESTAMP, { timeZone });
      return isFloating(args.col.type) ? ifElse(`isfinite(${col})`, cast) : cast;
    },
  }),
  timestamp_millis: fromEpoch("millisecond", 1e3),
  timestamp_micros: fromEpoch("microsecond", 1),
  unix_date: scalar({
    doc: "The days since 1970.",
    params: { col: DATE },
    returns: INTEGER,
    sql: ({ col }) => `${col} - ${EPOCH}`,
  }),
  date_from_unix_date: scalar({
    doc: "The date this many days after 1970.",
    params: { days: INTEGER },
    returns: DATE,
    sql: ({ days }) => `${EPOCH} + ${days}`,
  }),
  from_utc_timestamp: scalar({
    doc: "Moves a time in UTC to the wall clock of a time zone.",
    params: { timestamp: TIMESTAMP, tz: plain(STRING) },
    returns: TIMESTAMP,
    sql: ({ timestamp, tz }) => inZone("toWallClock", timestamp, tz),
  }),
  to_utc_timestamp: scalar({
    doc: "Moves a wall-clock time in a time zone to UTC.",
    params: { timestamp: TIMESTAMP, tz: plain(STRING) },
    returns: TIMESTAMP,
    sql: ({ timestamp, tz }) => inZone("toInstant", timestamp, tz),
  }),
  convert_timezone: scalar({
    doc: "Moves a wall-clock time from one time zone to another. With two arguments, from the session's.",
    params: { sourceTz: STRING, targetTz: ANY, sourceTs: optional(TIMESTAMP_NTZ) },
    coerce: ({ sourceTs }) => ({ targetTz: sourceTs === undefined ? TIMESTAMP_NTZ : STRING }),
    returns: TIMESTAMP_NTZ,
    display: (args) => `convert_timezone(${args.sourceTs === undefined ? "current_timezone(), " : ""}${listed(args)})`,
    sql: ({ sourceTz, targetTz, sourceTs }, { timeZone }) => {
      const [from, to, value] =
        sourceTs === undefined ? [quote(timeZone), sourceTz, targetTz] : [sourceTz, targetTz, sourceTs];
      return inZone("toWallClock", inZone("toInstant", value, from), to);
    },
  }),
};
