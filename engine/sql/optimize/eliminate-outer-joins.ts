// An outer join need not pad a side with nulls if a filter above it drops those rows. Filter pushdown applies this.
import type { Expression } from "../tree/expression.ts";
import { idsOf, patch } from "../tree/expressions.ts";
import { outputOf } from "../tree/output.ts";
import type { Join, LogicalPlan } from "../tree/plan.ts";
import { notNullColumns } from "./properties.ts";

export function narrowOuterJoin(plan: Join, conditions: readonly Expression[]): Join {
  const { joinType } = plan;
  if (joinType !== "leftOuter" && joinType !== "rightOuter" && joinType !== "fullOuter") return plan;
  const notNull = idsOf(conditions.flatMap(notNullColumns));
  const mayBePadded = (side: LogicalPlan): boolean => !outputOf(side).some(({ id }) => notNull.has(id));
  const keepsLeft = joinType !== "rightOuter" && mayBePadded(plan.right);
  const keepsRight = joinType !== "leftOuter" && mayBePadded(plan.left);
  if (keepsLeft) return patch(plan, { joinType: keepsRight ? "fullOuter" : "leftOuter" });
  return patch(plan, { joinType: keepsRight ? "rightOuter" : "inner" });
}
