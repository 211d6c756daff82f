import { SparkError } from "../../../errors.ts";
import { giving } from "./routine.ts";

const SOUNDEX_CODES = "01230127022455012623017202";
const SOUNDEX_LENGTH = 4;

function initcap(text: string): string {
  return text.toLowerCase().replaceAll(/(?<=^| )./gsu, (first) => {
    const [capital = "", ...others] = first.toUpperCase();
    return capital + others.join("").toLowerCase();
  });
}

/** Occurrences may overlap, as in Spark. */
function substringIndex(text: string, delimiter: string, count: number): string {
  if (delimiter === "" || count === 0) return "";
  let at = count > 0 ? -1 : text.length - delimiter.length + 1;
  for (let left = Math.abs(count); left > 0; left--) {
    if (count < 0 && at <= 0) return text;
    at = count > 0 ? text.indexOf(delimiter, at + 1) : text.lastIndexOf(delimiter, at - 1);
    if (at < 0) return text;
  }
  return count > 0 ? text.slice(0, at) : text.slice(at + delimiter.length);
}

/** By code points, where libraries count bytes or UTF-16 units. */
function editDistance(left: string, right: string): number {
  const columns = Array.from(right);
  let previous = Array.from({ length: columns.length + 1 }, (_, index) => index);
  for (const [row, character] of Array.from(left).entries()) {
    const current = [row + 1];
    for (const [column, other] of columns.entries()) {
      const replaced = (previous[column] ?? 0) + (character === other ? 0 : 1);
      current.push(Math.min(replaced, (previous[column + 1] ?? 0) + 1, (current[column] ?? 0) + 1));
    }
    previous = current;
  }
  return previous.at(-1) ?? 0;
}

function soundex(text: string): string {
  if (!/^[a-z]/i.test(text)) return text;
  const codeOf = (letter: string): string =>
    /[a-z]/i.test(letter) ? (SOUNDEX_CODES[letter.toUpperCase().charCodeAt(0) - 65] ?? "0") : "0";
  let result = text.charAt(0).toUpperCase();
  let last = codeOf(result);
  for (const letter of text.slice(1)) {
    const code = codeOf(letter);
    // H and W do not separate two consonants of one sound, but vowels do.
    if (code === "7") continue;
    if (code !== "0" && code !== last) result += code;
    last = code;
  }
  return result.padEnd(SOUNDEX_LENGTH, "0").slice(0, SOUNDEX_LENGTH);
}

function mask(text: string, covers: readonly (string | null)[]): string {
  if (covers.some((cover) => cover !== null && cover.length !== 1)) {
    throw new SparkError("DATATYPE_MISMATCH.INPUT_SIZE_NOT_ONE", "Each character given to `mask` must have length 1.");
  }
  return text.replaceAll(/(\p{Lu})|(\p{Ll})|(\p{Nd})|(.)/gsu, (character: string, ...groups: unknown[]) => {
    const kind = character.length > 1 ? covers.length - 1 : groups.findIndex((group) => group !== undefined);
    return covers[kind]?.repeat(character.length) ?? character;
  });
}

function luhnCheck(digits: string): boolean {
  if (!/^\d+$/.test(digits)) return false;
  const weighted = Array.from(digits, Number)
    .toReversed()
    .map((digit, index) => digit * (1 + (index % 2)));
  return weighted.reduce((sum, value) => sum + (value > 9 ? value - 9 : value), 0) % 10 === 0;
}

function segments(text: string, granularity: "sentence" | "word"): Intl.SegmentData[] {
  return [...new Intl.Segmenter("en-US", { granularity }).segment(text)];
}

export const TEXT_ROUTINES = {
  upper: giving("text", (text: string) => text.toUpperCase()),
  lower: giving("text", (text: string) => text.toLowerCase()),
  reverse: giving("text", (text: string) => Array.from(text).toReversed().join("")),
  initcap: giving("text", initcap),
  substringIndex: giving("text", substringIndex),
  editDistance: giving("integer", editDistance),
  soundex: giving("text", soundex),
  mask: giving("text", mask),
  luhnCheck: giving("boolean", luhnCheck),
  sentences: giving("texts", (text: string) => segments(text, "sentence").map(({ segment }) => segment)),
  words: giving("texts", (text: string) =>
    segments(text, "word").flatMap((word) => (word.isWordLike === true ? word.segment : [])),
  ),
};
