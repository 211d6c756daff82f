import { differenceSql, shiftedSql } from "../../codegen/datetime.ts";
import { routine } from "../../codegen/routine.ts";
import { quote, raise, struct, typed, unlessNull } from "../../codegen/sql-text.ts";
import { instantSql, wallClockSql } from "../../codegen/time-zone.ts";
import type { Expression } from "../../tree/expression.ts";
import { UNIT_MICROS } from "../../types/calendar.ts";
import {
  BOOLEAN,
  CALENDAR_INTERVAL,
  DATE,
  DOUBLE,
  INTEGER,
  LONG,
  STRING,
  TIMESTAMP,
  isIntegral,
} from "../../types/data-type.ts";
import { DAY_NAMES } from "../../types/datetime-pattern.ts";
import { constantString } from "../constants.ts";
import { type Family, type Site, scalar } from "../definition.ts";
import { ANY_TIMESTAMP, constant, defaulted, plain, typeClass } from "../parameters.ts";

const DAYS = typeClass("INT", (type) =>
  type.kind === "string" || type.kind === "null" || (isIntegral(type) && type.kind !== "long") ? INTEGER : undefined,
);

const DATE_LEVELS = {
  year: ["year", "yyyy", "yy"],
  quarter: ["quarter"],
  month: ["month", "mm", "mon"],
  week: ["week"],
};
const TIME_LEVELS = {
  ...DATE_LEVELS,
  day: ["day", "dd"],
  hour: ["hour"],
  minute: ["minute"],
  second: ["second"],
  millisecond: ["millisecond"],
  microsecond: ["microsecond"],
};

/** A unit's months, days or microseconds. */
const UNITS: Readonly<Record<string, { months?: number; days?: number; micros?: bigint }>> = {
  year: { months: 12 },
  quarter: { months: 3 },
  month: { months: 1 },
  week: { days: 7 },
  day: { days: 1 },
  dayofyear: { days: 1 },
  hour: { micros: UNIT_MICROS.hour },
  minute: { micros: UNIT_MICROS.minute },
  second: { micros: UNIT_MICROS.second },
  millisecond: { micros: 1000n },
  microsecond: { micros: 1n },
};

function unitOf(unit: Expression): (typeof UNITS)[string] | undefined {
  return UNITS[constantString(unit)?.toLowerCase() ?? ""];
}

function checkUnit(unit: Expression, site: Site): void {
  if (unitOf(unit) === undefined)
    site.fail("INVALID_PARAMETER_VALUE.DATETIME_UNIT", `The unit must be one of ${Object.keys(UNITS).join(", ")}.`);
}

/** Null for a level that is not known. */
function truncated(
  value: string,
  level: string,
  known: string | undefined,
  levels: Readonly<Record<string, readonly string[]>>,
): string {
  const options = Object.entries(levels);
  if (known !== undefined) {
    const [unit] = options.find(([, names]) => names.includes(known.toLowerCase())) ?? [];
    return unit === undefined ? typed("NULL", TIMESTAMP) : `date_trunc('${unit}', ${value})`;
  }
  const branches = options.map(
    ([unit, names]) => `WHEN lower(${level}) IN (${names.map(quote).join(", ")}) THEN date_trunc('${unit}', ${value})`,
  );
  return `CASE ${branches.join(" ")} END`;
}

