import { canonicalPlan } from "../tree/canonical.ts";
import { outputOf } from "../tree/output.ts";
import type { LogicalPlan } from "../tree/plan.ts";
import { mapChildPlans, mapSubqueryPlans } from "../tree/plans.ts";

const normalized = new WeakMap<LogicalPlan, LogicalPlan>();

/**
 * Equal for the analyzed plans that share a cache. Nothing has been optimized yet, so a filter before a select
 * differs from one after it. Only a select of every column in order counts as no select at all.
 */
export function cacheKey(plan: LogicalPlan): string {
  return canonicalPlan(normalize(plan));
}

function normalize(plan: LogicalPlan): LogicalPlan {
  let result = normalized.get(plan);
  if (result === undefined) {
    result = mapSubqueryPlans(mapChildPlans(plan, normalize), normalize);
    if (result.kind === "project" && selectsAll(result)) result = result.child;
    normalized.set(plan, result);
  }
  return result;
}

function selectsAll({ list, child }: Extract<LogicalPlan, { kind: "project" }>): boolean {
  const input = outputOf(child);
  return (
    list.length === input.length && list.every((item, at) => item.kind === "attribute" && item.id === input[at]!.id)
  );
}
