import { type CivilDate, type CivilTime, fromDays, pad, splitMicros, toDays, weekdayOf } from "./calendar.ts";
import { DAY_NAMES, MONTH_NAMES, type PatternField, isField, patternParts } from "./datetime-pattern.ts";
import { memoize } from "./memoize.ts";
import { toWallClock } from "./time-zone.ts";

interface Moment extends CivilDate, CivilTime {
  readonly days: number;
  readonly instant: bigint;
  readonly timeZone: string;
  /** In seconds. */
  readonly offset: number;
  readonly hasEra: boolean;
}

const QUARTER_NAMES = ["1st", "2nd", "3rd", "4th"];
const partsOf = memoize((pattern) => patternParts(pattern, "format"));
const zoneFormat = memoize((key) => {
  const [timeZone, style] = key.split(" ");
  return new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: style === "long" ? "long" : "short" });
});

/** Writes an instant, in microseconds since 1970, by a Java pattern. */
export function formatDatetime(instant: bigint, pattern: string, timeZone: string): string {
  const parts = partsOf(pattern);
  const wallClock = toWallClock(instant, timeZone);
  const time = splitMicros(wallClock);
  const hasEra = parts.some((part) => isField(part) && part.letter === "G");
  const moment = {
    ...time,
    ...fromDays(time.days),
    instant,
    timeZone,
    offset: Number(wallClock - instant) / 1e6,
    hasEra,
  };
  return parts.map((part) => (typeof part === "string" ? part : isField(part) ? fieldText(part, moment) : "")).join("");
}

function fieldText({ letter, count }: PatternField, moment: Moment): string {
  const named = (name = ""): string => (count === 4 ? name : name.slice(0, 3));
  const quarter = Math.ceil(moment.month / 3);
  switch (letter) {
    case "G":
      return (count === 4 ? ["Before Christ", "Anno Domini"] : ["BC", "AD"])[moment.year > 0 ? 1 : 0] ?? "";
    case "y":
      return yearText(moment.hasEra && moment.year < 1 ? 1 - moment.year : moment.year, count);
    case "M":
    case "L":
      return count > 2 ? named(MONTH_NAMES[moment.month - 1]) : pad(moment.month, count);
    case "Q":
    case "q":
      return count === 4 ? `${QUARTER_NAMES[quarter - 1]} quarter` : count === 3 ? `Q${quarter}` : pad(quarter, count);
    case "E":
      return named(DAY_NAMES[weekdayOf(moment.days)]);
    case "a":
      return moment.hour < 12 ? "AM" : "PM";
    case "S":
      return pad(moment.micros, 6).padEnd(count, "0").slice(0, count);
    default:
      return "VzOXxZ".includes(letter) ? zoneText(letter, count, moment) : pad(numericField(letter, moment), count);
  }
}

function numericField(letter: string, { year, day, days, hour, minute, second }: Moment): number {
  const fields: Readonly<Record<string, number>> = {
    D: days - toDays(year, 1, 0),
    d: day,
    F: ((day - 1) % 7) + 1,
    h: hour % 12 || 12,
    K: hour % 12,
    k: hour || 24,
    H: hour,
    m: minute,
  };
  return fields[letter] ?? second;
}

function yearText(year: number, count: number): string {
  if (count === 2) return pad(Math.abs(year) % 100);
  const digits = pad(Math.abs(year), count);
  return year < 0 ? `-${digits}` : count >= 4 && digits.length > count ? `+${digits}` : digits;
}

function zoneText(letter: string, count: number, { offset, timeZone, instant }: Moment): string {
  const sign = offset < 0 ? "-" : "+";
  const hours = Math.floor(Math.abs(offset) / 3600);
  const minutes = Math.floor(Math.abs(offset) / 60) % 60;
  if (letter === "V" || (letter === "z" && /^[+-]/.test(timeZone))) return timeZone;
  if (letter === "z") {
    const parts = zoneFormat(`${timeZone} ${count === 4 ? "long" : "short"}`).formatToParts(Number(instant / 1000n));
    return parts.find(({ type }) => type === "timeZoneName")?.value ?? timeZone;
  }
  if (letter === "O" || (letter === "Z" && count === 4)) {
    if (offset === 0) return "GMT";
    return count === 4
      ? `GMT${sign}${pad(hours)}:${pad(minutes)}`
      : `GMT${sign}${hours}${minutes === 0 ? "" : `:${pad(minutes)}`}`;
  }
  if (offset === 0 && (letter === "X" || (letter === "Z" && count === 5))) return "Z";
  if (letter !== "Z" && count === 1 && minutes === 0) return sign + pad(hours);
  const hasColon = count === 5 || (count === 3 && letter !== "Z");
  const seconds = count >= 4 && offset % 60 !== 0 ? [Math.abs(offset) % 60] : [];
  return sign + [hours, minutes, ...seconds].map((part) => pad(part)).join(hasColon ? ":" : "");
}