export const DATE_ARITHMETIC: Family = {
  date_add: scalar({
    doc: "The date this many days later.",
    aliases: ["dateadd"],
    params: { start: DATE, days: DAYS },
    returns: DATE,
    display: ({ start, days }) => `date_add(${start}, ${days})`,
    sql: ({ start, days }) => `${start} + ${days}`,
  }),
  date_sub: scalar({
    doc: "The date this many days earlier.",
    params: { start: DATE, days: DAYS },
    returns: DATE,
    sql: ({ start, days }) => `${start} - ${days}`,
  }),
  datediff: scalar({
    doc: "The number of days from `start` to `end`.",
    aliases: ["date_diff"],
    params: { end: DATE, start: DATE },
    returns: INTEGER,
    sql: ({ end, start }) => `${end} - ${start}`,
  }),
  add_months: scalar({
    doc: "The date this many months later. A day that the month lacks becomes its last.",
    params: { start: DATE, months: INTEGER },
    returns: DATE,
    sql: ({ start, months }) => `${start} + to_months(${months})`,
  }),
  months_between: scalar({
    doc: "The months from `start` to `end`, with a fraction in months of 31 days, rounded to 8 places.",
    params: { end: TIMESTAMP, start: TIMESTAMP, roundOff: defaulted(BOOLEAN, true) },
    returns: DOUBLE,
    sql: ({ end, start, roundOff }, { timeZone }) =>
      routine(
        "monthsBetween",
        wallClockSql(end, TIMESTAMP, timeZone),
        wallClockSql(start, TIMESTAMP, timeZone),
        roundOff,
      ),
  }),
  last_day: scalar({
    doc: "The last day of the date's month.",
    params: { date: DATE },
    returns: DATE,
    sql: ({ date }) => `last_day(${date})`,
  }),
  next_day: scalar({
    doc: "The first later date that falls on a weekday, such as 'Mo', 'Tue' or 'Friday'.",
    params: { date: DATE, dayOfWeek: plain(STRING) },
    returns: DATE,
    nulls: "partial",
    sql: ({ date, dayOfWeek }) => {
      const branches = DAY_NAMES.map((name, index) => {
        const spellings = [name.slice(0, 2), name.slice(0, 3), name].map((text) => quote(text.toLowerCase()));
        return `WHEN lower(${dayOfWeek}) IN (${spellings.join(", ")}) THEN ${index}`;
      });
      const unknown = unlessNull(
        [date, dayOfWeek],
        raise("ILLEGAL_DAY_OF_WEEK", "Illegal input for day of week: {}.", dayOfWeek),
      );
      return `${date} + ${typed(`(CASE ${branches.join(" ")} ELSE ${unknown} END + 7 - isodow(${date})) % 7 + 1`, INTEGER)}`;
    },
  }),
  trunc: scalar({
    doc: "The first day of the date's 'year', 'quarter', 'month' or 'week'.",
    params: { date: DATE, format: plain(STRING) },
    returns: DATE,
    nulls: "partial",
    sql: ({ date, format }, { args }) => truncated(date, format, constantString(args.format), DATE_LEVELS),
  }),
  date_trunc: scalar({
    doc: "The start of the timestamp's 'year', 'quarter', 'month', 'week', 'day', 'hour', 'minute' or 'second'.",
    params: { format: plain(STRING), timestamp: TIMESTAMP },
    returns: TIMESTAMP,
    nulls: "partial",
    sql: ({ format, timestamp }, { args, timeZone }) => {
      const level = constantString(args.format);
      const wallClock = wallClockSql(timestamp, TIMESTAMP, timeZone);
      const start = truncated(wallClock, format, level, TIME_LEVELS);
      // Within a day the offset is kept, so that a repeated hour stays itself.
      const keepsOffset = wallClock !== timestamp && unitOf(args.format)?.micros !== undefined;
      return keepsOffset ? `${timestamp} - (${wallClock} - ${start})` : instantSql(start, TIMESTAMP, timeZone);
    },
  }),
  timestampadd: scalar({
    doc: "The timestamp moved by a number of units, such as 'HOUR' or 'MONTH'.",
    aliases: ["timestamp_add"],
    params: { unit: constant(STRING), quantity: LONG, timestamp: ANY_TIMESTAMP },
    returns: ({ unit, timestamp }, site) => {
      checkUnit(unit, site);
      return timestamp.type;
    },
    display: ({ unit, quantity, timestamp }) => `timestampadd(${unit}, ${quantity}, ${timestamp})`,
    sql: ({ quantity, timestamp }, { args, type, timeZone }) => {
      const { months = 0, days = 0, micros } = unitOf(args.unit) ?? {};
      if (micros !== undefined) return `${timestamp} + to_microseconds(${quantity} * ${micros})`;
      const amount = struct([typed(`${quantity} * ${months}`, INTEGER), typed(`${quantity} * ${days}`, INTEGER), "0"]);
      return shiftedSql({ sql: timestamp, type }, { sql: amount, type: CALENDAR_INTERVAL }, timeZone);
    },
  }),
  timestampdiff: scalar({
    doc: "The number of whole units, such as 'HOUR' or 'MONTH', from `start` to `end`.",
    aliases: ["timestamp_diff"],
    params: { unit: constant(STRING), start: TIMESTAMP, end: TIMESTAMP },
    returns: ({ unit }, site) => {
      checkUnit(unit, site);
      return LONG;
    },
    display: ({ unit, start, end }) => `timestampdiff(${unit}, ${start}, ${end})`,
    sql: ({ start, end }, { args, timeZone }) => {
      const { months, days = 1, micros = BigInt(days) * UNIT_MICROS.day } = unitOf(args.unit) ?? {};
      if (months === undefined) return `${differenceSql(end, start, TIMESTAMP, timeZone)} // ${micros}`;
      return `${routine("wholeMonths", wallClockSql(start, TIMESTAMP, timeZone), wallClockSql(end, TIMESTAMP, timeZone))} // ${months}`;
    },
  }),
};
