// A limit, a frame bound and the arguments of `range` shape the plan, so they are computed before anything runs.
import { constantNumber } from "../functions/constants.ts";
import type { Expression } from "../tree/expression.ts";
import { isFloating, isIntegral } from "../types/data-type.ts";

const OPERATIONS: Readonly<Record<string, (left: number, right: number) => number>> = {
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  "/": (left, right) => left / right,
  div: (left, right) => Math.trunc(left / right),
  pow: (left, right) => left ** right,
  power: (left, right) => left ** right,
  negative: (value) => -value,
  "unary-": (value) => -value,
};

/** The value of simple arithmetic on constants, where a JavaScript number holds it exactly. */
export function computeNumber(expression: Expression): number | undefined {
  const value = constantNumber(expression) ?? compute(expression);
  const limit = expression.type.kind === "integer" ? 2 ** 31 - 1 : Number.MAX_SAFE_INTEGER;
  return value !== undefined && Math.abs(value) <= limit ? value : undefined;
}

function compute(expression: Expression): number | undefined {
  // Decimal arithmetic rounds in its own way.
  if (!isIntegral(expression.type) && !isFloating(expression.type)) return undefined;
  if (expression.kind === "cast") {
    const value = computeNumber(expression.child);
    return value !== undefined && isIntegral(expression.type) ? Math.trunc(value) : value;
  }
  if (expression.kind !== "call") return undefined;
  const args = expression.args.map(computeNumber);
  const [left = 0, right = 0] = args;
  return args.includes(undefined) ? undefined : OPERATIONS[expression.name]?.(left, right);
}
