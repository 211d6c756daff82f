// LIKE and Java's regular expressions. A constant pattern runs in DuckDB if its RE2 would match the same text.
import { routine } from "../../codegen/routine.ts";
import { quote } from "../../codegen/sql-text.ts";
import type { Expression } from "../../tree/expression.ts";
import { BOOLEAN, INTEGER, STRING, arrayOf } from "../../types/data-type.ts";
import { constantNumber, constantString } from "../constants.ts";
import { type Family, type ScalarFunction, scalar } from "../definition.ts";
import { inCapitals } from "../helpers.ts";
import { constant, defaulted, optional, plain } from "../parameters.ts";
import { type JavaRegex, javaRegex } from "../routines/java-regex.ts";
import { checkLikePattern, replacementParts } from "../routines/patterns.ts";
import { lowerSql } from "./strings.ts";

const PATTERN = plain(STRING);
const MAX_RE2_GROUP = 9;

function nativeRegex(pattern: Expression): (JavaRegex & { readonly sql: string }) | undefined {
  const text = constantString(pattern);
  const translated = text === undefined ? undefined : javaRegex(text);
  return translated?.re2 === undefined ? undefined : { ...translated, sql: quote(translated.re2) };
}

/** Java and RE2 go on differently after an empty match. */
function repeatableRegex(pattern: Expression): ReturnType<typeof nativeRegex> {
  const native = nativeRegex(pattern);
  return native !== undefined && !native.isAnchored && "".search(native.regex) < 0 ? native : undefined;
}

function groupIn(native: JavaRegex | undefined, index: Expression): number | undefined {
  const group = constantNumber(index) ?? -1;
  return native !== undefined && group >= 0 && group <= Math.min(native.groups, MAX_RE2_GROUP) ? group : undefined;
}

function re2Replacement(replacement: string, groups: number): string | undefined {
  // A bad replacement is an error only once something matches.
  if (
    /\$(?![1-9](?!\d))|\\$/.test(replacement) ||
    [...replacement.matchAll(/\$(\d)/g)].some(([, group]) => Number(group) > groups)
  )
    return undefined;
  const parts = replacementParts(replacement, groups).map((part) =>
    typeof part === "string" ? part.replaceAll("\\", "\\\\") : `\\${part.group}`,
  );
  return quote(parts.join(""));
}

function likeSql(text: string, pattern: string, known: string | undefined, escape: string): string {
  if (known !== undefined && !known.includes(escape)) return `${text} LIKE ${quote(known)}`;
  const checked =
    known === undefined ? routine("checkLikePattern", pattern, quote(escape)) : quote(checkLikePattern(known, escape));
  return `${text} LIKE ${checked} ESCAPE ${quote(escape)}`;
}

function like(ignoresCase: boolean, doc: string): ScalarFunction {
  return scalar({
    doc,
    params: { col: STRING, pattern: STRING, escapeChar: optional(constant(STRING)) },
    returns: ({ escapeChar }, site) =>
      escapeChar === undefined || constantString(escapeChar)?.length === 1
        ? BOOLEAN
        : site.fail("INVALID_ESCAPE_CHAR", "The escape must be one character."),
    display: ({ col, pattern, escapeChar }) =>
      ignoresCase
        ? `ilike(${col}, ${pattern})`
        : `${col} LIKE ${pattern}${escapeChar === undefined ? "" : ` ESCAPE '${escapeChar}'`}`,
    sql: ({ col, pattern }, { args }) => {
      const [known, escape = "\\"] = [constantString(args.pattern), constantString(args.escapeChar)];
      return ignoresCase
        ? likeSql(lowerSql(col), lowerSql(pattern), known?.toLowerCase(), escape)
        : likeSql(col, pattern, known, escape);
    },
  });
}

