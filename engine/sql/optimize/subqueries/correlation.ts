// Finds and moves a subquery's references to the query around it.
import { outerColumnsOf } from "../../analyze/subqueries.ts";
import { conjunction, conjunctsOf } from "../../tree/builders.ts";
import type { Expression } from "../../tree/expression.ts";
import { containsKind, distinctById, referencesOf, replaceNodes } from "../../tree/expressions.ts";
import { outputOf } from "../../tree/output.ts";
import type { LogicalPlan } from "../../tree/plan.ts";
import { filter, partition, project } from "../build.ts";
import { isDeterministic } from "../functions.ts";
import { filterableSides, isInner } from "../join-types.ts";

export function isCorrelated(plan: LogicalPlan): boolean {
  return outerColumnsOf(plan).length > 0;
}

/** Makes outer references ordinary ones: to their stand-ins, if given, or else to the outer columns themselves. */
export function resolveOuter(expression: Expression, standIns?: ReadonlyMap<number, Expression>): Expression {
  return replaceNodes(expression, (node) =>
    node.kind === "outer" ? (standIns?.get(node.attribute.id) ?? node.attribute) : undefined,
  );
}

/** A plan and conditions on its rows. The plan may have more columns than it had, after the original ones. */
export interface Pulled {
  readonly plan: LogicalPlan;
  readonly conditions: readonly Expression[];
}

/** Takes out the correlated conditions that could as well be applied to the plan's result. */
export function pullUpConditions(plan: LogicalPlan): Pulled {
  switch (plan.kind) {
    case "filter": {
      const below = pullUpConditions(plan.child);
      const [pulled, kept] = partition(conjunctsOf(plan.condition), canPull);
      return { plan: filter(below.plan, kept), conditions: [...below.conditions, ...pulled] };
    }
    case "project": {
      const { plan: child, conditions } = pullUpConditions(plan.child);
      return { plan: project(child, distinctById([...plan.list, ...referencesOf(conditions)])), conditions };
    }
    case "join": {
      const pulledFrom = (side: "left" | "right"): Pulled =>
        filterableSides(plan.joinType).includes(side)
          ? pullUpConditions(plan[side])
          : { plan: plan[side], conditions: [] };
      const [left, right] = [pulledFrom("left"), pulledFrom("right")];
      const [pulled, kept] = partition(conjunctsOf(plan.condition), (each) => isInner(plan.joinType) && canPull(each));
      const joined = { ...plan, left: left.plan, right: right.plan, condition: conjunction(kept) };
      return {
        plan: project(joined, distinctById([...outputOf(plan), ...outputOf(joined)])),
        conditions: [...left.conditions, ...right.conditions, ...pulled],
      };
    }
    default:
      return { plan, conditions: [] };
  }
}

function canPull(condition: Expression): boolean {
  return containsKind(condition, "outer") && isDeterministic(condition);
}
