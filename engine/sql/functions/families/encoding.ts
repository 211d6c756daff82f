// Strings as codes, bytes, sounds and addresses.
import { castSql } from "../../codegen/cast.ts";
import { routine } from "../../codegen/routine.ts";
import { ifElse, raise, typed, unlessNull } from "../../codegen/sql-text.ts";
import { BINARY, BOOLEAN, INTEGER, LONG, STRING, arrayOf } from "../../types/data-type.ts";
import { type Family, type ScalarFunction, scalar } from "../definition.ts";
import { alternate, commonType } from "../helpers.ts";
import { ANY, constant, defaulted, optional, plain, rest } from "../parameters.ts";
import { TEXT_OR_BYTES } from "./strings.ts";

function urlPart(strict: boolean, doc: string): ScalarFunction {
  return scalar({
    doc,
    params: { url: STRING, part: STRING, key: optional(STRING) },
    returns: STRING,
    nulls: "partial",
    sql: ({ url, part, key }) => routine("urlPart", strict, url, part, ...(key === undefined ? [] : [key])),
  });
}

function urlDecoder(strict: boolean, doc: string): ScalarFunction {
  return scalar({
    doc,
    params: { col: STRING },
    returns: STRING,
    nulls: "partial",
    sql: ({ col }) => routine("urlDecode", col, strict),
  });
}

function toBinary(strict: boolean, doc: string): ScalarFunction {
  return scalar({
    doc,
    params: { col: STRING, format: optional(STRING) },
    returns: BINARY,
    nulls: "partial",
    sql: ({ col, format }) => routine("toBinary", col, format ?? "'hex'", strict),
  });
}

/** A STRING is always valid UTF-8 here, so only a BINARY can fail. */
function utf8Check(
  returns: typeof STRING,
  doc: string,
  sql: (isValid: string, text: string) => string,
): ScalarFunction {
  return scalar({
    doc,
    params: { col: TEXT_OR_BYTES },
    returns,
    nulls: "partial",
    sql: ({ col }, { args, timeZone }) =>
      unlessNull(
        [col],
        sql(
          args.col.type.kind === "binary" ? routine("isUtf8", col) : "true",
          castSql(col, args.col.type, STRING, { timeZone }),
        ),
      ),
  });
}

/** The arguments after the first are keys and results in turn, and perhaps a default. */
function decodeParts<T>(parts: readonly T[]): { keys: T[]; results: T[] } {
  const [keys, results] = alternate(parts);
  return parts.length % 2 === 0
    ? { keys, results }
    : { keys: keys.slice(0, -1), results: [...results, ...keys.slice(-1)] };
}

