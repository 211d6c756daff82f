// Simplifies AND, OR, NOT and null checks, in three-valued logic. Each call's operands are already simplified.
import { conjunction, conjunctsOf, FALSE, literal, predicate, TRUE } from "../tree/builders.ts";
import { canonicalExpression } from "../tree/canonical.ts";
import type { Call, Expression } from "../tree/expression.ts";
import { BOOLEAN } from "../types/data-type.ts";
import { isDeterministic } from "./functions.ts";

const OPPOSITES = new Map([
  ["<", ">="],
  ["<=", ">"],
  [">", "<="],
  [">=", "<"],
  ["isnull", "isnotnull"],
  ["isnotnull", "isnull"],
]);

export function simplifyBoolean(node: Call): Expression {
  const [first, second] = node.args;
  if (first === undefined) return node;
  switch (node.name) {
    case "and":
      return withoutConstants(node, FALSE);
    case "or": {
      const simple = withoutConstants(node, TRUE);
      return simple === node && second !== undefined ? factorOut(node, first, second) : simple;
    }
    case "not":
      return negation(first) ?? node;
    case "isnull":
    case "isnotnull":
      if (first.nullable && first.kind !== "literal") return node;
      return literal(first.nullable === (node.name === "isnull"), BOOLEAN);
    case "equal_null":
      return { ...node, name: "<=>" };
    case "between":
      if ((first.kind === "cast" ? first.child : first).kind !== "attribute") return node;
      return predicate("and", predicate(">=", first, second!), predicate("<=", first, node.args[2]!));
    case "in":
      return node.args.length === 2 && first.type.kind !== "struct" ? { ...node, name: "=" } : node;
    default:
      return node;
  }
}

/** `decisive` is the operand that settles the result alone. */
function withoutConstants(node: Call, decisive: typeof TRUE): Expression {
  const is = (operand: Expression, value: unknown): boolean => operand.kind === "literal" && operand.value === value;
  if (node.args.some((operand) => is(operand, decisive.value))) return decisive;
  const open = node.args.filter((operand) => !is(operand, !decisive.value));
  return open.length > 1 ? node : (open[0] ?? node.args[0]!);
}

function negation(operand: Expression): Expression | undefined {
  if (operand.kind === "literal") return operand.value === null ? operand : literal(!operand.value, BOOLEAN);
  if (operand.kind !== "call") return undefined;
  if (operand.name === "not") return operand.args[0];
  if (operand.name === "and" || operand.name === "or") {
    const negated = operand.args.map((each) => negation(each) ?? predicate("not", each));
    return predicate(operand.name === "and" ? "or" : "and", ...negated);
  }
  const opposite = OPPOSITES.get(operand.name);
  return opposite === undefined ? undefined : { ...operand, name: opposite };
}

/** `(a AND b) OR (a AND c)` is `a AND (b OR c)`, where `a` can become a join key. */
function factorOut(node: Call, left: Expression, right: Expression): Expression {
  const isAnd = (operand: Expression): boolean => operand.kind === "call" && operand.name === "and";
  if (!(isAnd(left) || isAnd(right)) || !isDeterministic(node)) return node;
  const byMeaning = (operand: Expression): Map<string, Expression> =>
    new Map(conjunctsOf(operand).map((each) => [canonicalExpression(each), each]));
  const [inLeft, inRight] = [byMeaning(left), byMeaning(right)];
  const common = [...inLeft].filter(([key]) => inRight.has(key));
  if (common.length === 0) return node;
  for (const [key] of common) {
    inLeft.delete(key);
    inRight.delete(key);
  }
  const [leftRest, rightRest] = [conjunction([...inLeft.values()]), conjunction([...inRight.values()])];
  const either = leftRest && rightRest ? [predicate("or", leftRest, rightRest)] : [];
  return conjunction([...common.map(([, factor]) => factor), ...either])!;
}
