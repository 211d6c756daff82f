import { SparkError } from "../../../errors.ts";
import { memoize } from "../../types/memoize.ts";
import { javaRegex } from "./java-regex.ts";
import { giving } from "./routine.ts";

/** Literal text, or a group by its number or name. */
export type ReplacementPart = string | { readonly group: number | string };

/** Reads a replacement as Java does: `$1` and `${name}` are groups, and a backslash makes the next character plain. */
export function replacementParts(replacement: string, groups: number): ReplacementPart[] {
  return [...replacement.matchAll(/\\(.)|\$(\d+)|\$\{(\w+)\}|[^\\$]+|./gsu)].flatMap(
    ([text, plain, digits, name]): ReplacementPart[] => {
      if (name !== undefined) return [{ group: name }];
      if (text === "$" || text === "\\" || Number(digits?.charAt(0)) > groups) {
        throw new SparkError(
          "INVALID_REGEXP_REPLACE",
          `The replacement '${replacement}' names a group that does not exist. For a dollar sign, write \\$.`,
        );
      }
      if (digits === undefined) return [plain ?? text];
      let length = 1;
      while (length < digits.length && Number(digits.slice(0, length + 1)) <= groups) length++;
      return [{ group: Number(digits.slice(0, length)) }, digits.slice(length)];
    },
  );
}

const replacementsFor = memoize((pattern) =>
  memoize((replacement) => replacementParts(replacement, javaRegex(pattern).groups)),
);

function matchesOf(text: string, pattern: string): RegExpExecArray[] {
  return [...text.matchAll(javaRegex(pattern).regex)];
}

function firstMatch(text: string, pattern: string): RegExpExecArray | null {
  const { regex } = javaRegex(pattern);
  const match = regex.exec(text);
  regex.lastIndex = 0;
  return match;
}

function groupOf(match: RegExpExecArray, index: number): string {
  if (index >= 0 && index < match.length) return match[index] ?? "";
  throw new SparkError(
    "INVALID_PARAMETER_VALUE.REGEX_GROUP_INDEX",
    `Expects a group index between 0 and ${match.length - 1}, but got ${index}.`,
  );
}

function extract(text: string, pattern: string, index: number): string {
  const match = firstMatch(text, pattern);
  return match === null ? "" : groupOf(match, index);
}

function replace(text: string, pattern: string, replacement: string, position: number): string {
  if (position > text.length && position > 1) return text;
  const searched = text.slice(position - 1);
  let result = text.slice(0, position - 1);
  let end = 0;
  for (const match of matchesOf(searched, pattern)) {
    result += searched.slice(end, match.index);
    for (const part of replacementsFor(pattern)(replacement)) {
      if (typeof part === "string") result += part;
      else result += (typeof part.group === "number" ? match[part.group] : match.groups?.[part.group]) ?? "";
    }
    end = match.index + match[0].length;
  }
  return result + searched.slice(end);
}

export function split(text: string, pattern: string, limit: number): string[] {
  if (pattern === "" && text !== "") {
    const characters = Array.from(text);
    return limit > 0 && limit < characters.length
      ? [...characters.slice(0, limit - 1), characters.slice(limit - 1).join("")]
      : characters;
  }
  const parts: string[] = [];
  let end = 0;
  for (const match of matchesOf(text, pattern)) {
    if (parts.length === limit - 1) break;
    if (match.index === 0 && match[0] === "") continue;
    parts.push(text.slice(end, match.index));
    end = match.index + match[0].length;
  }
  return [...parts, text.slice(end)];
}

/** Gives the pattern back, if each escape character stands before something that it can escape. */
export function checkLikePattern(pattern: string, escape: string): string {
  for (let at = pattern.indexOf(escape); at >= 0; at = pattern.indexOf(escape, at + 2)) {
    const next = pattern[at + 1];
    if (next === undefined)
      throw new SparkError(
        "INVALID_FORMAT.ESC_AT_THE_END",
        `The pattern '${pattern}' cannot end with its escape character.`,
      );
    if (!`%_${escape}`.includes(next))
      throw new SparkError(
        "INVALID_FORMAT.ESC_IN_THE_MIDDLE",
        `In '${pattern}', the escape character cannot precede '${next}'.`,
      );
  }
  return pattern;
}

export const PATTERN_ROUTINES = {
  checkLikePattern: giving("text", checkLikePattern),
  regexTest: giving("boolean", (text: string, pattern: string) => firstMatch(text, pattern) !== null),
  regexExtract: giving("text", extract),
  regexExtractAll: giving("texts", (text: string, pattern: string, index: number) =>
    matchesOf(text, pattern).map((match) => groupOf(match, index)),
  ),
  regexCount: giving("integer", (text: string, pattern: string) => matchesOf(text, pattern).length),
  regexPosition: giving("integer", (text: string, pattern: string) => (firstMatch(text, pattern)?.index ?? -1) + 1),
  regexReplace: giving("text", replace),
  split: giving("texts", split),
};
