// Dates, timestamps, intervals and time windows from their parts.
import { EPOCH } from "../../codegen/datetime.ts";
import { routine } from "../../codegen/routine.ts";
import { fieldOf, struct, typed, unlessNull } from "../../codegen/sql-text.ts";
import { instantSql } from "../../codegen/time-zone.ts";
import type { Expression } from "../../tree/expression.ts";
import { MICROS_PER_DAY, MICROS_PER_SECOND, UNIT_MICROS } from "../../types/calendar.ts";
import {
  CALENDAR_INTERVAL,
  DATE,
  DAY_TIME_INTERVAL,
  type DataType,
  INTEGER,
  LONG,
  STRING,
  TIMESTAMP,
  TIMESTAMP_NTZ,
  YEAR_MONTH_INTERVAL,
  arrayOf,
  decimal,
  field,
  structOf,
} from "../../types/data-type.ts";
import { parseCalendarInterval } from "../../types/interval-text.ts";
import { constantValue } from "../constants.ts";
import { type Family, type ScalarFunction, type Site, scalar } from "../definition.ts";
import { unexpectedType, unsupported } from "../helpers.ts";
import { ANY_TIMESTAMP, STRUCT, constant, defaulted, oneOf, optional } from "../parameters.ts";

const COUNT = defaulted(INTEGER, 0);
const SECONDS = defaulted(decimal(18, 6), 0n);
const DURATION = constant(oneOf(STRING, DAY_TIME_INTERVAL));

function timestampMaker(returns: DataType, strict: boolean, doc: string): ScalarFunction {
  const fields = {
    years: INTEGER,
    months: INTEGER,
    days: INTEGER,
    hours: INTEGER,
    mins: INTEGER,
    secs: decimal(16, 6),
  };
  return scalar({
    doc,
    params: { ...fields, timezone: optional(STRING) },
    returns: ({ timezone }, site) =>
      timezone !== undefined && returns.kind !== "timestamp"
        ? site.fail("WRONG_NUM_ARGS.WITHOUT_SUGGESTION", `The \`${site.name}\` requires 6 parameters.`)
        : returns,
    nulls: "partial",
    sql: ({ years, months, days, hours, mins, secs, timezone }, { timeZone }) => {
      const wallClock = `make_timestamp(${routine("makeTimestamp", strict, years, months, days, hours, mins, secs)})`;
      return timezone === undefined
        ? instantSql(wallClock, returns, timeZone)
        : `make_timestamp(${routine("toInstant", wallClock, timezone)})`;
    },
  });
}

function microsOf(hours: string, mins: string, secs: string): string {
  const fraction = typed(`${typed(secs, decimal(38, 6))} * ${MICROS_PER_SECOND}`, LONG);
  return `${typed(hours, LONG)} * ${UNIT_MICROS.hour} + ${typed(mins, LONG)} * ${UNIT_MICROS.minute} + ${fraction}`;
}

function intervalMaker(strict: boolean, doc: string): ScalarFunction {
  return scalar({
    doc,
    params: { years: COUNT, months: COUNT, weeks: COUNT, days: COUNT, hours: COUNT, mins: COUNT, secs: SECONDS },
    returns: CALENDAR_INTERVAL,
    nulls: "partial",
    sql: (args) => {
      const { years, months, weeks, days, hours, mins, secs } = args;
      const value = struct([`${years} * 12 + ${months}`, `${weeks} * 7 + ${days}`, microsOf(hours, mins, secs)]);
      return unlessNull(Object.values(args), strict ? value : `TRY(${value})`);
    },
  });
}

/** Microseconds, or `undefined` for anything but a constant duration without months. */
function durationOf(arg: Expression | undefined): bigint | undefined {
  const value = constantValue(arg);
  if (typeof value !== "string") return typeof value === "bigint" ? value : undefined;
  const [months, days = 0n, micros = 0n] = parseCalendarInterval(value) ?? [];
  return months === 0n ? days * MICROS_PER_DAY + micros : undefined;
}

const WINDOW_PARAMS = {
  timeColumn: ANY_TIMESTAMP,
  windowDuration: DURATION,
  slideDuration: optional(DURATION),
  startTime: optional(DURATION),
};

type WindowArguments = {
  timeColumn: Expression;
  windowDuration: Expression;
  slideDuration: Expression | undefined;
  startTime: Expression | undefined;
};

function windowSizes({ windowDuration, slideDuration = windowDuration, startTime }: WindowArguments): {
  size: bigint;
  slide: bigint;
  start: bigint;
} {
  return {
    size: durationOf(windowDuration) ?? 0n,
    slide: durationOf(slideDuration) ?? 0n,
    start: durationOf(startTime) ?? 0n,
  };
}

