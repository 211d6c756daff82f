// Reads the arguments that decide a call's type or its SQL, such as the scale of `round`.
import type { Expression } from "../tree/expression.ts";
import { type DataType, isFloating, isIntegral } from "../types/data-type.ts";
import { decimalText, integerDigits, rescale } from "../types/decimal.ts";
import type { Value } from "../types/value.ts";

/** Whether it reads no column. */
export function isConstant(expression: Expression): boolean {
  switch (expression.kind) {
    case "literal":
      return true;
    case "cast":
    case "field":
      return isConstant(expression.child);
    case "call":
      return expression.args.every(isConstant);
    default:
      return false;
  }
}

/** The value of a literal or of a simple expression of literals. Anything else is `undefined`. */
export function constantValue(expression: Expression | undefined): Value | undefined {
  if (expression?.kind === "literal") return expression.value;
  if (expression?.kind === "cast")
    return convert(constantValue(expression.child), expression.child.type, expression.type);
  if (expression?.kind !== "call") return undefined;
  const values = expression.args.map(constantValue);
  if (!values.every((value) => value !== undefined)) return undefined;
  if (expression.name === "array") return values;
  if (expression.name === "map")
    return values.flatMap((key, at) => (at % 2 === 0 ? [[key, values[at + 1] ?? null]] : []));
  if (expression.name === "concat" && values.every((value) => typeof value === "string")) return values.join("");
  const [left, right = 0] = values;
  if (expression.type.kind !== "integer" || typeof left !== "number" || typeof right !== "number") return undefined;
  const result = { "+": left + right, "-": left - right, "*": left * right, negative: 0 - left }[expression.name];
  return result === undefined || result !== (result | 0) ? undefined : result;
}

export function constantString(expression: Expression | undefined): string | undefined {
  const value = constantValue(expression);
  return typeof value === "string" ? value : undefined;
}

export function constantNumber(expression: Expression | undefined): number | undefined {
  const value = constantValue(expression);
  if (typeof value === "number") return value;
  if (typeof value !== "bigint") return undefined;
  return Number(expression?.type.kind === "decimal" ? decimalText(value, expression.type.scale) : value);
}

function convert(value: Value | undefined, from: DataType, to: DataType): Value | undefined {
  if (value === undefined || value === null) return value;
  if (from.kind === "array" && to.kind === "array") {
    const items = (value as readonly Value[]).map((item) => convert(item, from.element, to.element));
    return items.every((item) => item !== undefined) ? items : undefined;
  }
  if (
    from.kind === "decimal" &&
    to.kind === "decimal" &&
    to.scale >= from.scale &&
    integerDigits(to) >= integerDigits(from)
  ) {
    return rescale(value as bigint, to.scale - from.scale);
  }
  const whole = isIntegral(from) || (typeof value === "string" && /^(0|-?[1-9]\d{0,8})$/.test(value));
  if (whole) return convertInteger(BigInt(value as number | bigint | string), to);
  if (to.kind !== "double") return undefined;
  if (from.kind === "decimal") return Number(decimalText(value as bigint, from.scale));
  return isFloating(from) ? value : undefined;
}

function convertInteger(value: bigint, to: DataType): Value | undefined {
  switch (to.kind) {
    case "integer":
      return BigInt.asIntN(32, value) === value ? Number(value) : undefined;
    case "long":
      return value;
    case "double":
      return Number(value);
    case "string":
      return String(value);
    case "decimal":
      return String(value).length <= to.precision - to.scale ? value * 10n ** BigInt(to.scale) : undefined;
    default:
      return undefined;
  }
}
