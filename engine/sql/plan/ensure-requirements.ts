// Adds the exchanges and sorts that operators need, and none where the rows are already in place.
import type { Settings } from "../../config/conf.ts";
import { filterableSides, otherSide, type Side } from "../optimize/join-types.ts";
import { toAttribute } from "../tree/builders.ts";
import type { Expression, SortOrder } from "../tree/expression.ts";
import { patch } from "../tree/expressions.ts";
import { broadcastExchange, exchange, exchangeBehind, isBroadcastJoin, rewriteUp } from "./operators.ts";
import { includes, isClusteredBy, isRangedBy, partitioningOf, restate, SINGLE, startsWith } from "./partitioning.ts";
import type { HashPartitioning, Join, PhysicalPlan } from "./physical.ts";

/** Gives the same plan if it lacks nothing. */
export function ensureRequirements(plan: PhysicalPlan, settings: Settings): PhysicalPlan {
  const partitions = settings.get("spark.sql.shuffle.partitions");
  return rewriteUp(plan, (node) => {
    switch (node.kind) {
      case "hashAggregate":
        if (!node.needsGroups) return node;
        return patch(node, { child: clustered(node.child, node.keys.map(toAttribute), partitions) });
      case "window": {
        const order = [...node.partitionBy.map(ascending), ...node.orderBy];
        return patch(node, { child: sorted(clustered(node.child, node.partitionBy, partitions), order) });
      }
      case "globalLimit":
        return patch(node, { child: clustered(node.child, [], partitions) });
      case "sort":
        if (!node.global || isRangedBy(partitioningOf(node.child), node.order)) return node;
        return { ...node, child: exchange(node.child, { kind: "range", partitions, order: node.order }) };
      case "join":
        return ensureJoin(node, partitions);
      default:
        return node;
    }
  });
}

function clustered(plan: PhysicalPlan, keys: readonly Expression[], partitions: number): PhysicalPlan {
  if (isClusteredBy(partitioningOf(plan), keys)) return plan;
  if (keys.length === 0) return exchange(plan, SINGLE);
  return exchange(plan, { kind: "hash", hash: "duckdb", partitions, keys: keys.map((key) => [key]) });
}

function ensureJoin(plan: Join, partitions: number): Join {
  if (plan.strategy === "cartesian" || plan.skewed) return plan;
  const keysOn = (side: Side): Expression[] => plan.keys.map((key) => key[side]);
  if (isBroadcastJoin(plan)) {
    const built = plan[plan.build];
    if (exchangeBehind(built)?.kind === "broadcastExchange") return plan;
    return { ...plan, [plan.build]: broadcastExchange(built, keysOn(plan.build)) };
  }
  const layout = commonLayout(plan, partitions);
  const prepared = (side: Side): PhysicalPlan => {
    const placed = layout === undefined ? plan[side] : laidOut(plan, side, layout);
    return plan.strategy === "sortMerge" ? sorted(placed, keysOn(side).map(ascending)) : placed;
  };
  return patch(plan, { left: prepared("left"), right: prepared("right") });
}

/** A hash partitioning in terms of a join's keys: for each hashed value, the positions of the keys that have it. */
interface Layout extends Pick<HashPartitioning, "hash" | "partitions"> {
  readonly positions: readonly (readonly number[])[];
}

/** A side counts only if it is hashed by all keys, since a part of them may have few values. */
function layoutOf(plan: Join, side: Side): Layout | undefined {
  const partitioning = partitioningOf(plan[side]);
  if (partitioning.kind !== "hash") return undefined;
  const positions = partitioning.keys.map((same) =>
    plan.keys.flatMap((key, position) => (includes(same, key[side]) ? position : [])),
  );
  const coversKeys = positions.every((some) => some.length > 0) && new Set(positions.flat()).size === plan.keys.length;
  return coversKeys ? { hash: partitioning.hash, partitions: partitioning.partitions, positions } : undefined;
}

function linesUp(one: Layout | undefined, other: Layout | undefined): boolean {
  if (one === undefined || other === undefined) return false;
  return (
    one.hash === other.hash &&
    one.partitions === other.partitions &&
    one.positions.length === other.positions.length &&
    one.positions.every((some, index) => some.some((position) => other.positions[index]!.includes(position)))
  );
}

/** How both sides are to be partitioned, or nothing if they already line up. */
function commonLayout(plan: Join, partitions: number): Layout | undefined {
  if (partitioningOf(plan.left).kind === "single" && partitioningOf(plan.right).kind === "single") return undefined;
  const [left, right] = [layoutOf(plan, "left"), layoutOf(plan, "right")];
  if (linesUp(left, right)) return undefined;
  const worthKeeping = (layout: Layout | undefined, side: Side): Layout[] =>
    layout !== undefined && (layout.partitions >= partitions || plan[side].kind !== "exchange") ? [layout] : [];
  const [widest] = [...worthKeeping(left, "left"), ...worthKeeping(right, "right")].sort(
    (a, b) => b.partitions - a.partitions,
  );
  return widest ?? { hash: "duckdb", partitions, positions: plan.keys.map((_, position) => [position]) };
}

function laidOut(plan: Join, side: Side, layout: Layout): PhysicalPlan {
  const input = plan[side];
  if (linesUp(layoutOf(plan, side), layout)) return input;
  const keys = layout.positions.map(([position]) => [plan.keys[position!]![side]]);
  const partitioning = { kind: "hash", hash: layout.hash, partitions: layout.partitions, keys } as const;
  return input.kind === "exchange" ? exchange(input.child, partitioning, input.origin) : exchange(input, partitioning);
}

function ascending(child: Expression): SortOrder {
  return { child, ascending: true, nullsFirst: true };
}

function sorted(child: PhysicalPlan, order: readonly SortOrder[]): PhysicalPlan {
  if (order.length === 0 || nominalOrders(child).some((known) => startsWith(known, order))) return child;
  return { kind: "sort", child, order, global: false, implied: true, output: child.output };
}

/** The orders that Spark's operators would give. They decide only where a plan shows an implied sort. */
function nominalOrders(plan: PhysicalPlan): (readonly SortOrder[])[] {
  switch (plan.kind) {
    case "sort":
      return [plan.order];
    case "range":
      return plan.relation.step > 0n ? [plan.output.map(ascending)] : [];
    case "filter":
    case "window":
      return nominalOrders(plan.child);
    case "project":
      return nominalOrders(plan.child).filter((order) => order.every(({ child }) => restate(child, plan.list).length));
    case "join": {
      if (plan.strategy === "broadcastHash") return nominalOrders(plan[otherSide(plan.build)]);
      const sides = plan.strategy === "sortMerge" ? filterableSides(plan.joinType) : [];
      return sides.map((side) => plan.keys.map((key) => ascending(key[side])));
    }
    default:
      return [];
  }
}
