// Says how each operator's rows are partitioned, and whether that is good enough for the operator above.
import { byPosition } from "../optimize/build.ts";
import { filterableSides, isInner, otherSide } from "../optimize/join-types.ts";
import { rangeLength } from "../optimize/properties.ts";
import { toAttribute } from "../tree/builders.ts";
import { semanticEquals } from "../tree/canonical.ts";
import type { Attribute, Expression, NamedExpression, SortOrder } from "../tree/expression.ts";
import { idsOf, referencesOf } from "../tree/expressions.ts";
import { replaceAttributes } from "../tree/plans.ts";
import { isBroadcastJoin } from "./operators.ts";
import type { Join, Partitioning, PhysicalPlan, RangeScan } from "./physical.ts";

export const UNKNOWN = { kind: "unknown" } as const;
export const SINGLE = { kind: "single" } as const;

export function partitioningOf(plan: PhysicalPlan): Partitioning {
  switch (plan.kind) {
    case "range":
      return ofRange(plan);
    case "localScan":
      return plan.relation.kind === "oneRow" ? SINGLE : UNKNOWN;
    case "cacheScan":
      return through(renamed(plan.cache.partitioning, plan.cache.plan.output, plan.columns), plan.output);
    case "project":
      return through(partitioningOf(plan.child), plan.list);
    case "hashAggregate":
      return through(through(partitioningOf(plan.child), plan.keys), plan.results ?? plan.output);
    case "generate":
      return through(partitioningOf(plan.child), plan.output);
    case "filter":
    case "sample":
    case "window":
    case "sort":
    case "localLimit":
      return partitioningOf(plan.child);
    case "globalLimit":
    case "collectLimit":
    case "collectTail":
    case "takeOrdered":
      return SINGLE;
    case "coalesce":
      return plan.partitions === 1 ? SINGLE : UNKNOWN;
    case "join":
      return ofJoin(plan);
    case "exchange":
      return plan.origin.startsWith("REBALANCE") ? UNKNOWN : plan.partitioning;
    case "reusedExchange":
      return renamed(partitioningOf(plan.target), plan.target.output, plan.output);
    case "queryStage":
      return partitioningOf(plan.plan);
    case "adaptive":
      return plan.resultStage === undefined ? UNKNOWN : partitioningOf(plan.current);
    default:
      return UNKNOWN;
  }
}

function ofRange({ relation, slices, output }: RangeScan): Partitioning {
  if (rangeLength(relation) === 0) return UNKNOWN;
  if (slices === 1) return SINGLE;
  const ascending = relation.step > 0n;
  return { kind: "range", partitions: slices, order: [{ child: output[0]!, ascending, nullsFirst: ascending }] };
}

function ofJoin(plan: Join): Partitioning {
  if (plan.strategy === "cartesian" || plan.skewed) return UNKNOWN;
  const kept = filterableSides(plan.joinType);
  const side = isBroadcastJoin(plan) ? otherSide(plan.build) : kept[0];
  if (side === undefined || !kept.includes(side)) return UNKNOWN;
  const partitioning = partitioningOf(plan[side]);
  if (partitioning.kind !== "hash" || !isInner(plan.joinType)) return partitioning;
  const partnersOf = (same: readonly Expression[]): Expression[] =>
    plan.keys.filter((key) => includes(same, key[side])).map((key) => key[otherSide(side)]);
  return { ...partitioning, keys: partitioning.keys.map((same) => [...same, ...partnersOf(same)]) };
}

export function includes(expressions: readonly Expression[], wanted: Expression): boolean {
  return expressions.some((expression) => semanticEquals(expression, wanted));
}

/** The ways to say an expression in terms of a list's columns. */
export function restate(expression: Expression, list: readonly NamedExpression[]): Expression[] {
  const passed = idsOf(list.filter((item) => item.kind === "attribute"));
  const aliases = list.filter(
    (item) => item.kind === "alias" && item.child.kind === expression.kind && semanticEquals(item, expression),
  );
  const survives = referencesOf([expression]).every(({ id }) => passed.has(id));
  return [...(survives ? [expression] : []), ...aliases.map(toAttribute)];
}

function through(partitioning: Partitioning, list: readonly NamedExpression[]): Partitioning {
  return mapKeys(partitioning, (key) => restate(key, list));
}

function renamed(partitioning: Partitioning, from: readonly Attribute[], to: readonly Attribute[]): Partitioning {
  return mapKeys(partitioning, (key) => [replaceAttributes(key, byPosition(from, to))]);
}

function mapKeys(partitioning: Partitioning, change: (key: Expression) => Expression[]): Partitioning {
  if (partitioning.kind === "hash") {
    const keys = partitioning.keys.map((same) => same.flatMap(change));
    return keys.every((same) => same.length > 0) ? { ...partitioning, keys } : UNKNOWN;
  }
  if (partitioning.kind !== "range") return partitioning;
  const order = partitioning.order.flatMap((item) =>
    change(item.child)
      .slice(0, 1)
      .map((child) => ({ ...item, child })),
  );
  return order.length === partitioning.order.length ? { ...partitioning, order } : UNKNOWN;
}

/** Whether rows that agree on the keys are in one partition. */
export function isClusteredBy(partitioning: Partitioning, keys: readonly Expression[]): boolean {
  switch (partitioning.kind) {
    case "single":
      return true;
    case "hash":
      return partitioning.keys.every((same) => same.some((key) => includes(keys, key)));
    case "range":
      return partitioning.order.every(({ child }) => includes(keys, child));
    default:
      return false;
  }
}

/** Whether sorting each partition would sort the whole. */
export function isRangedBy(partitioning: Partitioning, order: readonly SortOrder[]): boolean {
  if (partitioning.kind !== "range") return partitioning.kind === "single";
  return startsWith(order, partitioning.order) || startsWith(partitioning.order, order);
}

export function startsWith(order: readonly SortOrder[], prefix: readonly SortOrder[]): boolean {
  return prefix.every((item, index) => {
    const other = order[index];
    return (
      other?.ascending === item.ascending &&
      other.nullsFirst === item.nullsFirst &&
      semanticEquals(other.child, item.child)
    );
  });
}
