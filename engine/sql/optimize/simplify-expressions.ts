// Folds constants and simplifies conditions throughout a plan.
import type { Expression } from "../tree/expression.ts";
import { mapChildren } from "../tree/expressions.ts";
import type { LogicalPlan } from "../tree/plan.ts";
import { mapExpressions, transformPlanUp } from "../tree/plans.ts";
import { foldConstant } from "./fold-constants.ts";
import { underMainName } from "./functions.ts";
import { simplifyBoolean } from "./simplify-booleans.ts";

export function simplifyExpressions(plan: LogicalPlan): LogicalPlan {
  return transformPlanUp(plan, (original) => {
    const node = mapExpressions(original, simplify);
    if (node.kind === "filter" && isTrue(node.condition)) return node.child;
    return node.kind === "join" && isTrue(node.condition) ? { ...node, condition: undefined } : node;
  });
}

function simplify(expression: Expression): Expression {
  if (expression.kind === "attribute") return expression;
  const node = foldConstant(underMainName(mapChildren(expression, simplify)));
  return node.kind === "call" ? simplifyBoolean(node) : node;
}

function isTrue(condition: Expression | undefined): boolean {
  return condition?.kind === "literal" && condition.value === true;
}
