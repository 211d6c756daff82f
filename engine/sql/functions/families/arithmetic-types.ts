// What the operands of + - * / % are cast to, and what they give.
import type { DecimalOperator } from "../../codegen/decimal.ts";
import type { Expression } from "../../tree/expression.ts";
import { widerType } from "../../types/coercion.ts";
import {
  DATE,
  DAY_TIME_INTERVAL,
  DOUBLE,
  type DataType,
  type DecimalType,
  INTEGER,
  LONG,
  TIMESTAMP,
  YEAR_MONTH_INTERVAL,
  dayTimeInterval,
  isAnsiInterval,
  isDatetime,
  isIntegral,
  isNumeric,
  sqlTypeName,
} from "../../types/data-type.ts";
import { adjustedDecimal, decimalFor, integerDigits } from "../../types/decimal.ts";
import type { Site } from "../definition.ts";
import { unexpectedType } from "../helpers.ts";
import { operandTypes } from "./operands.ts";

export type Operator = DecimalOperator;

export interface Typing {
  readonly left: DataType;
  readonly right: DataType;
  readonly result: DataType;
}

export function isInterval(type: DataType): boolean {
  return isAnsiInterval(type) || type.kind === "calendarInterval";
}

export function typeArithmetic(operator: Operator, leftArg: Expression, rightArg: Expression, site: Site): Typing {
  const [left = leftArg.type, right = rightArg.type] = operandTypes([leftArg, rightArg]);
  const temporal = [left, right].some((type) => isDatetime(type) || isInterval(type));
  const typing = temporal ? typeTemporal(operator, left, right, site) : typeNumeric(operator, left, right);
  if (typing !== undefined) return typing;
  const problem = `The operator \`${operator}\` cannot take "${sqlTypeName(left)}" and "${sqlTypeName(right)}".`;
  if (operator !== "div" && isInterval(left) && isInterval(right))
    return site.mismatch("UNEXPECTED_INPUT_TYPE", problem);
  return site.mismatch(left.kind === right.kind ? "BINARY_OP_WRONG_TYPE" : "BINARY_OP_DIFF_TYPES", problem);
}

function typeNumeric(operator: Operator, left: DataType, right: DataType): Typing | undefined {
  const wider = widerType(left, right);
  const common = wider?.kind === "null" ? (operator === "div" ? LONG : DOUBLE) : wider;
  if (common === undefined || !isNumeric(common)) return undefined;
  if (common.kind === "decimal") {
    const [x = common, y = common] = [left, right].map((type) => (type.kind === "null" ? common : decimalFor(type)));
    return { left: x, right: y, result: operator === "div" ? LONG : decimalResult(operator, x, y) };
  }
  if (operator === "div") return isIntegral(common) ? uniform(LONG) : undefined;
  return uniform(operator === "/" ? DOUBLE : common);
}

function uniform(type: DataType): Typing {
  return { left: type, right: type, result: type };
}

function decimalResult(operator: Operator, left: DecimalType, right: DecimalType): DecimalType {
  const scale = Math.max(left.scale, right.scale);
  switch (operator) {
    case "*":
      return adjustedDecimal(left.precision + right.precision + 1, left.scale + right.scale);
    case "/": {
      const places = Math.max(6, left.scale + right.precision + 1);
      return adjustedDecimal(integerDigits(left) + right.scale + places, places);
    }
    case "%":
      return adjustedDecimal(Math.min(integerDigits(left), integerDigits(right)) + scale, scale);
    default:
      return adjustedDecimal(Math.max(integerDigits(left), integerDigits(right)) + scale + 1, scale);
  }
}

function typeTemporal(operator: Operator, left: DataType, right: DataType, site: Site): Typing | undefined {
  const flipped = (typing: Typing | undefined): Typing | undefined =>
    typing && { ...typing, left: typing.right, right: typing.left };
  switch (operator) {
    case "+":
      return typeShift(left, right, site) ?? flipped(typeShift(right, left, site));
    case "-":
      return typeDifference(left, right) ?? typeShift(left, right, site);
    case "*":
      return typeScaling(left, right, site) ?? flipped(typeScaling(right, left, site));
    case "/":
      return typeScaling(left, right, site);
    case "div":
      return isAnsiInterval(left) && left.kind === right.kind ? { left, right, result: LONG } : undefined;
    default:
      return undefined;
  }
}

/** Moves a date, timestamp or interval by an amount. */
function typeShift(base: DataType, amount: DataType, site: Site): Typing | undefined {
  if (isInterval(amount) && (base.kind === amount.kind || base.kind === "null"))
    return uniform(widerType(base, amount) ?? amount);
  if (isDatetime(base) && amount.kind === "null") return typeShift(base, DAY_TIME_INTERVAL, site);
  if (base.kind === "date" && !isInterval(amount)) {
    const isDays = amount.kind === "string" || (isIntegral(amount) && amount.kind !== "long");
    return isDays ? { left: DATE, right: INTEGER, result: DATE } : unexpectedType(amount, "an INT of days", site);
  }
  if (!isInterval(amount)) return undefined;
  if (base.kind === "string" && amount.kind !== "yearMonthInterval") return { left: base, right: amount, result: base };
  if (!isDatetime(base)) return undefined;
  const result = base.kind === "date" && amount.kind === "dayTimeInterval" && amount.end !== "day" ? TIMESTAMP : base;
  return { left: result, right: amount, result };
}

function typeDifference(left: DataType, right: DataType): Typing | undefined {
  if (isInterval(left) && right.kind === "null") return uniform(left);
  const moment = (type: DataType): boolean => isDatetime(type) || type.kind === "string" || type.kind === "null";
  const common = moment(left) && moment(right) ? widerType(left, right) : undefined;
  if (common === undefined) return undefined;
  return { left: common, right: common, result: common.kind === "date" ? dayTimeInterval("day") : DAY_TIME_INTERVAL };
}

function typeScaling(interval: DataType, factor: DataType, site: Site): Typing | undefined {
  if (!isInterval(interval)) return undefined;
  if (!isNumeric(factor) && factor.kind !== "string" && factor.kind !== "null")
    return unexpectedType(factor, "a number", site);
  if (!isAnsiInterval(interval)) return { left: interval, right: DOUBLE, result: interval };
  const result = interval.kind === "yearMonthInterval" ? YEAR_MONTH_INTERVAL : DAY_TIME_INTERVAL;
  return { left: interval, right: isNumeric(factor) ? factor : DOUBLE, result };
}
