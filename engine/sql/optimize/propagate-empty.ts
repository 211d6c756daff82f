// Replaces what can give no rows by an empty relation. It comes after conditions are simplified.
import type { Expression } from "../tree/expression.ts";
import { outputOf } from "../tree/output.ts";
import type { LogicalPlan } from "../tree/plan.ts";
import { transformPlanUp } from "../tree/plans.ts";
import { emptyRelation } from "./build.ts";
import { filterableSides, isInner, type JoinType, type Side } from "./join-types.ts";

export function propagateEmpty(plan: LogicalPlan): LogicalPlan {
  return transformPlanUp(plan, (node) => (givesNoRows(node) ? emptyRelation(outputOf(node)) : node));
}

/** The sides of which one being empty makes the join empty. */
export function essentialSides(type: JoinType): readonly Side[] {
  return type === "leftSemi" ? ["left", "right"] : filterableSides(type);
}

function givesNoRows(plan: LogicalPlan): boolean {
  switch (plan.kind) {
    case "filter":
      return isNeverTrue(plan.condition) || isEmpty(plan.child);
    case "join":
      return (
        essentialSides(plan.joinType).some((side) => isEmpty(plan[side])) ||
        (isInner(plan.joinType) && isNeverTrue(plan.condition))
      );
    case "aggregate":
      return plan.grouping.length > 0 && isEmpty(plan.child);
    case "union":
      return plan.children.every(isEmpty);
    default:
      return "child" in plan && isEmpty(plan.child);
  }
}

function isNeverTrue(condition: Expression | undefined): boolean {
  return condition?.kind === "literal" && condition.value !== true;
}

function isEmpty(plan: LogicalPlan): boolean {
  return plan.kind === "localRelation" && plan.rows.length === 0;
}
