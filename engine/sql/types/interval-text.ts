// Intervals as CAST reads and writes them.
import { MICROS_PER_SECOND, UNIT_MICROS, fractionMicros, fractionText, pad } from "./calendar.ts";
import {
  DAY_TIME_UNITS,
  type DayTimeIntervalType,
  type DayTimeUnit,
  type YearMonthIntervalType,
  sqlTypeName,
} from "./data-type.ts";

type IntervalType = YearMonthIntervalType | DayTimeIntervalType;

const LIMITS: Readonly<Record<DayTimeUnit, bigint>> = { day: 0n, hour: 24n, minute: 60n, second: 60n };
const WHOLE_LITERAL = /^INTERVAL\s+([+-]?)'(.*)'\s+(.+)$/is;

/** Reads "1-2" or "1 10:30", or a whole literal. Gives months as a number, or microseconds as a bigint. */
export function parseInterval(text: string, type: IntervalType): number | bigint | undefined {
  const literal = WHOLE_LITERAL.exec(text.trim());
  if (literal !== null && literal[3]?.toUpperCase().replaceAll(/\s+/g, " ") !== unitsText(type)) return undefined;
  const signed = (literal?.[2] ?? text).trim();
  const negative = signed.startsWith("-") !== (literal?.[1] === "-");
  const body = signed.replace(/^[+-]/, "");
  const size = type.kind === "yearMonthInterval" ? parseMonths(body, type) : parseMicros(body, type);
  if (size === undefined) return undefined;
  const value = negative ? -size : size;
  if (BigInt.asIntN(type.kind === "yearMonthInterval" ? 32 : 64, value) !== value) return undefined;
  return type.kind === "yearMonthInterval" ? Number(value) : value;
}

/** `INTERVAL '1-2' YEAR TO MONTH` */
export function intervalText(value: number | bigint, type: IntervalType): string {
  const size = BigInt(value < 0 ? -value : value);
  const body = type.kind === "yearMonthInterval" ? monthsText(size, type) : microsText(size, type);
  return `INTERVAL '${value < 0 ? "-" : ""}${body}' ${unitsText(type)}`;
}

/** "1 years 2 days 3.5 seconds" */
export function calendarIntervalText(months: number, days: number, micros: bigint): string {
  const rest = micros % UNIT_MICROS.minute;
  const size = rest < 0n ? -rest : rest;
  const seconds = `${rest < 0n ? "-" : ""}${size / MICROS_PER_SECOND}${fractionText(size % MICROS_PER_SECOND)}`;
  const parts = Object.entries({
    years: Math.trunc(months / 12),
    months: months % 12,
    days,
    hours: micros / UNIT_MICROS.hour,
    minutes: (micros % UNIT_MICROS.hour) / UNIT_MICROS.minute,
    seconds,
  }).filter(([, count]) => Number(count) !== 0);
  return parts.map(([unit, count]) => `${count} ${unit}`).join(" ") || "0 seconds";
}

function unitsText(type: IntervalType): string {
  return sqlTypeName(type).slice("INTERVAL ".length);
}

function unitsOf({ start, end }: DayTimeIntervalType): readonly DayTimeUnit[] {
  return DAY_TIME_UNITS.slice(DAY_TIME_UNITS.indexOf(start), DAY_TIME_UNITS.indexOf(end) + 1);
}

function separatorBefore(unit: DayTimeUnit): string {
  return unit === "hour" ? " " : ":";
}

function parseMonths(body: string, { start, end }: YearMonthIntervalType): bigint | undefined {
  if (start === end) return /^\d+$/.test(body) ? BigInt(body) * (start === "year" ? 12n : 1n) : undefined;
  const [, years, months] = /^(\d+)-(\d+)$/.exec(body) ?? [];
  if (years === undefined || months === undefined || Number(months) > 11) return undefined;
  return BigInt(years) * 12n + BigInt(months);
}

function parseMicros(body: string, type: DayTimeIntervalType): bigint | undefined {
  const units = unitsOf(type);
  const fields = units.map((unit, index) =>
    index === 0 ? String.raw`(\d+)` : String.raw`${separatorBefore(unit)}(\d\d?)`,
  );
  const match = new RegExp(`^${fields.join("")}${type.end === "second" ? String.raw`(?:\.(\d{1,9}))?` : ""}$`).exec(
    body,
  );
  if (match === null) return undefined;
  let micros = BigInt(fractionMicros(match[units.length + 1] ?? ""));
  for (const [index, unit] of units.entries()) {
    const count = BigInt(match[index + 1] ?? 0);
    if (index > 0 && count >= LIMITS[unit]) return undefined;
    micros += count * UNIT_MICROS[unit];
  }
  return micros;
}

function monthsText(months: bigint, { start, end }: YearMonthIntervalType): string {
  if (start === "month") return String(months);
  return end === "year" ? String(months / 12n) : `${months / 12n}-${months % 12n}`;
}

function microsText(micros: bigint, type: DayTimeIntervalType): string {
  const fields = unitsOf(type).map((unit, index) => {
    const count = micros / UNIT_MICROS[unit];
    return index === 0 ? pad(count, unit === "day" ? 1 : 2) : separatorBefore(unit) + pad(count % LIMITS[unit]);
  });
  return fields.join("") + (type.end === "second" ? fractionText(micros % MICROS_PER_SECOND) : "");
}

const CALENDAR_UNITS: Readonly<Record<string, readonly [part: number, size: bigint]>> = {
  year: [0, 12n],
  month: [0, 1n],
  week: [1, 7n],
  day: [1, 1n],
  hour: [2, UNIT_MICROS.hour],
  minute: [2, UNIT_MICROS.minute],
  second: [2, MICROS_PER_SECOND],
  millisecond: [2, 1000n],
  microsecond: [2, 1n],
};

/** Reads "1 day 30 minutes" as its months, days and microseconds. */
export function parseCalendarInterval(text: string): readonly bigint[] | undefined {
  const body = text
    .trim()
    .toLowerCase()
    .replace(/^interval\s+/, "");
  const terms = [...body.matchAll(/([+-]?)\s*(\d+)(?:\.(\d{0,9}))?\s+([a-z]+?)s?(?:\s+|$)/gy)];
  if (body === "" || terms.map(([term]) => term).join("") !== body) return undefined;
  const parts = [0n, 0n, 0n];
  for (const [, sign, whole = "0", fraction, unit = ""] of terms) {
    const [part, size] = Object.hasOwn(CALENDAR_UNITS, unit) ? (CALENDAR_UNITS[unit] ?? []) : [];
    if (part === undefined || size === undefined || (fraction !== undefined && unit !== "second")) return undefined;
    const amount = BigInt(whole) * size + BigInt(fractionMicros(fraction ?? ""));
    parts[part] = (parts[part] ?? 0n) + (sign === "-" ? -amount : amount);
  }
  return parts;
}
