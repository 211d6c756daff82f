import { fractionMicros, fromDays, isValidDate, toDays, toMicros } from "./calendar.ts";
import { MONTH_NAMES, type PatternField, type PatternPart, isField, patternParts } from "./datetime-pattern.ts";
import { memoize } from "./memoize.ts";
import { findZone, toInstant } from "./time-zone.ts";

/** The text of each field that was present, by its letter. */
type Fields = ReadonlyMap<string, string>;

const ZONE_LETTERS = "VzOXxZ";
const HOUR_RANGES: Readonly<Record<string, readonly [number, number]>> = {
  H: [0, 23],
  k: [1, 24],
  K: [0, 11],
  h: [1, 12],
};

const readerOf = memoize((pattern) => {
  const parts = patternParts(pattern, "parse");
  const unclosed = parts.reduce(
    (depth, part) => depth + (typeof part === "string" || isField(part) ? 0 : part.bracket === "[" ? 1 : -1),
    0,
  );
  const source = parts.map(partSource).join("") + ")?".repeat(Math.max(unclosed, 0));
  return { regex: new RegExp(`^${source}$`, "i"), fields: parts.filter(isField) };
});

/** Reads text strictly by a Java pattern, as microseconds since 1970. A `timeZone` of null reads a wall-clock time. */
export function parseDatetime(text: string, pattern: string, timeZone: string | null): bigint | undefined {
  const { regex, fields } = readerOf(pattern);
  const match = regex.exec(text);
  if (match === null) return undefined;
  const found = new Map<string, string>();
  for (const [index, { letter, count }] of fields.entries()) {
    const value = match[index + 1];
    const key = ZONE_LETTERS.includes(letter) ? "zone" : letter === "L" ? "M" : letter;
    if (value !== undefined) found.set(key, letter === "y" && count === 2 ? `20${value}` : value);
  }
  const [days, hour] = [daysOf(found), hourOf(found)];
  const [minute, second] = [Number(found.get("m") ?? 0), Number(found.get("s") ?? 0)];
  if (days === undefined || hour === undefined || minute > 59 || second > 59) return undefined;
  const wallClock = toMicros(days, { hour, minute, second, micros: fractionMicros(found.get("S") ?? "") });
  const zone = found.get("zone")?.replace(/^z$/, "Z") ?? timeZone;
  if (BigInt.asIntN(64, wallClock) !== wallClock) return undefined;
  if (timeZone === null || zone === null) return wallClock;
  return findZone(zone) === null ? undefined : toInstant(wallClock, zone);
}

function partSource(part: PatternPart): string {
  if (typeof part === "string") return part.replaceAll(/[^\w\s]/g, String.raw`\$&`);
  if (isField(part)) return `(${fieldSource(part)})`;
  return part.bracket === "[" ? "(?:" : ")?";
}

function fieldSource({ letter, count }: PatternField): string {
  if (ZONE_LETTERS.includes(letter)) return zoneSource(letter, count);
  if (letter === "a") return "AM|PM";
  if (letter === "G") return count === 4 ? "Anno Domini|Before Christ" : "AD|BC";
  if (letter === "S") return String.raw`\d{1,${count}}`;
  if (letter === "y" && count !== 2)
    return count < 4 ? String.raw`-?\d{${count},9}` : String.raw`-?\d{${count}}|[+-]\d{${count + 1},9}`;
  if (count > 2 && letter !== "D") return MONTH_NAMES.map((name) => (count === 4 ? name : name.slice(0, 3))).join("|");
  return String.raw`\d{${count},${letter === "D" ? 3 : count === 1 ? 9 : count}}`;
}

function zoneSource(letter: string, count: number): string {
  if (letter === "V" || letter === "z") return String.raw`[a-z][\w/]*(?:[+-][\d:]+)?|[+-]\d\d:\d\d`;
  if (letter === "O" || (letter === "Z" && count === 4)) return String.raw`GMT(?:[+-]\d\d?(?::\d\d)?)?`;
  const width = letter === "Z" && count < 4 ? 2 : count;
  const minutes = [
    String.raw`(?:\d\d)?`,
    String.raw`\d\d`,
    String.raw`:\d\d`,
    String.raw`\d\d(?:\d\d)?`,
    String.raw`:\d\d(?::\d\d)?`,
  ];
  return String.raw`${letter === "X" || (letter === "Z" && count === 5) ? "Z|" : ""}[+-]\d\d${minutes[width - 1]}`;
}

function daysOf(found: Fields): number | undefined {
  const written = Number(found.get("y") ?? 1970);
  const year = /^b/i.test(found.get("G") ?? "") ? 1 - written : written;
  const monthText = found.get("M")?.toLowerCase() ?? "1";
  const month = Number(monthText) || MONTH_NAMES.findIndex((name) => name.toLowerCase().startsWith(monthText)) + 1;
  const day = Number(found.get("d") ?? 1);
  if (!found.has("D")) return isValidDate(year, month, day) ? toDays(year, month, day) : undefined;
  const days = toDays(year, 1, Number(found.get("D")));
  const date = fromDays(days);
  return date.year === year && (!found.has("M") || date.month === month) && (!found.has("d") || date.day === day)
    ? days
    : undefined;
}

function hourOf(found: Fields): number | undefined {
  const afternoon = /^p/i.test(found.get("a") ?? "");
  for (const [letter, [least, most]] of Object.entries(HOUR_RANGES)) {
    if (!found.has(letter)) continue;
    const hour = Number(found.get(letter));
    if (hour < least || hour > most) return undefined;
    if (most <= 12) return (hour % 12) + (afternoon ? 12 : 0);
    return found.has("a") && afternoon !== hour % 24 >= 12 ? undefined : hour % 24;
  }
  return afternoon ? 12 : 0;
}
