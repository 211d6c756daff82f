import { FALSE, literal, TRUE } from "../tree/builders.ts";
import type { Literal } from "../tree/expression.ts";
import type { ParsedExpression } from "../tree/parsed-expression.ts";
import * as types from "../types/data-type.ts";
import { checkedDecimal } from "./data-types.ts";
import { atInterval, intervalLiteral } from "./intervals.ts";
import { parseError, type Token } from "./lexer.ts";
import type { Parser } from "./parser.ts";

const DATETIME_TYPES: Readonly<Record<string, types.DataType>> = {
  DATE: types.DATE,
  TIMESTAMP: types.TIMESTAMP,
  TIMESTAMP_LTZ: types.TIMESTAMP,
  TIMESTAMP_NTZ: types.TIMESTAMP_NTZ,
};

const SUFFIXED_INTEGERS: Readonly<Record<string, readonly [types.DataType, number]>> = {
  Y: [types.BYTE, 8],
  S: [types.SHORT, 16],
  L: [types.LONG, 64],
};

export function atNumber(parser: Parser): boolean {
  return parser.peek(parser.at("-") ? 1 : 0).kind === "number";
}

/** Reads a constant or parameter, if one comes next. */
export function constant(parser: Parser): ParsedExpression | undefined {
  const first = parser.peek();
  const found = constantValue(parser, first);
  return found && { ...found, position: parser.from(first) };
}

function constantValue(parser: Parser, first: Token): ParsedExpression | undefined {
  if (atNumber(parser)) return numberLiteral(parser);
  if (atInterval(parser)) return intervalLiteral(parser);
  if (parser.accept("NULL")) return literal(null, types.NULL);
  if (parser.accept("TRUE")) return TRUE;
  if (parser.accept("FALSE")) return FALSE;
  if (first.kind === "string") {
    let text = "";
    while (parser.peek().kind === "string") text += parser.next().value;
    return literal(text, types.STRING);
  }
  return first.kind === "word" && parser.peek(1).kind === "string" ? typedLiteral(parser, first) : parser.parameter();
}

function typedLiteral(parser: Parser, first: Token): ParsedExpression | undefined {
  if (first.key === "TIME") throw parser.unsupported("the TIME type");
  const type = DATETIME_TYPES[first.key];
  if (type === undefined && first.key !== "X") return undefined;
  parser.next();
  const text = parser.string();
  if (type !== undefined) return { kind: "datetime", type, text };
  if (!/^[\da-f]*$/i.test(text)) {
    const message = `The value of the typed literal "X" is invalid: '${text}'.`;
    throw parseError("INVALID_TYPED_LITERAL", message, parser.from(first));
  }
  return literal(Uint8Array.from(Buffer.from(text.length % 2 === 0 ? text : `0${text}`, "hex")), types.BINARY);
}

function numberLiteral(parser: Parser): Literal {
  const first = parser.peek();
  const written = (parser.accept("-") ? "-" : "") + parser.next().key;
  const suffix = /(?:BD|[LSYDF])$/.exec(written)?.[0] ?? "";
  const digits = written.slice(0, written.length - suffix.length);
  const outOfRange = (type: types.DataType): Error => {
    const message = `Numeric literal ${digits} is outside the valid range for ${types.typeName(type)}.`;
    return parseError("INVALID_NUMERIC_LITERAL_RANGE", message, parser.from(first));
  };
  if (suffix === "F" || suffix === "D" || (suffix === "" && digits.includes("E"))) {
    const [type, value] = suffix === "F" ? [types.FLOAT, Math.fround(Number(digits))] : [types.DOUBLE, Number(digits)];
    if (!Number.isFinite(value)) throw outOfRange(type);
    return literal(value, type);
  }
  if (suffix === "BD" || /[.E]/.test(digits)) return decimalLiteral(digits, parser, first);
  const value = BigInt(digits);
  const fits = (bits: number): boolean => BigInt.asIntN(bits, value) === value;
  if (suffix === "" && !fits(64)) return decimalLiteral(digits, parser, first);
  const [type, bits] = SUFFIXED_INTEGERS[suffix] ?? (fits(32) ? [types.INTEGER, 32] : [types.LONG, 64]);
  if (!fits(bits)) throw outOfRange(type);
  return literal(bits === 64 ? value : Number(value), type);
}

function decimalLiteral(digits: string, parser: Parser, first: Token): Literal {
  const [mantissa = "", exponent = "0"] = digits.split("E");
  const [whole = "", fraction = ""] = mantissa.split(".");
  const scale = Math.max(0, fraction.length - Number(exponent));
  const zeros = Math.max(0, Number(exponent) - fraction.length);
  const significant = Math.max(1, (whole + fraction).replace(/^-?0*/, "").length);
  const type = checkedDecimal(Math.max(significant + zeros, scale), scale, parser, first);
  return literal(BigInt(whole + fraction) * 10n ** BigInt(zeros), type);
}
