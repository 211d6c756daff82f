// Dates and timestamps as CAST reads and writes them.
import { fractionMicros, fractionText, fromDays, isValidDate, pad, splitMicros, toDays, toMicros } from "./calendar.ts";
import { trimControls } from "./number-text.ts";
import { findZone, toInstant, toWallClock } from "./time-zone.ts";

const DATE_TEXT = /^([+-]?\d{4,7})(?:-(\d\d?)(?:-(\d\d?)(?:[ T](.*))?)?)?$/s;
const TIME_TEXT = /^(\d\d?)(?::(\d\d?)(?::(\d\d?)(?:\.(\d*))?(\D.*)?)?)?$/s;
const TIME_ALONE = /^(T\d|\d\d?:)/;

/** Days since 1970. Whatever follows the day, after a space or a T, is ignored. */
export function parseDate(text: string): number | undefined {
  return dateAndRest(trimControls(text))?.days;
}

/** Microseconds since 1970. A `timeZone` of null reads a TIMESTAMP_NTZ, which ignores any zone in the text. */
export function parseTimestamp(text: string, timeZone: string | null): bigint | undefined {
  const trimmed = trimControls(text);
  const date = timeZone !== null && TIME_ALONE.test(trimmed) ? todayAt(trimmed, timeZone) : dateAndRest(trimmed);
  const match = date && TIME_TEXT.exec(date.rest ?? "0");
  if (!date || !match) return undefined;
  const [hour = 0, minute = 0, second = 0] = match.slice(1, 4).map((digits) => Number(digits || 0));
  const zone = match[5]?.trim();
  if (hour > 23 || minute > 59 || second > 59 || (zone !== undefined && findZone(zone) === null)) return undefined;
  const wallClock = toMicros(date.days, { hour, minute, second, micros: fractionMicros(match[4] ?? "") });
  if (BigInt.asIntN(64, wallClock) !== wallClock) return undefined;
  return timeZone === null ? wallClock : toInstant(wallClock, zone ?? timeZone);
}

export function dateText(days: number): string {
  const { year, month, day } = fromDays(days);
  const sign = year > 9999 ? "+" : "";
  return `${year < 0 ? "-" : sign}${pad(Math.abs(year), 4)}-${pad(month)}-${pad(day)}`;
}

/** A `timeZone` of null writes a TIMESTAMP_NTZ. */
export function timestampText(value: bigint, timeZone: string | null): string {
  const { days, hour, minute, second, micros } = splitMicros(timeZone === null ? value : toWallClock(value, timeZone));
  return `${dateText(days)} ${pad(hour)}:${pad(minute)}:${pad(second)}${fractionText(micros)}`;
}

function dateAndRest(text: string): { days: number; rest: string | undefined } | undefined {
  const match = DATE_TEXT.exec(text);
  if (match === null) return undefined;
  const [year = 1, month = 1, day = 1] = match.slice(1, 4).map((digits) => Number(digits || 1));
  if (!isValidDate(year, month, day)) return undefined;
  const days = toDays(year, month, day);
  return days === (days | 0) ? { days, rest: match[4] } : undefined;
}

function todayAt(time: string, timeZone: string): { days: number; rest: string } {
  return { days: splitMicros(toWallClock(BigInt(Date.now()) * 1000n, timeZone)).days, rest: time.replace(/^T/, "") };
}
