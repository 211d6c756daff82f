import { routine } from "../../codegen/routine.ts";
import { ifElse, raise, typed, unlessNull } from "../../codegen/sql-text.ts";
import type { Expression } from "../../tree/expression.ts";
import { BINARY, type DataType, INTEGER, LONG, STRING, arrayOf, isNested } from "../../types/data-type.ts";
import { constantNumber } from "../constants.ts";
import { type Family, type ScalarFunction, type Site, scalar } from "../definition.ts";
import { commonType, unexpectedType } from "../helpers.ts";
import { ANY, ARRAY, defaulted, oneOf, optional, plain, rest } from "../parameters.ts";

export const TEXT_OR_BYTES = oneOf(STRING, BINARY);
const MAX_INT = 2 ** 31 - 1;

/** DuckDB is right about ASCII. Beyond it, one letter can become two. */
function recasedSql(name: "upper" | "lower", text: string): string {
  return ifElse(`strlen(${text}) = length(${text})`, `${name}(${text})`, routine(name, text));
}

export function lowerSql(text: string): string {
  return recasedSql("lower", text);
}

function recased(name: "upper" | "lower", alias: string, doc: string): ScalarFunction {
  return scalar({
    doc,
    aliases: [alias],
    params: { col: STRING },
    returns: STRING,
    sql: ({ col }) => recasedSql(name, col),
  });
}

function byteLength(sql: string, type: DataType): string {
  return type.kind === "binary" ? `octet_length(${sql})` : `strlen(${sql})`;
}

function lengthSql(sql: string, type: DataType): string {
  return type.kind === "binary" ? `octet_length(${sql})` : `length(${sql})`;
}

/** From the character at `start`, counted from 1, for `count` characters. Neither is negative. */
function piece(sql: string, type: DataType, start: string, count: string): string {
  return type.kind === "binary"
    ? `array_slice(${sql}, ${start}, ${start} + ${count} - 1)`
    : `substring(${sql}, ${start}, ${count})`;
}

export function substringSql(sql: string, type: DataType, pos: string, len: string): string {
  const start = `CASE WHEN ${pos} > 0 THEN ${pos} WHEN ${pos} < 0 THEN ${lengthSql(sql, type)} + ${pos} + 1 WHEN ${pos} = 0 THEN 1 END`;
  const count = `${typed(len, LONG)} + least(${start}, 1) - 1`;
  return unlessNull([pos, len], piece(sql, type, `greatest(${typed(start, LONG)}, 1)`, `greatest(${count}, 0)`));
}

function trimming(name: string, side: string, doc: string): ScalarFunction {
  return scalar({
    doc,
    params: { first: STRING, second: optional(STRING) },
    returns: STRING,
    display: ({ first, second }) =>
      second === undefined ? `${name}(${first})` : `TRIM(${side} ${first} FROM ${second})`,
    sql: ({ first, second }) => (second === undefined ? `${name}(${first}, ' ')` : `${name}(${second}, ${first})`),
  });
}

function padding(name: "lpad" | "rpad", doc: string): ScalarFunction {
  return scalar({
    doc,
    params: { col: TEXT_OR_BYTES, len: INTEGER, pad: optional(plain(TEXT_OR_BYTES)) },
    coerce: ({ col, pad = col }) => (col.type.kind === pad.type.kind ? {} : { col: STRING, pad: STRING }),
    returns: ({ col }) => col.type,
    display: ({ col, len, pad }, _, [type]) =>
      `${name}(${col}, ${len}, ${pad ?? (type?.kind === "binary" ? "X'00'" : " ")})`,
    sql: ({ col, len, pad }, { type }) => {
      const padded = (text: string, filler: string): string =>
        ifElse(
          `${filler} = ''`,
          unlessNull([len], `left(${text}, greatest(${len}, 0))`),
          `${name}(${text}, ${len}, ${filler})`,
        );
      if (type.kind === "string") return padded(col, pad ?? "' '");
      return routine(
        "encode",
        padded(routine("bytesAsText", col), pad === undefined ? "chr(0)" : routine("bytesAsText", pad)),
        "'ISO-8859-1'",
      );
    },
  });
}

