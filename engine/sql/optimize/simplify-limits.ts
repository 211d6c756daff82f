// Merges limits and offsets, drops those that cannot bite, and lifts them over projections, so that a limit at the
// top of a query is seen as one.
import { outputOf } from "../tree/output.ts";
import type { LogicalPlan } from "../tree/plan.ts";
import { transformPlanUp } from "../tree/plans.ts";
import { emptyRelation } from "./build.ts";
import { isDeterministic } from "./functions.ts";
import { maxRows, type Slice, sliceOf } from "./properties.ts";

export function simplifyLimits(plan: LogicalPlan): LogicalPlan {
  return transformPlanUp(plan, (node) => {
    if (node.kind === "globalLimit" || node.kind === "offset") return sliced(sliceOf(node));
    if (node.kind !== "project" || node.child.kind !== "globalLimit") return node;
    // Below the limit, a projection would also run, and could fail, on rows that an offset skips.
    const slice = sliceOf(node.child);
    if (slice.offset > 0 || !node.list.every(isDeterministic)) return node;
    return sliced({ ...slice, child: { ...node, child: slice.child } });
  });
}

function sliced({ offset, limit, child }: Slice): LogicalPlan {
  if (limit === 0) return emptyRelation(outputOf(child));
  const rest: LogicalPlan = offset === 0 ? child : { kind: "offset", count: offset, child };
  return maxRows(child) <= offset + limit ? rest : limited(rest, limit);
}

export function limited(child: LogicalPlan, count: number): LogicalPlan {
  return { kind: "globalLimit", count, child: { kind: "localLimit", count, child } };
}
