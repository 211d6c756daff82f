import { SparkError } from "../../../errors.ts";
import {
  MICROS_PER_DAY,
  MICROS_PER_SECOND,
  daysInMonth,
  floorDivide,
  fromDays,
  isValidDate,
  splitMicros,
  toDays,
  toMicros,
} from "../../types/calendar.ts";
import { formatDatetime } from "../../types/datetime-format.ts";
import { parseDatetime } from "../../types/datetime-parse.ts";
import { parseCalendarInterval } from "../../types/interval-text.ts";
import { giving } from "./routine.ts";

const SECONDS_PER_MONTH = 31 * 86_400;

function parse(text: string, pattern: string, timeZone: string, strict: boolean): bigint | undefined {
  const value = parseDatetime(text, pattern, timeZone || null);
  if (value !== undefined || !strict) return value;
  throw new SparkError(
    "CANNOT_PARSE_TIMESTAMP",
    `Text '${text}' does not match '${pattern}'. Use \`try_to_timestamp\` to get NULL instead.`,
  );
}

function outOfBounds(what: string, strict: boolean): undefined {
  if (strict) throw new SparkError("DATETIME_FIELD_OUT_OF_BOUNDS.WITH_SUGGESTION", `Invalid ${what}.`);
}

function makeDate(strict: boolean, year: number, month: number, day: number): number | undefined {
  return isValidDate(year, month, day) ? toDays(year, month, day) : outOfBounds(`date ${year}-${month}-${day}`, strict);
}

/** A second of exactly 60 is the next minute. */
function makeTimestamp(
  strict: boolean,
  year: number,
  month: number,
  day: number,
  hour: number,
  minute: number,
  micros: bigint,
): bigint | undefined {
  const days = makeDate(strict, year, month, day);
  if (days === undefined) return undefined;
  if (strict && micros > 60n * MICROS_PER_SECOND && micros < 61n * MICROS_PER_SECOND) {
    throw new SparkError("INVALID_FRACTION_OF_SECOND", "Valid range for seconds is [0, 60], inclusive.");
  }
  const isValid =
    hour >= 0 && hour < 24 && minute >= 0 && minute < 60 && micros >= 0n && micros <= 60n * MICROS_PER_SECOND;
  return isValid
    ? toMicros(days, { hour, minute, second: 0, micros: Number(micros) })
    : outOfBounds(`time ${hour}:${minute}:${Number(micros) / 1e6}`, strict);
}

/** Both are wall-clock times. Every month counts as 31 days. */
function monthsBetween(end: bigint, start: bigint, roundOff: boolean): number {
  const [to, from] = [monthPlace(end), monthPlace(start)];
  const months = to.months - from.months;
  if (to.day === from.day || (to.isLastDay && from.isLastDay)) return months;
  const exact = months + (to.seconds - from.seconds) / SECONDS_PER_MONTH;
  return roundOff ? Math.round(exact * 1e8) / 1e8 : exact;
}

/** Whole months between wall-clock times, as Java counts them. */
function wholeMonths(start: bigint, end: bigint): number {
  const [from, to] = [splitMicros(start), splitMicros(end)];
  const later = end - BigInt(to.days) * MICROS_PER_DAY - (start - BigInt(from.days) * MICROS_PER_DAY);
  const lastDay = to.days + (to.days > from.days && later < 0n ? -1 : to.days < from.days && later > 0n ? 1 : 0);
  const packed = (days: number): number => {
    const { year, month, day } = fromDays(days);
    return (year * 12 + month) * 32 + day;
  };
  return Math.trunc((packed(lastDay) - packed(from.days)) / 32);
}

function monthPlace(wallClock: bigint): { months: number; day: number; isLastDay: boolean; seconds: number } {
  const days = floorDivide(wallClock, MICROS_PER_DAY);
  const { year, month, day } = fromDays(Number(days));
  const seconds = day * 86_400 + Number((wallClock - days * MICROS_PER_DAY) / MICROS_PER_SECOND);
  return { months: year * 12 + month, day, isLastDay: day === daysInMonth(year, month), seconds };
}

function calendarInterval(text: string, strict: boolean): string[] | undefined {
  const parts = parseCalendarInterval(text);
  if (parts === undefined && strict)
    throw new SparkError("CAST_INVALID_INPUT", `The value '${text}' cannot be cast to "INTERVAL".`);
  return parts?.map(String);
}

export const DATETIME_ROUTINES = {
  formatDatetime: giving("text", formatDatetime),
  parseDatetime: giving("long", parse),
  makeDate: giving("integer", makeDate),
  makeTimestamp: giving("long", makeTimestamp),
  monthsBetween: giving("double", monthsBetween),
  wholeMonths: giving("long", wholeMonths),
  calendarInterval: giving("texts", calendarInterval),
};