export const ENCODING: Family = {
  ascii: scalar({
    doc: "The code point of the first character, or 0 for an empty string.",
    params: { col: STRING },
    returns: INTEGER,
    sql: ({ col }) => `ascii(${col})`,
  }),
  chr: scalar({
    doc: "The character with this code, modulo 256.",
    aliases: ["char"],
    params: { col: LONG },
    returns: STRING,
    sql: ({ col }) => ifElse(`${col} < 0`, "''", `chr(${typed(`${col} & 255`, INTEGER)})`),
  }),
  base64: scalar({
    doc: "Bytes in Base64, in lines of 76 characters.",
    params: { col: BINARY },
    returns: STRING,
    sql: ({ col }) => ifElse(`octet_length(${col}) <= 57`, `to_base64(${col})`, routine("base64", col)),
  }),
  unbase64: scalar({
    doc: "The bytes that Base64 text stands for.",
    params: { col: STRING },
    returns: BINARY,
    sql: ({ col }) => routine("unbase64", col),
  }),
  encode: scalar({
    doc: "A string as bytes, in US-ASCII, ISO-8859-1, UTF-8, UTF-16, UTF-16BE, UTF-16LE or UTF-32.",
    params: { col: STRING, charset: plain(STRING) },
    returns: BINARY,
    sql: ({ col, charset }) => routine("encode", col, charset),
  }),
  decode: scalar({
    doc: "With two arguments, bytes as a string in a character set. With more, the result that follows the first key equal to the value.",
    params: { col: ANY, parts: rest(plain(ANY)) },
    coerce: ({ col, parts }, site) => {
      if (parts.length === 1) return { col: BINARY, parts: STRING };
      const { keys, results } = decodeParts(parts);
      const [key, result] = [commonType([col, ...keys], site, "BINARY_OP_DIFF_TYPES"), commonType(results, site)];
      return { col: key, parts: parts.map((_, index) => (index % 2 === 0 && index < keys.length * 2 ? key : result)) };
    },
    returns: ({ parts }, site) => (parts.length === 1 ? STRING : commonType(decodeParts(parts).results, site)),
    nulls: "maybe",
    sql: ({ col, parts }) => {
      if (parts.length === 1) return routine("decode", col, ...parts);
      const { keys, results } = decodeParts(parts);
      const branches = keys.map((key, index) => `WHEN ${col} IS NOT DISTINCT FROM ${key} THEN ${results[index]}`);
      return `CASE ${branches.join(" ")} ELSE ${results[keys.length] ?? "NULL"} END`;
    },
  }),
  to_binary: toBinary(true, "The bytes of a string in the format 'hex', 'base64' or 'utf-8'."),
  try_to_binary: toBinary(false, "Like `to_binary`, but null for malformed input."),
  is_valid_utf8: utf8Check(BOOLEAN, "Whether the bytes are valid UTF-8.", (isValid) => isValid),
  make_valid_utf8: utf8Check(STRING, "The text, with U+FFFD for bytes that are not valid UTF-8.", (_, text) => text),
  try_validate_utf8: utf8Check(STRING, "The text if it is valid UTF-8, else null.", (isValid, text) =>
    ifElse(isValid, text),
  ),
  validate_utf8: utf8Check(STRING, "The text. Fails unless it is valid UTF-8.", (isValid, text) =>
    ifElse(isValid, text, raise("INVALID_UTF8_STRING", "Invalid UTF8 byte sequence found in string: {}.", text)),
  ),
  levenshtein: scalar({
    doc: "The edit distance between two strings, or -1 if it is above the threshold.",
    params: { left: STRING, right: STRING, threshold: optional(INTEGER) },
    returns: INTEGER,
    sql: ({ left, right, threshold }) => {
      const isAscii = `strlen(${left}) + strlen(${right}) = length(${left}) + length(${right})`;
      const distance = ifElse(isAscii, `levenshtein(${left}, ${right})`, routine("editDistance", left, right));
      return threshold === undefined
        ? distance
        : unlessNull([threshold], ifElse(`${distance} > ${threshold}`, "-1", distance));
    },
  }),
  soundex: scalar({
    doc: "The Soundex code of a name.",
    params: { col: STRING },
    returns: STRING,
    sql: ({ col }) => routine("soundex", col),
  }),
  mask: scalar({
    doc: "Hides capitals, small letters, digits and other characters behind one character each. A null keeps that kind.",
    params: {
      col: STRING,
      upperChar: defaulted(constant(STRING), "X"),
      lowerChar: defaulted(constant(STRING), "x"),
      digitChar: defaulted(constant(STRING), "n"),
      otherChar: defaulted(constant(STRING), null),
    },
    returns: STRING,
    nulls: "maybe",
    sql: ({ col, upperChar, lowerChar, digitChar, otherChar }) =>
      routine("mask", col, `[${upperChar}, ${lowerChar}, ${digitChar}, ${otherChar}]`),
  }),
  quote: scalar({
    doc: "The text in single quotes, with a backslash before each one inside.",
    params: { col: STRING },
    returns: STRING,
    sql: ({ col }) => String.raw`'''' || replace(${col}, '''', '\''') || ''''`,
  }),
  luhn_check: scalar({
    doc: "Whether digits pass the Luhn check, as card numbers do.",
    params: { col: STRING },
    returns: BOOLEAN,
    sql: ({ col }) => routine("luhnCheck", col),
  }),
  sentences: scalar({
    doc: "Splits text into sentences, each an array of its words.",
    params: { col: STRING, language: defaulted(STRING, ""), country: defaulted(STRING, "") },
    returns: arrayOf(arrayOf(STRING, false), false),
    nulls: "maybe",
    sql: ({ col }) => `list_transform(${routine("sentences", col)}, lambda item: ${routine("words", "item")})`,
  }),
  parse_url: urlPart(
    true,
    "A part of a URL: HOST, PATH, QUERY, REF, PROTOCOL, FILE, AUTHORITY or USERINFO. With a key, that query parameter.",
  ),
  try_parse_url: urlPart(false, "Like `parse_url`, but null for an invalid URL."),
  url_encode: scalar({
    doc: "Encodes text as a form does, with + for a space.",
    params: { col: STRING },
    returns: STRING,
    sql: ({ col }) => routine("urlEncode", col),
  }),
  url_decode: urlDecoder(true, "Decodes text that was encoded as a form does."),
  try_url_decode: urlDecoder(false, "Like `url_decode`, but null for malformed input."),
};
