// Drops sorts whose order nothing can see or that the rows already have, and shuffles that the next one undoes.
import type { AggregateCall, SortOrder } from "../tree/expression.ts";
import { nodesOfKind, patch } from "../tree/expressions.ts";
import type { LogicalPlan, Sort } from "../tree/plan.ts";
import { expressionsOf, mapChildPlans, transformPlanUp } from "../tree/plans.ts";
import { isFloating } from "../types/data-type.ts";
import { isDeterministic } from "./functions.ts";
import { maxRows } from "./properties.ts";

export function eliminateSorts(plan: LogicalPlan): LogicalPlan {
  return transformPlanUp(plan, (node) => {
    switch (node.kind) {
      case "sort":
        return simplifySort(node);
      case "join":
        return mapChildPlans(node, (child) => withoutSorts(child, true));
      case "aggregate":
        return nodesOfKind(node.list, "aggregateCall").every(ignoresOrder)
          ? patch(node, { child: withoutSorts(node.child, true) })
          : node;
      case "repartition":
        if (node.shuffle) return patch(node, { child: withoutRepartition(node.child) });
        return node.child.kind === "repartition" && node.numPartitions >= node.child.numPartitions ? node.child : node;
      case "repartitionByExpression":
        return patch(node, { child: withoutRepartition(node.child) });
      default:
        return node;
    }
  });
}

function simplifySort(plan: Sort): LogicalPlan {
  const order = plan.order.filter(({ child }) => child.kind !== "literal");
  if (order.length === 0 || maxRows(plan.child) <= 1) return plan.child;
  const child = withoutSorts(plan.child, plan.global);
  return isRangeOrder(child, order[0]!) ? child : { ...plan, order, child };
}

function isRangeOrder(plan: LogicalPlan, first: SortOrder): boolean {
  if (plan.kind === "project" || plan.kind === "filter") return isRangeOrder(plan.child, first);
  if (plan.kind !== "range" || first.child.kind !== "attribute") return false;
  return first.child.id === plan.output[0]?.id && first.ascending === plan.step > 0n;
}

function withoutSorts(plan: LogicalPlan, globalToo: boolean): LogicalPlan {
  switch (plan.kind) {
    case "sort":
      return plan.global && !globalToo ? plan : withoutSorts(plan.child, globalToo);
    case "project":
    case "filter":
      return expressionsOf(plan).every(isDeterministic)
        ? patch(plan, { child: withoutSorts(plan.child, globalToo) })
        : plan;
    default:
      return plan;
  }
}

function withoutRepartition(plan: LogicalPlan): LogicalPlan {
  return plan.kind === "repartition" || plan.kind === "repartitionByExpression" ? plan.child : plan;
}

function ignoresOrder({ name, args }: AggregateCall): boolean {
  if (name === "sum" || name === "avg") return !args.some(({ type }) => isFloating(type));
  return name === "min" || name === "max" || name === "count";
}
