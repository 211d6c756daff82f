// The optimizer: a fixed sequence of rules, each of which walks the plan once.
import type { LogicalPlan } from "../tree/plan.ts";
import { findPlan, mapSubqueryPlans, subqueriesOf, transformPlanUp } from "../tree/plans.ts";
import { collapseProjects } from "./collapse-projects.ts";
import { eliminateSorts } from "./eliminate-sorts.ts";
import { inferFilters } from "./infer-filters.ts";
import { propagateEmpty } from "./propagate-empty.ts";
import { pruneColumns } from "./prune-columns.ts";
import { pullOutGrouping } from "./pull-out-grouping.ts";
import { pullOutRowWork } from "./pull-out-row-work.ts";
import { pushFilters } from "./push-filters.ts";
import { removeWrappers } from "./remove-wrappers.ts";
import { replaceSetOperations } from "./replace-set-operations.ts";
import { rewriteDistinctAggregates } from "./rewrite-distinct-aggregates.ts";
import { simplifyExpressions } from "./simplify-expressions.ts";
import { simplifyLimits } from "./simplify-limits.ts";
import { rewriteSubqueries } from "./subqueries/rewrite-subqueries.ts";

type Rule = (plan: LogicalPlan) => LogicalPlan;

/** These also run on subqueries, before those become joins. */
const PREPARATION: readonly Rule[] = [
  removeWrappers,
  replaceSetOperations,
  pullOutGrouping,
  collapseProjects,
  simplifyExpressions,
];

const FILTERING: readonly Rule[] = [pushFilters, inferFilters];

const UNNESTING: readonly Rule[] = [rewriteSubqueries, pushFilters, (plan) => inferFilters(plan, true)];

const FINISHING: readonly Rule[] = [
  eliminateSorts,
  pruneColumns,
  simplifyLimits,
  collapseProjects,
  simplifyExpressions,
  propagateEmpty,
  rewriteDistinctAggregates,
  pullOutRowWork,
];

/** Gives a plan with the same columns, in order. The only subqueries left are uncorrelated scalar ones. */
export function optimize(plan: LogicalPlan): LogicalPlan {
  const prepared = applyAll(PREPARATION, plan);
  const isNested = findPlan(prepared, (node) => node.kind === "lateralJoin" || subqueriesOf(node).length > 0);
  if (isNested === undefined) return applyAll([...FILTERING, ...FINISHING], prepared);
  return improve(inSubqueries(prepared, prepare));
}

function prepare(plan: LogicalPlan): LogicalPlan {
  return inSubqueries(applyAll(PREPARATION, plan), prepare);
}

function improve(plan: LogicalPlan): LogicalPlan {
  return inSubqueries(applyAll([...FILTERING, ...UNNESTING, ...FINISHING], plan), improve);
}

function applyAll(rules: readonly Rule[], plan: LogicalPlan): LogicalPlan {
  return rules.reduce((current, rule) => rule(current), plan);
}

function inSubqueries(plan: LogicalPlan, rule: Rule): LogicalPlan {
  return transformPlanUp(plan, (node) => mapSubqueryPlans(node, rule));
}