export function splitSql(text: string, pattern: string, patternArg: Expression, limit: number | string): string {
  const known = constantString(patternArg);
  const native = typeof limit === "number" && limit <= 0 ? repeatableRegex(patternArg) : undefined;
  if (native === undefined || known === undefined) return routine("split", text, pattern, limit);
  return /[\\^$.|?*+()[{]/.test(known)
    ? `regexp_split_to_array(${text}, ${native.sql})`
    : `string_split(${text}, ${quote(known)})`;
}

export const PATTERNS: Family = {
  like: like(false, "Whether the text matches a pattern, in which % is any text and _ any one character."),
  ilike: like(true, "`like`, ignoring letter case."),
  rlike: scalar({
    doc: "Whether a Java regular expression matches any part of the text.",
    aliases: ["regexp", "regexp_like"],
    params: { col: STRING, regexp: STRING },
    returns: BOOLEAN,
    display: inCapitals,
    sql: ({ col, regexp }, { args }) => {
      const known = constantString(args.regexp);
      const native = known === undefined ? undefined : javaRegex(known).re2Test;
      return native === undefined ? routine("regexTest", col, regexp) : `regexp_matches(${col}, ${quote(native)})`;
    },
  }),
  regexp_extract: scalar({
    doc: "A group of the first match, or an empty string if there is no match. Group 0 is the whole match.",
    params: { col: STRING, pattern: PATTERN, idx: defaulted(INTEGER, 1) },
    returns: STRING,
    sql: ({ col, pattern, idx }, { args }) => {
      const native = nativeRegex(args.pattern);
      const group = groupIn(native, args.idx);
      return group === undefined
        ? routine("regexExtract", col, pattern, idx)
        : `regexp_extract(${col}, ${native?.sql}, ${group})`;
    },
  }),
  regexp_extract_all: scalar({
    doc: "A group of every match.",
    params: { col: STRING, regexp: STRING, idx: defaulted(INTEGER, 1) },
    returns: arrayOf(STRING),
    sql: ({ col, regexp, idx }, { args }) => {
      const native = repeatableRegex(args.regexp);
      const group = groupIn(native, args.idx);
      if (group === undefined) return routine("regexExtractAll", col, regexp, idx);
      return `list_transform(regexp_extract_all(${col}, ${native?.sql}, ${group}), lambda item: coalesce(item, ''))`;
    },
  }),
  regexp_replace: scalar({
    doc: "Replaces every match. In the replacement, $1 is the first group.",
    params: { col: STRING, pattern: PATTERN, replacement: plain(STRING), position: defaulted(constant(INTEGER), 1) },
    returns: ({ position }, site) =>
      (constantNumber(position) ?? 1) > 0
        ? STRING
        : site.mismatch("VALUE_OUT_OF_RANGE", "The position must be above 0."),
    sql: ({ col, pattern, replacement, position }, { args }) => {
      const native = constantNumber(args.position) === 1 ? repeatableRegex(args.pattern) : undefined;
      const known = constantString(args.replacement);
      const rewrite = native && known !== undefined ? re2Replacement(known, native.groups) : undefined;
      return rewrite === undefined
        ? routine("regexReplace", col, pattern, replacement, position)
        : `regexp_replace(${col}, ${native?.sql}, ${rewrite}, 'g')`;
    },
  }),
  regexp_count: scalar({
    doc: "The number of matches.",
    params: { col: STRING, regexp: STRING },
    returns: INTEGER,
    sql: ({ col, regexp }) => routine("regexCount", col, regexp),
  }),
  regexp_instr: scalar({
    doc: "Where the first match begins, counted from 1, or 0.",
    params: { col: STRING, regexp: STRING, idx: defaulted(INTEGER, 0) },
    returns: INTEGER,
    sql: ({ col, regexp, idx }) => routine("regexPosition", col, regexp, idx),
  }),
  regexp_substr: scalar({
    doc: "The first match, or null.",
    params: { col: STRING, regexp: STRING },
    returns: STRING,
    nulls: "partial",
    sql: ({ col, regexp }) => `nullif(${routine("regexExtract", col, regexp, 0)}, '')`,
  }),
  split: scalar({
    doc: "Splits at each match of a Java regular expression, into at most `limit` parts if that is above 0.",
    params: { col: STRING, pattern: PATTERN, limit: defaulted(INTEGER, -1) },
    returns: arrayOf(STRING, false),
    sql: ({ col, pattern, limit }, { args }) =>
      splitSql(col, pattern, args.pattern, constantNumber(args.limit) ?? limit),
  }),
};
