// Walks and builds physical plans.
import { toAttribute } from "../tree/builders.ts";
import type { Expression, NamedExpression, SortOrder } from "../tree/expression.ts";
import { mapSame, patch } from "../tree/expressions.ts";
import { areColumns } from "../optimize/build.ts";
import type { BroadcastExchange, Exchange, Join, PhysicalPlan, ShuffleOrigin } from "./physical.ts";

export function inputsOf(plan: PhysicalPlan): readonly PhysicalPlan[] {
  if ("child" in plan) return [plan.child];
  if (plan.kind === "join") return [plan.left, plan.right];
  return plan.kind === "union" ? plan.children : [];
}

/** Gives the same plan if no input changed. A shuffle read keeps its stage. */
export function mapInputs(plan: PhysicalPlan, change: (input: PhysicalPlan) => PhysicalPlan): PhysicalPlan {
  if (plan.kind === "shuffleRead") return plan;
  if ("child" in plan) return patch(plan, { child: change(plan.child) });
  if (plan.kind === "join") return patch(plan, { left: change(plan.left), right: change(plan.right) });
  return plan.kind === "union" ? patch(plan, { children: mapSame(plan.children, change) }) : plan;
}

export function rewriteUp(plan: PhysicalPlan, rule: (node: PhysicalPlan) => PhysicalPlan): PhysicalPlan {
  return rule(mapInputs(plan, (input) => rewriteUp(input, rule)));
}

/** Every operator, from the top. It does not enter query stages. */
export function operatorsOf(plan: PhysicalPlan, found: PhysicalPlan[] = []): PhysicalPlan[] {
  found.push(plan);
  for (const input of inputsOf(plan)) operatorsOf(input, found);
  return found;
}

export function expressionsIn(plan: PhysicalPlan): readonly Expression[] {
  const keysOf = (order: readonly SortOrder[]): Expression[] => order.map(({ child }) => child);
  switch (plan.kind) {
    case "localScan":
      return plan.relation.kind === "inlineTable" ? plan.relation.rows.flat() : [];
    case "project":
    case "window":
      return plan.list;
    case "filter":
      return [plan.condition];
    case "expand":
      return plan.projections.flat();
    case "generate":
      return plan.args;
    case "sort":
      return keysOf(plan.order);
    case "hashAggregate":
      return [...plan.keys, ...plan.parts.map(({ call }) => call), ...(plan.results ?? [])];
    case "takeOrdered":
      return [...keysOf(plan.order), ...plan.list];
    case "join":
      return [...plan.keys.flatMap(({ left, right }) => [left, right]), ...(plan.condition ? [plan.condition] : [])];
    case "exchange":
      if (plan.partitioning.kind === "range") return keysOf(plan.partitioning.order);
      return plan.partitioning.kind === "hash" ? plan.partitioning.keys.flat() : [];
    default:
      return [];
  }
}

export function projected(child: PhysicalPlan, list: readonly NamedExpression[]): PhysicalPlan {
  return areColumns(list, child.output) ? child : { kind: "project", child, list, output: list.map(toAttribute) };
}

let lastPlanId = 0;

export function exchange(
  child: PhysicalPlan,
  partitioning: Exchange["partitioning"],
  origin: ShuffleOrigin = "ENSURE_REQUIREMENTS",
): Exchange {
  return { kind: "exchange", child, partitioning, origin, output: child.output, planId: ++lastPlanId };
}

export function broadcastExchange(child: PhysicalPlan, keys: readonly Expression[]): BroadcastExchange {
  return { kind: "broadcastExchange", child, keys, output: child.output, planId: ++lastPlanId };
}

export function isExchange(plan: PhysicalPlan): plan is Exchange | BroadcastExchange {
  return plan.kind === "exchange" || plan.kind === "broadcastExchange";
}

/** The exchange whose data this operator gives, if it is one or stands for one. */
export function exchangeBehind(plan: PhysicalPlan): Exchange | BroadcastExchange | undefined {
  switch (plan.kind) {
    case "exchange":
    case "broadcastExchange":
      return plan;
    case "reusedExchange":
      return plan.target;
    case "queryStage":
      return exchangeBehind(plan.plan);
    case "shuffleRead":
      return exchangeBehind(plan.child);
    default:
      return undefined;
  }
}

export function isBroadcastJoin({ strategy }: Join): boolean {
  return strategy === "broadcastHash" || strategy === "broadcastNestedLoop";
}

export function isShuffledJoin({ strategy }: Join): boolean {
  return strategy === "sortMerge" || strategy === "shuffledHash";
}

export function withoutImpliedSort(plan: PhysicalPlan): PhysicalPlan {
  return plan.kind === "sort" && plan.implied ? plan.child : plan;
}
