// Estimates sizes as Spark does without column statistics: a filter drops nothing, and a join multiplies.
import { sizeInBytes } from "../../sources/plan-scan.ts";
import type { Side } from "../optimize/join-types.ts";
import { rangeLength } from "../optimize/properties.ts";
import type { Attribute, Expression } from "../tree/expression.ts";
import type { DataType } from "../types/data-type.ts";
import { withoutImpliedSort } from "./operators.ts";
import { includes, restate } from "./partitioning.ts";
import type { Join, PhysicalPlan } from "./physical.ts";

const UNKNOWN_SIZE = 2 ** 63;

export function estimateSize(plan: PhysicalPlan): number {
  switch (plan.kind) {
    case "range":
      return rangeLength(plan.relation) * 8;
    case "localScan":
      return plan.relation.kind === "oneRow" ? 1 : plan.relation.rows.length * rowSize(plan.output);
    case "fileScan":
      return scaled(sizeInBytes(plan.relation), plan.relation.output, plan.output);
    case "cacheScan":
      return scaled(plan.cache.sizeInBytes, plan.columns, plan.output);
    case "emptyRelation":
      return 0;
    case "rddScan":
      return plan.source.sizeInBytes ?? UNKNOWN_SIZE;
    case "union":
      return plan.children.reduce((sum, child) => sum + estimateSize(child), 0);
    case "join":
      return joinSize(plan);
    case "reusedExchange":
      return estimateSize(plan.target);
    case "queryStage":
      return plan.result?.bytes ?? estimateSize(plan.plan);
    case "adaptive":
      return estimateSize(plan.current);
    default:
      return unarySize(plan);
  }
}

function unarySize(plan: Extract<PhysicalPlan, { child: PhysicalPlan }>): number {
  if (plan.kind === "hashAggregate" && plan.keys.length === 0) return rowSize(plan.output);
  const size = scaled(estimateSize(plan.child), plan.child.output, plan.output);
  if (plan.kind === "expand") return size * plan.projections.length;
  if (plan.kind === "sample") return Math.ceil(size * (plan.upperBound - plan.lowerBound));
  return "limit" in plan && plan.kind !== "localLimit" ? Math.min(size, plan.limit * rowSize(plan.output)) : size;
}

function joinSize(plan: Join): number {
  const left = estimateSize(plan.left);
  if (plan.joinType === "leftSemi" || plan.joinType === "leftAnti") return left;
  const right = estimateSize(plan.right);
  const matchesOnce = (side: Side): boolean =>
    uniqueKeys(withoutImpliedSort(plan[side]))?.every((same) => plan.keys.some((key) => includes(same, key[side]))) ??
    false;
  const isLookup = plan.keys.length > 0 && (matchesOnce("left") || matchesOnce("right"));
  return Math.min(isLookup ? left + right : left * right, Number.MAX_VALUE);
}

/** Keys on which no two rows agree, each with all of its names. */
function uniqueKeys(plan: PhysicalPlan): Expression[][] | undefined {
  switch (plan.kind) {
    case "hashAggregate":
      return plan.results && plan.keys.map((key) => restate(key, plan.results ?? []));
    case "project":
      return uniqueKeys(plan.child)?.map((same) => same.flatMap((key) => restate(key, plan.list)));
    case "filter":
    case "exchange":
    case "broadcastExchange":
      return uniqueKeys(plan.child);
    default:
      return undefined;
  }
}

function scaled(size: number, from: readonly Attribute[], to: readonly Attribute[]): number {
  return from === to ? size : Math.max(1, Math.floor(size * (rowSize(to) / rowSize(from))));
}

export function rowSize(columns: readonly Attribute[]): number {
  return columns.reduce((sum, { type }) => sum + defaultSize(type), 8);
}

function defaultSize(type: DataType): number {
  switch (type.kind) {
    case "null":
    case "boolean":
    case "byte":
      return 1;
    case "short":
      return 2;
    case "integer":
    case "float":
    case "date":
    case "yearMonthInterval":
      return 4;
    case "decimal":
      return type.precision <= 18 ? 8 : 16;
    case "calendarInterval":
      return 16;
    case "string":
      return 20;
    case "binary":
      return 100;
    case "array":
      return defaultSize(type.element);
    case "map":
      return defaultSize(type.key) + defaultSize(type.value);
    case "struct":
      return type.fields.reduce((sum, field) => sum + defaultSize(field.type), 0);
    default:
      return 8;
  }
}
