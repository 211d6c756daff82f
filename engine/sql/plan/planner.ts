// Chooses a physical operator for each part of an optimized plan. Exchanges that operators need are added later.
import type { Settings } from "../../config/conf.ts";
import { isDeterministic } from "../optimize/functions.ts";
import { sliceOf } from "../optimize/properties.ts";
import { conjunctsOf } from "../tree/builders.ts";
import type { Expression } from "../tree/expression.ts";
import { idsOf, referencesOf } from "../tree/expressions.ts";
import { outputOf } from "../tree/output.ts";
import type * as logical from "../tree/plan.ts";
import type { LogicalPlan } from "../tree/plan.ts";
import { exchange, projected } from "./operators.ts";
import { SINGLE } from "./partitioning.ts";
import type { CacheSource, Exchange, PhysicalPlan, RddSource, ShuffleOrigin } from "./physical.ts";
import { planAggregate } from "./plan-aggregates.ts";
import { planJoin } from "./plan-joins.ts";

export interface PlanContext {
  readonly settings: Settings;
  /** The cluster's default parallelism. */
  readonly parallelism: number;
}

export function planQuery(plan: LogicalPlan, context: PlanContext): PhysicalPlan {
  if (plan.kind === "globalLimit" || plan.kind === "offset") return planLimit(plan, context, true);
  return planOperator(plan, context);
}

export function leafParallelism({ settings, parallelism }: PlanContext): number {
  return settings.get("spark.sql.leafNodeDefaultParallelism") ?? parallelism;
}

function planOperator(plan: LogicalPlan, context: PlanContext): PhysicalPlan {
  const output = outputOf(plan);
  const planned = (child: LogicalPlan): PhysicalPlan => planOperator(child, context);
  switch (plan.kind) {
    case "range":
      return { kind: "range", relation: plan, slices: plan.numSlices ?? leafParallelism(context), output };
    case "oneRow":
      return { kind: "localScan", relation: plan, slices: 1, output };
    case "localRelation":
    case "inlineTable":
      return {
        kind: "localScan",
        relation: plan,
        slices: Math.min(plan.rows.length, leafParallelism(context)),
        output,
      };
    case "logicalRdd":
      return { kind: "rddScan", source: plan.handle as RddSource, output };
    case "fileRelation":
    case "inMemoryRelation":
    case "filter":
      return planReading(plan, output, context);
    case "project":
      return planProject(plan, planReading(plan.child, plan.list, context));
    case "aggregate":
      return planAggregate(plan, planned(plan.child));
    case "join":
      return planJoin(plan, planned(plan.left), planned(plan.right), context.settings);
    case "union":
      return { kind: "union", children: plan.children.map(planned), output };
    case "expand":
    case "generate":
    case "sample":
    case "window":
      return { ...plan, child: planned(plan.child), output };
    case "sort":
      return { ...plan, child: planned(plan.child), implied: false, output };
    case "globalLimit":
    case "offset":
      return planLimit(plan, context, false);
    case "localLimit":
    case "tail": {
      const kind = plan.kind === "tail" ? "collectTail" : "localLimit";
      return { kind, child: planned(plan.child), offset: 0, limit: plan.count, output };
    }
    case "repartition": {
      const child = planned(plan.child);
      if (!plan.shuffle) return { kind: "coalesce", child, partitions: plan.numPartitions, output };
      return exchange(child, dealtOut(plan.numPartitions), "REPARTITION_BY_NUM");
    }
    case "repartitionByExpression":
      if (plan.rebalance && !context.settings.get("spark.sql.adaptive.enabled")) return planned(plan.child);
      return planRepartition(plan, planned(plan.child), context.settings);
    default:
      throw new Error(`The optimizer must replace a ${plan.kind} before it is planned.`);
  }
}

/** Plans an operator of which only what `wanted` reads is needed, so that a scan below it reads no more. */
function planReading(
  plan: LogicalPlan,
  wanted: readonly Expression[],
  context: PlanContext,
  filters: readonly Expression[] = [],
): PhysicalPlan {
  if (plan.kind === "filter") {
    const own = conjunctsOf(plan.condition).filter(isDeterministic);
    const child = planReading(plan.child, [...wanted, plan.condition], context, own);
    return { kind: "filter", child, condition: plan.condition, output: child.output };
  }
  if (plan.kind !== "fileRelation" && plan.kind !== "inMemoryRelation") return planOperator(plan, context);
  const ids = idsOf(referencesOf(wanted));
  const output = plan.output.filter(({ id }) => ids.has(id));
  if (plan.kind === "fileRelation") return { kind: "fileScan", relation: plan, filters, output };
  return { kind: "cacheScan", cache: plan.handle as CacheSource, columns: plan.output, filters, output };
}

function planProject({ list }: logical.Project, child: PhysicalPlan): PhysicalPlan {
  if (child.kind !== "generate") return projected(child, list);
  const read = idsOf(referencesOf(list));
  const generated = idsOf(child.generatorOutput);
  const output = child.output.filter((column) => read.has(column.id) || generated.has(column.id));
  return projected({ ...child, output }, list);
}

function planLimit(plan: LogicalPlan, context: PlanContext, isTop: boolean): PhysicalPlan {
  const { offset, limit, child: below } = sliceOf(plan);
  const output = outputOf(plan);
  const sort = below.kind === "project" && below.list.every(isDeterministic) ? below.child : below;
  const mostInMemory = context.settings.get("spark.sql.execution.topKSortFallbackThreshold");
  if (sort.kind === "sort" && sort.global && offset + limit < mostInMemory) {
    const list = below.kind === "project" ? below.list : output;
    const child = planOperator(sort.child, context);
    return { kind: "takeOrdered", child, order: sort.order, offset, limit, list, output };
  }
  const child = planOperator(below, context);
  if (isTop) return { kind: "collectLimit", child, offset, limit, output };
  return { kind: "globalLimit", child: firstRows(child, offset + limit), offset, limit, output };
}

/** The first rows of each partition. */
export function firstRows(child: PhysicalPlan, limit: number): PhysicalPlan {
  return limit === Infinity ? child : { kind: "localLimit", child, offset: 0, limit, output: child.output };
}

function planRepartition(plan: logical.RepartitionByExpression, child: PhysicalPlan, settings: Settings): Exchange {
  const { keys, order, numPartitions, rebalance } = plan;
  const partitions = numPartitions ?? settings.get("spark.sql.shuffle.partitions");
  let origin: ShuffleOrigin = numPartitions === undefined ? "REPARTITION_BY_COL" : "REPARTITION_BY_NUM";
  if (rebalance) origin = keys.length > 0 ? "REBALANCE_PARTITIONS_BY_COL" : "REBALANCE_PARTITIONS_BY_NONE";
  if (partitions > 1 && order.length > 0) return exchange(child, { kind: "range", partitions, order }, origin);
  if (partitions === 1 || keys.length === 0) return exchange(child, dealtOut(partitions), origin);
  return exchange(child, { kind: "hash", hash: "murmur3", partitions, keys: keys.map((key) => [key]) }, origin);
}

function dealtOut(partitions: number): Exchange["partitioning"] {
  return partitions === 1 ? SINGLE : { kind: "roundRobin", partitions };
}
