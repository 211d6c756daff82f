// Java's date patterns, as far as Spark allows them.
import { SparkError } from "../../errors.ts";

export interface PatternField {
  readonly letter: string;
  readonly count: number;
}

/** A string is literal text. Brackets open and close a section that may be absent. */
export type PatternPart = string | PatternField | { readonly bracket: "[" | "]" };

export const MONTH_NAMES =
  "January February March April May June July August September October November December".split(" ");
export const DAY_NAMES = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split(" ");

/** How many times each letter may stand in a row. */
const MAX_COUNTS: Readonly<Record<string, number>> = {
  G: 4,
  y: 6,
  D: 3,
  M: 4,
  L: 4,
  d: 2,
  Q: 4,
  q: 4,
  E: 4,
  F: 1,
  a: 1,
  h: 2,
  K: 2,
  k: 2,
  H: 2,
  m: 2,
  s: 2,
  S: 9,
  V: 2,
  z: 4,
  O: 4,
  X: 5,
  x: 5,
  Z: 5,
};
const ONLY_WRITTEN = "EFQq";
/** Spark 2 took these letters, so Spark reports them as a change between versions. */
const LEGACY_LETTERS = "GyYMLwWDdFEuaHkKhmsSzZX";
const TOKEN = /'((?:[^']|'')*)'|([A-Za-z])\2*|[^']/gy;

export function patternParts(pattern: string, use: "format" | "parse"): PatternPart[] {
  const tokens = [...pattern.matchAll(TOKEN)];
  if (tokens.map(([text]) => text).join("") !== pattern) throw invalidPattern(pattern, "'");
  return tokens.map(([text, quoted, letter]): PatternPart => {
    if (quoted !== undefined) return quoted === "" ? "'" : quoted.replaceAll("''", "'");
    if (text === "[" || text === "]") return { bracket: text };
    if ("{}#".includes(text)) throw invalidPattern(pattern, text);
    if (letter === undefined) return text;
    const isAllowed = text.length <= (MAX_COUNTS[letter] ?? 0) && !(use === "parse" && ONLY_WRITTEN.includes(letter));
    if (!isAllowed || text === "V") throw invalidPattern(pattern, text);
    return { letter, count: text.length };
  });
}

export function isField(part: PatternPart): part is PatternField {
  return typeof part === "object" && "letter" in part;
}

function invalidPattern(pattern: string, text: string): SparkError {
  const hint = text.startsWith("Y") ? " Y is the year of the ISO week: for the calendar year, use y." : "";
  const errorClass = LEGACY_LETTERS.includes(text.charAt(0))
    ? "INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_PATTERN_RECOGNITION"
    : `INVALID_DATETIME_PATTERN.${/^[ABnNpec]/.test(text) ? "ILLEGAL_CHARACTER" : "WITH_SUGGESTION"}`;
  return new SparkError(errorClass, `The datetime pattern '${pattern}' cannot have ${text}.${hint}`);
}
