// Arithmetic on dates, timestamps and intervals.
import { MICROS_PER_DAY } from "../types/calendar.ts";
import { DATE, type DataType, INTEGER, LONG, isIntegral } from "../types/data-type.ts";
import { zoneNamed } from "../types/time-zone.ts";
import { fieldOf, ifElse, raise, share, struct, typed, unlessNull } from "./sql-text.ts";
import { instantSql, wallClockSql } from "./time-zone.ts";

export interface Typed {
  readonly sql: string;
  readonly type: DataType;
}

export const EPOCH = "DATE '1970-01-01'";

/** A calendar interval's months, days and microseconds. */
export function intervalParts(sql: string): [string, string, string] {
  return [fieldOf(sql, 0), fieldOf(sql, 1), fieldOf(sql, 2)];
}

export function negatedSql({ sql, type }: Typed): string {
  // DuckDB widens the negative of the smallest integer, where Spark fails.
  if (isIntegral(type)) return `(${typed("0", type)} - ${sql})`;
  if (type.kind !== "calendarInterval") return `(- ${sql})`;
  return share([sql], (value) => unlessNull([value], struct(intervalParts(value).map((part) => `- ${part}`))));
}

/** Months and whole days move the wall clock, and what is left moves the instant. */
export function shiftedSql(base: Typed, amount: Typed, timeZone: string): string {
  return share([base.sql, amount.sql], (moment, size) => {
    if (base.type.kind === "date") return shiftedDate(moment, { sql: size, type: amount.type });
    const onClock = (interval: string): string =>
      instantSql(`(${wallClockSql(moment, base.type, timeZone)} + ${interval})`, base.type, timeZone);
    if (amount.type.kind === "yearMonthInterval") return onClock(`to_months(${size})`);
    if (amount.type.kind === "calendarInterval") {
      const [months, days, micros] = intervalParts(size);
      return `(${onClock(`to_months(${months}) + to_days(${days})`)} + to_microseconds(${micros}))`;
    }
    if (base.type.kind !== "timestamp" || zoneNamed(timeZone).fixed !== undefined)
      return `(${moment} + to_microseconds(${size}))`;
    return `(${onClock(`to_days(${wholeDays(size)})`)} + to_microseconds(${size} % ${MICROS_PER_DAY}))`;
  });
}

/** In microseconds, between two wall-clock times. */
export function differenceSql(end: string, start: string, type: DataType, timeZone: string): string {
  if (type.kind === "date") return `(${typed(`${end} - ${start}`, LONG)} * ${MICROS_PER_DAY})`;
  return `(epoch_us(${wallClockSql(end, type, timeZone)}) - epoch_us(${wallClockSql(start, type, timeZone)}))`;
}

function wholeDays(micros: string): string {
  return typed(`${micros} // ${MICROS_PER_DAY}`, INTEGER);
}

function shiftedDate(date: string, { sql, type }: Typed): string {
  if (isIntegral(type)) return `(${date} + ${sql})`;
  if (type.kind === "dayTimeInterval") return `(${date} + ${wholeDays(sql)})`;
  if (type.kind === "yearMonthInterval") return typed(`${date} + to_months(${sql})`, DATE);
  const [months, days, micros] = intervalParts(sql);
  const partOfDay = raise(
    "INVALID_INTERVAL_WITH_MICROSECONDS_ADDITION",
    "Cannot add hours, minutes or seconds to a date.",
  );
  return ifElse(`${micros} <> 0`, partOfDay, `${typed(`${date} + to_months(${months})`, DATE)} + ${days}`);
}