function windowType(args: WindowArguments, site: Site): DataType {
  const given = [args.windowDuration, args.slideDuration, args.startTime].filter((arg) => arg !== undefined);
  if (given.some((arg) => durationOf(arg) === undefined))
    site.fail("CANNOT_PARSE_INTERVAL", "A window needs durations such as '10 minutes', without months or years.");
  const { size, slide, start } = windowSizes(args);
  if (size <= 0n || slide <= 0n) site.mismatch("VALUE_OUT_OF_RANGE", "A window's duration and slide must be above 0.");
  if (slide > size || start >= slide || -start >= slide)
    site.mismatch(
      "PARAMETER_CONSTRAINT_VIOLATION",
      "The slide cannot exceed the duration, and the start must be less than the slide.",
    );
  return structOf([field("start", args.timeColumn.type), field("end", args.timeColumn.type)]);
}

/** The window that starts `back` slides before the latest one to hold the time. */
function windowSql(time: string, args: WindowArguments, back: string): string {
  const { size, slide, start } = windowSizes(args);
  const first = `epoch_us(${time}) - ((epoch_us(${time}) - (${start})) % ${slide} + ${slide}) % ${slide} - ${back} * ${slide}`;
  return struct([`make_timestamp(${first})`, `make_timestamp(${first} + ${size})`]);
}

export const DATE_CONSTRUCTION: Family = {
  make_date: scalar({
    doc: "The date with these parts. Fails if there is none.",
    params: { year: INTEGER, month: INTEGER, day: INTEGER },
    returns: DATE,
    sql: ({ year, month, day }) => `${EPOCH} + ${routine("makeDate", true, year, month, day)}`,
  }),
  make_timestamp: timestampMaker(
    TIMESTAMP,
    true,
    "The timestamp with these parts, in the session's time zone or the one given.",
  ),
  make_timestamp_ltz: timestampMaker(TIMESTAMP, true, "The same as `make_timestamp`."),
  make_timestamp_ntz: timestampMaker(TIMESTAMP_NTZ, true, "The timestamp without a time zone that has these parts."),
  try_make_timestamp: timestampMaker(TIMESTAMP, false, "Like `make_timestamp`, but null for parts out of range."),
  try_make_timestamp_ltz: timestampMaker(TIMESTAMP, false, "The same as `try_make_timestamp`."),
  try_make_timestamp_ntz: timestampMaker(
    TIMESTAMP_NTZ,
    false,
    "Like `make_timestamp_ntz`, but null for parts out of range.",
  ),
  make_interval: intervalMaker(true, "A calendar interval, which may hold both months and days."),
  try_make_interval: intervalMaker(false, "Like `make_interval`, but null on overflow."),
  make_dt_interval: scalar({
    doc: "An interval of days and time.",
    params: { days: COUNT, hours: COUNT, mins: COUNT, secs: SECONDS },
    returns: DAY_TIME_INTERVAL,
    sql: ({ days, hours, mins, secs }) => `${typed(days, LONG)} * ${MICROS_PER_DAY} + ${microsOf(hours, mins, secs)}`,
  }),
  make_ym_interval: scalar({
    doc: "An interval of years and months.",
    params: { years: COUNT, months: COUNT },
    returns: YEAR_MONTH_INTERVAL,
    sql: ({ years, months }) => `${years} * 12 + ${months}`,
  }),
  window: scalar({
    doc: "The time window, such as of '10 minutes', that holds the time: a struct of `start` and `end` to group by.",
    params: WINDOW_PARAMS,
    returns: (args, site) => {
      const type = windowType(args, site);
      return windowSizes(args).slide === windowSizes(args).size
        ? type
        : unsupported("A sliding window in this place", site);
    },
    nulls: "partial",
    display: () => "window",
    sql: ({ timeColumn }, { args }) => unlessNull([timeColumn], windowSql(timeColumn, args, "0")),
  }),
  sliding_windows: scalar({
    doc: "Every time window that holds the time.",
    hidden: true,
    params: WINDOW_PARAMS,
    returns: (args, site) => arrayOf(windowType(args, site), false),
    nulls: "partial",
    sql: ({ timeColumn }, { args }) => {
      const { size, slide } = windowSizes(args);
      const candidates = `list_transform(range(${(size + slide - 1n) / slide}), lambda back: ${windowSql(timeColumn, args, "back")})`;
      return `list_filter(${candidates}, lambda item: ${fieldOf("item", 1)} > ${timeColumn})`;
    },
  }),
  window_time: scalar({
    doc: "The last instant of a time window.",
    params: { window: STRUCT },
    returns: ({ window: { type } }, site) =>
      (type.kind === "struct" ? type.fields[1]?.type : undefined) ?? unexpectedType(type, "a time window", site),
    nulls: "partial",
    sql: ({ window }) => `${fieldOf(window, 1)} - to_microseconds(1)`,
  }),
};
