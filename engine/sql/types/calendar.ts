// The proleptic Gregorian calendar, over a wider range than JavaScript's Date.
export const MICROS_PER_SECOND = 1_000_000n;
export const MICROS_PER_DAY = 86_400_000_000n;
export const UNIT_MICROS = {
  day: MICROS_PER_DAY,
  hour: 3_600_000_000n,
  minute: 60_000_000n,
  second: MICROS_PER_SECOND,
};

const MILLIS_PER_DAY = 86_400_000;
/** The calendar repeats every 400 years. */
const CYCLE_DAYS = 146_097;

export interface CivilDate {
  readonly year: number;
  readonly month: number;
  readonly day: number;
}

export interface CivilTime {
  readonly hour: number;
  readonly minute: number;
  readonly second: number;
  readonly micros: number;
}

/** Days since 1970. A month or day past its range carries over. */
export function toDays(year: number, month: number, day: number): number {
  const cycles = Math.floor(year / 400) - 5;
  return Date.UTC(year - cycles * 400, month - 1, day) / MILLIS_PER_DAY + cycles * CYCLE_DAYS;
}

export function fromDays(days: number): CivilDate {
  const cycles = Math.floor(days / CYCLE_DAYS);
  const date = new Date((days - cycles * CYCLE_DAYS) * MILLIS_PER_DAY);
  return { year: date.getUTCFullYear() + cycles * 400, month: date.getUTCMonth() + 1, day: date.getUTCDate() };
}

export function daysInMonth(year: number, month: number): number {
  return toDays(year, month + 1, 1) - toDays(year, month, 1);
}

export function isValidDate(year: number, month: number, day: number): boolean {
  return month >= 1 && month <= 12 && day >= 1 && day <= daysInMonth(year, month);
}

/** 0 is Monday. */
export function weekdayOf(days: number): number {
  return (((days + 3) % 7) + 7) % 7;
}

export function floorDivide(dividend: bigint, divisor: bigint): bigint {
  const quotient = dividend / divisor;
  return dividend % divisor < 0n ? quotient - 1n : quotient;
}

export function toMicros(days: number, { hour, minute, second, micros }: CivilTime): bigint {
  return BigInt(days) * MICROS_PER_DAY + BigInt(((hour * 60 + minute) * 60 + second) * 1e6 + micros);
}

export function splitMicros(micros: bigint): CivilTime & { readonly days: number } {
  const days = floorDivide(micros, MICROS_PER_DAY);
  const inDay = Number(micros - days * MICROS_PER_DAY);
  const seconds = Math.floor(inDay / 1e6);
  return {
    days: Number(days),
    hour: Math.floor(seconds / 3600),
    minute: Math.floor(seconds / 60) % 60,
    second: seconds % 60,
    micros: inDay % 1e6,
  };
}

export function pad(value: number | bigint, width = 2): string {
  return String(value).padStart(width, "0");
}

/** ".25" for 250000 microseconds, and nothing for none. */
export function fractionText(micros: number | bigint): string {
  return `.${pad(micros, 6)}`.replace(/\.?0+$/, "");
}

/** The microseconds of the digits after a point. Further digits are dropped. */
export function fractionMicros(digits: string): number {
  return Number(digits.padEnd(6, "0").slice(0, 6));
}
