// JavaScript values as Spark's literals.
import { SparkError } from "../errors.ts";
import { literal } from "../sql/tree/builders.ts";
import { fn } from "../sql/tree/parsed-builders.ts";
import type { ParsedExpression } from "../sql/tree/parsed-expression.ts";
import {
  BINARY,
  BOOLEAN,
  DOUBLE,
  INTEGER,
  LONG,
  MAX_PRECISION,
  NULL,
  STRING,
  TIMESTAMP,
  decimal,
} from "../sql/types/data-type.ts";

/** A whole number is an INT, or a BIGINT if it needs to be. Any other is a DOUBLE, and a Date is a TIMESTAMP. */
export function literalOf(value: unknown, ofItem: (item: unknown) => ParsedExpression): ParsedExpression {
  if (value === null) return literal(null, NULL);
  if (typeof value === "boolean") return literal(value, BOOLEAN);
  if (typeof value === "string") return literal(value, STRING);
  if (typeof value === "number") return numberLiteral(value);
  if (typeof value === "bigint") return bigintLiteral(value);
  if (value instanceof Uint8Array) return literal(Uint8Array.from(value), BINARY);
  if (value instanceof Date && !Number.isNaN(value.getTime()))
    return literal(BigInt(value.getTime()) * 1000n, TIMESTAMP);
  if (Array.isArray(value)) return fn("array", ...value.map((item) => ofItem(item)));
  if (value instanceof Map) return fn("map", ...[...value].flat().map((item) => ofItem(item)));
  throw unsupportedLiteral(describe(value));
}

function numberLiteral(value: number): ParsedExpression {
  if (Object.is(value, value | 0)) return literal(value, INTEGER);
  return Number.isSafeInteger(value) && value !== 0 ? literal(BigInt(value), LONG) : literal(value, DOUBLE);
}

function bigintLiteral(value: bigint): ParsedExpression {
  if (BigInt.asIntN(64, value) === value) return literal(value, LONG);
  const digits = String(value).replace("-", "").length;
  if (digits > MAX_PRECISION) throw unsupportedLiteral(`an integer of ${digits} digits`);
  return literal(value, decimal(digits, 0));
}

function describe(value: unknown): string {
  if (value === undefined) return "undefined (for SQL's NULL, use null)";
  if (value instanceof Promise) return "a Promise (is an await missing?)";
  return value instanceof Date ? "an invalid Date" : `this ${typeof value}`;
}

function unsupportedLiteral(what: string): SparkError {
  return new SparkError("UNSUPPORTED_FEATURE.LITERAL_TYPE", `A column cannot be made from ${what}.`, {
    name: "SparkRuntimeException",
  });
}