function concatenatedType(cols: readonly Expression[], site: Site): DataType {
  if (cols.some(({ type }) => type.kind === "array")) {
    return cols.every(({ type }) => type.kind === "array")
      ? commonType(cols, site)
      : site.mismatch("DATA_DIFF_TYPES", "An array can be joined only to other arrays.");
  }
  const nested = cols.find(({ type }) => isNested(type));
  if (nested !== undefined) unexpectedType(nested.type, "strings, binaries or arrays", site);
  return cols.length > 0 && cols.every(({ type }) => type.kind === "binary") ? BINARY : STRING;
}

export const STRINGS: Family = {
  length: scalar({
    doc: "The number of characters in a string, or of bytes in a binary.",
    aliases: ["len", "char_length", "character_length"],
    params: { col: TEXT_OR_BYTES },
    returns: INTEGER,
    sql: ({ col }, { args }) => lengthSql(col, args.col.type),
  }),
  octet_length: scalar({
    doc: "The number of bytes.",
    params: { col: TEXT_OR_BYTES },
    returns: INTEGER,
    sql: ({ col }, { args }) => byteLength(col, args.col.type),
  }),
  bit_length: scalar({
    doc: "The number of bits.",
    params: { col: TEXT_OR_BYTES },
    returns: INTEGER,
    sql: ({ col }, { args }) => `${byteLength(col, args.col.type)} * 8`,
  }),
  upper: recased("upper", "ucase", "The text in capitals."),
  lower: recased("lower", "lcase", "The text in small letters."),
  initcap: scalar({
    doc: "Gives each word, as spaces divide them, a capital and then small letters.",
    params: { col: STRING },
    returns: STRING,
    sql: ({ col }) => routine("initcap", col),
  }),
  concat: scalar({
    doc: "Joins strings, binaries or arrays. Null if any is null.",
    params: { cols: rest(ANY, 0) },
    coerce: ({ cols }, site) => ({ cols: concatenatedType(cols, site) }),
    returns: ({ cols }, site) => concatenatedType(cols, site),
    sql: ({ cols }, { type }) =>
      type.kind === "array" ? unlessNull(cols, `list_concat(${cols.join(", ")})`) : cols.join(" || ") || "''",
  }),
  concat_ws: scalar({
    doc: "Joins strings, and arrays of them, with a separator. Nulls are skipped.",
    params: { sep: plain(STRING), cols: rest(oneOf(arrayOf(STRING), STRING), 0) },
    returns: STRING,
    nulls: ({ sep }) => sep.nullable,
    sql: ({ sep, cols }, { args }) => {
      if (args.cols.every(({ type }) => type.kind === "string"))
        return `concat_ws(${[sep, ...cols, "NULL"].join(", ")})`;
      const parts = cols.map((col, index) => (args.cols[index]?.type.kind === "array" ? joinedSql(col, sep) : col));
      return `concat_ws(${[sep, ...parts].join(", ")})`;
    },
  }),
  substring: scalar({
    doc: "The `len` characters from `pos`, which counts from 1, or from the end if it is negative.",
    aliases: ["substr"],
    params: { col: TEXT_OR_BYTES, pos: INTEGER, len: defaulted(INTEGER, MAX_INT) },
    returns: ({ col }) => col.type,
    sql: ({ col, pos, len }, { args, type }) => {
      const [start = -1, count = -1] = [constantNumber(args.pos), constantNumber(args.len)];
      return start >= 0 && count >= 0
        ? piece(col, type, typed(String(Math.max(start, 1)), LONG), String(count))
        : substringSql(col, type, pos, len);
    },
  }),
  left: scalar({
    doc: "The first `len` characters.",
    params: { col: TEXT_OR_BYTES, len: INTEGER },
    returns: ({ col }) => col.type,
    sql: ({ col, len }, { type }) => unlessNull([len], piece(col, type, "1", `greatest(${len}, 0)`)),
  }),
  right: scalar({
    doc: "The last `len` characters.",
    params: { col: STRING, len: INTEGER },
    returns: STRING,
    sql: ({ col, len }) => unlessNull([len], `right(${col}, greatest(${len}, 0))`),
  }),
  trim: trimming("trim", "BOTH", "Takes spaces, or the given characters, off both ends."),
  ltrim: trimming("ltrim", "LEADING", "Takes spaces, or the given characters, off the start."),
  rtrim: trimming("rtrim", "TRAILING", "Takes spaces, or the given characters, off the end."),
  btrim: scalar({
    doc: "Takes spaces, or the given characters, off both ends.",
    params: { col: STRING, trim: optional(STRING) },
    returns: STRING,
    sql: ({ col, trim }) => `trim(${col}, ${trim ?? "' '"})`,
  }),
  lpad: padding("lpad", "Pads on the left, or cuts, to `len` characters."),
  rpad: padding("rpad", "Pads on the right, or cuts, to `len` characters."),
  replace: scalar({
    doc: "Replaces every occurrence of a string.",
    params: { col: STRING, search: STRING, replacement: defaulted(STRING, "") },
    returns: STRING,
    sql: ({ col, search, replacement }) => `replace(${col}, ${search}, ${replacement})`,
  }),
  translate: scalar({
    doc: "Replaces each character of `matching` by the one at its place in `replace`, or drops it if there is none.",
    params: { col: STRING, matching: plain(STRING), replace: plain(STRING) },
    returns: STRING,
    sql: ({ col, matching, replace }) => `translate(${col}, ${matching}, ${replace})`,
  }),
  overlay: scalar({
    doc: "Writes `replace` over the `len` characters from `pos`. By default `len` is its own length.",
    params: { col: TEXT_OR_BYTES, replace: TEXT_OR_BYTES, pos: INTEGER, len: defaulted(INTEGER, -1) },
    coerce: ({ col }) => ({ replace: col.type }),
    returns: ({ col }) => col.type,
    sql: ({ col, replace, pos, len }, { type }) => {
      const after = `(${pos} + ${ifElse(`${len} < 0`, lengthSql(replace, type), len)})`;
      return `${substringSql(col, type, "1", `(${pos} - 1)`)} || ${replace} || ${substringSql(col, type, after, String(MAX_INT))}`;
    },
  }),
  repeat: scalar({
    doc: "The text `n` times over.",
    params: { col: STRING, n: INTEGER },
    returns: STRING,
    sql: ({ col, n }) => `repeat(${col}, ${n})`,
  }),
  space: scalar({
    doc: "`n` spaces.",
    params: { n: INTEGER },
    returns: STRING,
    sql: ({ n }) => `repeat(' ', ${n})`,
  }),
  reverse: scalar({
    doc: "A string or an array, back to front.",
    params: { col: oneOf(STRING, ARRAY) },
    returns: ({ col }) => col.type,
    sql: ({ col }, { type }) =>
      type.kind === "array"
        ? unlessNull([col], `list_reverse(${col})`)
        : ifElse(`strlen(${col}) = length(${col})`, `reverse(${col})`, routine("reverse", col)),
  }),
  elt: scalar({
    doc: "The argument after the first that the first one names, counted from 1.",
    params: { n: INTEGER, inputs: rest(TEXT_OR_BYTES) },
    coerce: ({ inputs }, site) => ({ inputs: concatenatedType(inputs, site) }),
    returns: ({ inputs }, site) => concatenatedType(inputs, site),
    nulls: "maybe",
    sql: ({ n, inputs }) => {
      const missing = raise(
        "INVALID_ARRAY_INDEX",
        `The index {} is out of bounds. There are ${inputs.length} inputs.`,
        n,
      );
      return `CASE ${inputs.map((input, index) => `WHEN ${n} = ${index + 1} THEN ${input}`).join(" ")} ELSE ${unlessNull([n], missing)} END`;
    },
  }),
};

/** The elements that are not null, joined, or null if there are none. */
export function joinedSql(list: string, separator: string): string {
  const present = `list_filter(${list}, lambda item: item IS NOT NULL)`;
  return `substring(list_aggregate(list_transform(${present}, lambda item: ${separator} || item), 'string_agg', ''), length(${separator}) + 1)`;
}
