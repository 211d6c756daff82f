import { SparkError } from "../../../errors.ts";
import { type DataType, sqlTypeName } from "../../types/data-type.ts";
import { decimalText, divideHalfUp, parseDecimal, rescale } from "../../types/decimal.ts";
import { parseValue } from "../../types/parse-value.ts";
import { renderValue } from "../../types/render.ts";
import { toInstant, toWallClock } from "../../types/time-zone.ts";
import type { Value } from "../../types/value.ts";
import { giving, typeFrom } from "./routine.ts";

export const OUT_OF_RANGE = "NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION";

function parse(text: string, typeJson: string, timeZone: string, strict: boolean): Value | undefined {
  const type = typeFrom(typeJson);
  const value = parseValue(text, type, timeZone);
  if (value === undefined && strict) throw invalidInput(text, type);
  return type.kind === "decimal" && typeof value === "bigint" ? decimalText(value, type.scale) : value;
}

function invalidInput(text: string, type: DataType): SparkError {
  const name = sqlTypeName(type);
  if (type.kind === "decimal" && parseDecimal(text.trim()) !== undefined) {
    return new SparkError(OUT_OF_RANGE, `${text} cannot be represented as ${name}.`);
  }
  if (type.kind === "yearMonthInterval" || type.kind === "dayTimeInterval") {
    const errorClass = `INVALID_INTERVAL_FORMAT.UNMATCHED_FORMAT_STRING${type.kind === "dayTimeInterval" ? "_WITH_NOTICE" : ""}`;
    return new SparkError(errorClass, `'${text}' is not an ${name}.`);
  }
  return new SparkError(
    "CAST_INVALID_INPUT",
    `The value '${text}' of the type "STRING" cannot be cast to "${name}" because it is malformed. Use \`try_cast\` to get NULL instead.`,
  );
}

/** Exact arithmetic, for operands whose product or quotient passes through more than 38 digits. */
function decimalArithmetic(
  operator: string,
  left: bigint,
  leftScale: number,
  right: bigint,
  rightScale: number,
  scale: number,
): string {
  const common = Math.max(leftScale, rightScale);
  const [x, y] = [rescale(left, common - leftScale), rescale(right, common - rightScale)];
  switch (operator) {
    case "*":
      return decimalText(rescale(left * right, scale - leftScale - rightScale), scale);
    case "/":
      return decimalText(divideHalfUp(rescale(x, scale), y), scale);
    case "div":
      return String(x / y);
    case "%":
      return decimalText(rescale(x % y, scale - common), scale);
    default:
      return decimalText(rescale(operator === "+" ? x + y : x - y, scale - common), scale);
  }
}

export const CAST_ROUTINES = {
  parseBoolean: giving("boolean", parse),
  parseLong: giving("long", parse),
  parseDouble: giving("double", parse),
  parseDecimal: giving("text", parse),
  render: giving("text", (value: Value, type: string, timeZone: string, style: "cast" | "show") =>
    renderValue(value, typeFrom(type), { timeZone, style }),
  ),
  toWallClock: giving("long", toWallClock),
  toInstant: giving("long", toInstant),
  decimalArithmetic: giving("text", decimalArithmetic),
};
