import type { Expression } from "../tree/expression.ts";
import type { Positioned } from "../tree/parsed-expression.ts";
import type { Having, Where } from "../tree/parsed-plan.ts";
import type { LogicalPlan } from "../tree/plan.ts";
import { checkNoGroupingCall } from "./checks.ts";
import { analysisError, quoteExpression, quoteType } from "./errors.ts";
import { hasWindow } from "./extract-windows.ts";
import { hasAggregate } from "./groups.ts";
import { hideAdded } from "./provide.ts";
import { reachFor, reachingScope } from "./reach.ts";
import { analyzeChild, type Context, resolve } from "./scope.ts";

export function analyzeWhere(node: Where | Having, context: Context): LogicalPlan {
  const child = analyzeChild(node.child, context);
  return filterOver(child, resolve(node.condition, reachingScope(child, context)), node.condition);
}

export function filterOver(child: LogicalPlan, written: Expression, at: Positioned): LogicalPlan {
  if (hasWindow(written)) {
    throw analysisError(null, "A window function cannot stand in WHERE or HAVING. Select it first, then filter.", at);
  }
  if (written.type.kind !== "boolean") {
    const message = `The filter ${quoteExpression(written)} is ${quoteType(written.type)}, not a condition.`;
    throw analysisError("DATATYPE_MISMATCH.FILTER_NOT_BOOLEAN", message, at);
  }
  const { input, expressions } = reachFor(child, [written], at);
  const [condition = written] = expressions;
  checkNoGroupingCall(condition);
  if (hasAggregate([condition])) {
    const message = `The WHERE condition ${quoteExpression(condition)} has an aggregate function. Use HAVING.`;
    throw analysisError("INVALID_WHERE_CONDITION", message, at);
  }
  return hideAdded({ kind: "filter", condition, child: input }, child, input);
}
