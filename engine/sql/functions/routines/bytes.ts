import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { crc32 } from "node:zlib";
import { SparkError } from "../../../errors.ts";
import { giving } from "./routine.ts";

interface Charset {
  /** Matches a character that it does not have. */
  readonly lacks?: RegExp;
  encode(text: string): Buffer;
  decode(bytes: Buffer): string;
}

const strictly =
  (label: string) =>
  (bytes: Buffer): string =>
    new TextDecoder(label, { fatal: true, ignoreBOM: true }).decode(bytes);
const UTF_16BE: Charset = { encode: (text) => Buffer.from(text, "utf16le").swap16(), decode: strictly("utf-16be") };
const UTF_16LE: Charset = { encode: (text) => Buffer.from(text, "utf16le"), decode: strictly("utf-16le") };
const LATIN_1: Charset = { encode: (text) => Buffer.from(text, "latin1"), decode: (bytes) => bytes.toString("latin1") };

const CHARSETS: Readonly<Record<string, Charset>> = {
  "US-ASCII": { ...LATIN_1, lacks: /\P{ASCII}/u },
  "ISO-8859-1": { ...LATIN_1, lacks: /[\u{100}-\u{10ffff}]/u },
  "UTF-8": { encode: (text) => Buffer.from(text), decode: strictly("utf-8") },
  "UTF-16BE": UTF_16BE,
  "UTF-16LE": UTF_16LE,
  "UTF-16": {
    encode: (text) => UTF_16BE.encode(text === "" ? "" : `\ufeff${text}`),
    decode: (bytes) =>
      (bytes[0] === 0xff && bytes[1] === 0xfe ? UTF_16LE : UTF_16BE).decode(bytes).replace(/^\ufeff/, ""),
  },
  "UTF-32": {
    encode: (text) => Buffer.from(Uint32Array.from(text, (character) => character.codePointAt(0) ?? 0).buffer).swap32(),
    decode: (bytes) =>
      Array.from({ length: Math.ceil(bytes.length / 4) }, (_, at) =>
        String.fromCodePoint(bytes.readUInt32BE(at * 4)),
      ).join(""),
  },
};

function charsetNamed(name: string): Charset {
  const charset = CHARSETS[name.toUpperCase()];
  if (charset !== undefined) return charset;
  throw new SparkError(
    "INVALID_PARAMETER_VALUE.CHARSET",
    `Expected one of ${Object.keys(CHARSETS).join(", ")}, but got ${name}.`,
  );
}

function malformed(charset: string): SparkError {
  return new SparkError("MALFORMED_CHARACTER_CODING", `A value is not valid in ${charset}.`);
}

function encode(text: string, name: string): Buffer {
  const charset = charsetNamed(name);
  if (charset.lacks?.test(text) === true) throw malformed(name);
  return charset.encode(text);
}

function decode(bytes: Buffer, name: string): string {
  const charset = charsetNamed(name);
  try {
    const text = charset.decode(bytes);
    if (charset.lacks?.test(text) !== true) return text;
  } catch {
    // It is reported below, with Spark's class.
  }
  throw malformed(name);
}

function unbase64(text: string): Buffer {
  const digits = text.replaceAll(/[^A-Za-z\d+/=]/g, "");
  if (digits.replace(/=+$/, "").length % 4 === 1)
    throw new SparkError("CONVERSION_INVALID_INPUT", `'${text}' is not valid Base64.`);
  return Buffer.from(digits, "base64");
}

function toBinary(text: string, format: string, strict: boolean): Buffer | null {
  const name = format.toLowerCase();
  if (name === "utf-8" || name === "utf8") return Buffer.from(text);
  if (name === "hex" && /^[\da-f]*$/i.test(text)) return Buffer.from(text.length % 2 === 0 ? text : `0${text}`, "hex");
  const isBase64 = /^(?:[a-z\d+/]{4})*(?:[a-z\d+/]{2}(?:==)?|[a-z\d+/]{3}=?)?$/i.test(text.replaceAll(/\s/g, ""));
  if (name === "base64" && isBase64) return unbase64(text);
  if (!strict) return null;
  if (name === "hex" || name === "base64")
    throw new SparkError("CONVERSION_INVALID_INPUT", `'${text}' is not valid ${name}.`);
  throw new SparkError(
    "DATATYPE_MISMATCH.INVALID_ARG_VALUE",
    `The format must be 'hex', 'utf-8' or 'base64', but is '${format}'.`,
  );
}

export const BYTE_ROUTINES = {
  sha2: giving("text", (bytes: Buffer, bits: number) =>
    [224, 384, 512].includes(bits) ? createHash(`sha${bits}`).update(bytes).digest("hex") : null,
  ),
  crc32: giving("long", (bytes: Buffer) => crc32(bytes)),
  base64: giving("text", (bytes: Buffer) => bytes.toString("base64").replaceAll(/.{76}(?=.)/g, "$&\r\n")),
  unbase64: giving("bytes", unbase64),
  encode: giving("bytes", encode),
  decode: giving("text", decode),
  toBinary: giving("bytes", toBinary),
  isUtf8: giving("boolean", (bytes: Buffer) => isUtf8(bytes)),
  bytesAsText: giving("text", (bytes: Buffer) => bytes.toString("latin1")),
};
