// Folds the constants that change a plan or its reading. DuckDB folds the rest, once for each statement.
import { constantValue } from "../functions/constants.ts";
import { literal } from "../tree/builders.ts";
import type { Call, Expression, Literal } from "../tree/expression.ts";
import { BOOLEAN, isIntegral, isNested, sameType } from "../types/data-type.ts";
import { parseValue } from "../types/parse-value.ts";
import type { Value } from "../types/value.ts";

type Whole = number | bigint;

const COMPARISONS = new Map<string, (left: Whole, right: Whole) => boolean>([
  ["=", (left, right) => left === right],
  ["<", (left, right) => left < right],
  ["<=", (left, right) => left <= right],
  [">", (left, right) => left > right],
  [">=", (left, right) => left >= right],
]);

/** The node's operands are already folded. */
export function foldConstant(node: Expression): Expression {
  if (node.kind === "cast") {
    if (!isNested(node.type) && sameType(node.child.type, node.type)) return node.child;
    if (node.child.kind !== "literal") return node;
    const { value } = node.child;
    // A date is read the same in every time zone.
    const isDateText = typeof value === "string" && node.type.kind === "date";
    return folded(node, isDateText ? parseValue(value, node.type, "UTC") : constantValue(node));
  }
  if (node.kind !== "call" || node.args.length === 0) return node;
  if (node.name === "if" && node.args[0]?.kind === "literal") return node.args[node.args[0].value ? 1 : 2]!;
  if (node.name === "coalesce" && node.args[0]?.nullable === false) return node.args[0];
  if (node.name === "+" && isIntegral(node.type) && isZero(node.args[1])) return node.args[0]!;
  if (!node.args.every((arg) => arg.kind === "literal")) return node;
  return compared(node, node.args) ?? (isNested(node.type) ? node : folded(node, constantValue(node)));
}

function isZero(operand: Expression | undefined): boolean {
  return operand?.kind === "literal" && (operand.value === 0 || operand.value === 0n);
}

function folded(node: Expression, value: Value | undefined): Expression {
  return value === undefined ? node : literal(value, node.type);
}

function compared({ name }: Call, [left, right]: readonly Literal[]): Literal | undefined {
  const compare = COMPARISONS.get(name);
  if (compare === undefined || left === undefined || right === undefined) return undefined;
  if (left.value === null || right.value === null) return literal(null, BOOLEAN);
  if (left.type.kind === "string" && name === "=") return literal(left.value === right.value, BOOLEAN);
  if (!isIntegral(left.type) || left.type.kind !== right.type.kind) return undefined;
  return literal(compare(left.value as Whole, right.value as Whole), BOOLEAN);
}
