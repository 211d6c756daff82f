// Time zones as Java resolves them.
import { SparkError } from "../../errors.ts";
import { MICROS_PER_SECOND, floorDivide } from "./calendar.ts";
import { memoize } from "./memoize.ts";

export interface Zone {
  /** Its offset in seconds, if that never changes. */
  readonly fixed: number | undefined;
  /** The offset in seconds at an instant, given in seconds since 1970. */
  offsetAt(seconds: number): number;
}

const DAY = 86_400;
const MAX_OFFSET = 18 * 3600;
const MAX_DATE_SECONDS = 8e12;
const UTC_NAME = /^(Z|UT|(Etc\/)?(UTC|GMT|UCT|Zulu|Universal))$/;
const FIXED_NAMES = new Map(Object.entries({ EST: "-5", MST: "-7", HST: "-10" }));
const OFFSET = /^(?:UTC|GMT|UT)?([+-])(?:(\d\d?)(?::(\d\d?)(?::(\d\d))?)?|(\d\d)(\d\d)(\d\d)?)$/;

export const findZone = memoize((name): Zone | null => {
  const fixed = UTC_NAME.test(name) ? 0 : offsetSeconds(FIXED_NAMES.get(name) ?? name);
  if (fixed !== undefined) return Math.abs(fixed) > MAX_OFFSET ? null : { fixed, offsetAt: () => fixed };
  try {
    return regionZone(new Intl.DateTimeFormat("en-US", { timeZone: name, timeZoneName: "longOffset" }));
  } catch {
    return null;
  }
});

export function zoneNamed(name: string): Zone {
  const zone = findZone(name);
  if (zone !== null) return zone;
  const problem = `The timezone: ${name} is invalid. Use a region such as 'America/Los_Angeles' or an offset such as '-08:00'.`;
  throw new SparkError("INVALID_TIMEZONE", problem, { name: "DateTimeException" });
}

/** What clocks in the zone show at an instant. Both are microseconds since 1970. */
export function toWallClock(instant: bigint, zoneName: string): bigint {
  const offset = zoneNamed(zoneName).offsetAt(Number(floorDivide(instant, MICROS_PER_SECOND)));
  return instant + BigInt(offset * 1e6);
}

/** A time that occurs twice is its first occurrence, and one that is skipped moves on by the gap. */
export function toInstant(wallClock: bigint, zoneName: string): bigint {
  const zone = zoneNamed(zoneName);
  const seconds = Number(floorDivide(wallClock, MICROS_PER_SECOND));
  const before = zone.offsetAt(seconds - DAY);
  const after = zone.offsetAt(seconds + DAY);
  const isAfter =
    before !== after && zone.offsetAt(seconds - before) !== before && zone.offsetAt(seconds - after) === after;
  return wallClock - BigInt((isAfter ? after : before) * 1e6);
}

function offsetSeconds(text: string): number | undefined {
  const match = OFFSET.exec(text);
  if (match === null) return undefined;
  const [hours = 0, minutes = 0, seconds = 0] = (match[2] === undefined ? match.slice(5) : match.slice(2, 5)).map(
    (digits) => Number(digits || 0),
  );
  if (minutes > 59 || seconds > 59) return undefined;
  return (match[1] === "-" ? -1 : 1) * (hours * 3600 + minutes * 60 + seconds);
}

/** Intl is slow, so it is asked about each day once, and about an instant only on a day when the offset changes. */
function regionZone(format: Intl.DateTimeFormat): Zone {
  const ask = (seconds: number): number => {
    const text = format.format(Math.max(-MAX_DATE_SECONDS, Math.min(MAX_DATE_SECONDS, seconds)) * 1000);
    return offsetSeconds(text.slice(text.indexOf("GMT"))) ?? 0;
  };
  const atMidnight = new Map<number, number>();
  const dayOffset = (day: number): number => {
    const offset = atMidnight.get(day) ?? ask(day * DAY);
    atMidnight.set(day, offset);
    return offset;
  };
  return {
    fixed: undefined,
    offsetAt(seconds) {
      const day = Math.floor(seconds / DAY);
      const offset = dayOffset(day);
      return offset === dayOffset(day + 1) ? offset : ask(seconds);
    },
  };
}
