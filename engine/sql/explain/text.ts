// How Spark writes the parts of an operator's line.
import type { Level } from "../../events/level.ts";
import type { AggregatePart, BroadcastExchange, Exchange, HashAggregate, Join } from "../plan/physical.ts";
import type { Expression } from "../tree/expression.ts";
import { explainExpression, explainList, explainOrder } from "../tree/print-expression.ts";
import { capitalized } from "../tree/print-plan.ts";
import { typeName } from "../types/data-type.ts";

export function texts(expressions: readonly Expression[]): string[] {
  return expressions.map((expression) => explainExpression(expression));
}

export function list(expressions: readonly Expression[], separator?: string): string {
  return explainList(texts(expressions), separator);
}

/** A line of the formatted mode, such as `Input [2]: [a#1, b#2]`. */
export function counted(label: string, items: readonly string[]): string {
  return items.length === 0 ? `${label}: []` : `${label} [${items.length}]: [${items.join(", ")}]`;
}

export function partitioningText({ partitioning }: Exchange): string {
  switch (partitioning.kind) {
    case "single":
      return "SinglePartition";
    case "roundRobin":
      return `RoundRobinPartitioning(${partitioning.partitions})`;
    case "range":
      return `rangepartitioning(${[...partitioning.order.map(explainOrder), partitioning.partitions].join(", ")})`;
    case "hash":
      return `hashpartitioning(${[...texts(partitioning.keys.flat()), partitioning.partitions].join(", ")})`;
  }
}

export function broadcastModeText({ keys, output }: BroadcastExchange): string {
  if (keys.length === 0) return "IdentityBroadcastMode";
  const bound = keys.map((key) => {
    const position = key.kind === "attribute" ? output.findIndex(({ id }) => id === key.id) : -1;
    return position === -1 ? explainExpression(key) : `input[${position}, ${typeName(key.type)}, ${key.nullable}]`;
  });
  return `HashedRelationBroadcastMode(List(${bound.join(", ")}),false)`;
}

export function joinTypeText({ joinType, output }: Join): string {
  if (joinType === "existence") return `ExistenceJoin(${explainExpression(output.at(-1)!)})`;
  return capitalized(joinType);
}

export function functionTexts(plan: HashAggregate): string[] {
  const prefix = ({ mode }: AggregatePart): string => {
    if (plan.results !== undefined) return "";
    return mode === "update" ? "partial_" : "merge_";
  };
  return plan.parts.map((part) => prefix(part) + explainExpression(part.call));
}

export function levelText({ useDisk, useMemory, useOffHeap, deserialized, replication }: Level): string {
  const flags = Object.entries({ disk: useDisk, memory: useMemory, offheap: useOffHeap, deserialized });
  return `StorageLevel(${[...flags.flatMap(([name, isSet]) => (isSet ? name : [])), `${replication} replicas`].join(", ")})`;
}
