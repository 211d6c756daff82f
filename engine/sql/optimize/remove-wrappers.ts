// Drops table aliases and views, and moves each join hint onto the join that it is for. It comes first.
import { patch } from "../tree/expressions.ts";
import type { JoinStrategy, LogicalPlan } from "../tree/plan.ts";
import { mapChildPlans } from "../tree/plans.ts";

export function removeWrappers(plan: LogicalPlan): LogicalPlan {
  switch (plan.kind) {
    case "subqueryAlias":
    case "view":
    case "hint":
      return removeWrappers(plan.child);
    case "join": {
      const hinted = patch(plan, {
        leftHint: plan.leftHint ?? hintOf(plan.left),
        rightHint: plan.rightHint ?? hintOf(plan.right),
      });
      return mapChildPlans(hinted, removeWrappers);
    }
    default:
      return mapChildPlans(plan, removeWrappers);
  }
}

function hintOf(plan: LogicalPlan): JoinStrategy | undefined {
  if (plan.kind === "hint") return plan.strategy;
  return "child" in plan ? hintOf(plan.child) : undefined;
}
