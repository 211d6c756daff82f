import { constantNumber, constantString } from "../functions/constants.ts";
import { splitName } from "../tree/parsed-builders.ts";
import type { ParsedExpression } from "../tree/parsed-expression.ts";
import type { ParsedHint } from "../tree/parsed-plan.ts";
import type { JoinStrategy, LogicalPlan } from "../tree/plan.ts";
import { mapChildPlans } from "../tree/plans.ts";
import { isIntegral } from "../types/data-type.ts";
import { analysisError } from "./errors.ts";
import { checkPartitionCount, distribute } from "./ordering.ts";
import { analyzeChild, type Context, endsWithName } from "./scope.ts";

const JOIN_HINTS: Readonly<Record<string, JoinStrategy>> = {
  BROADCAST: "broadcast",
  BROADCASTJOIN: "broadcast",
  MAPJOIN: "broadcast",
  MERGE: "merge",
  MERGEJOIN: "merge",
  SHUFFLE_MERGE: "merge",
  SHUFFLE_HASH: "shuffle_hash",
  SHUFFLE_REPLICATE_NL: "shuffle_replicate_nl",
};
const PARTITION_HINTS = new Set(["COALESCE", "REPARTITION", "REPARTITION_BY_RANGE", "REBALANCE"]);

/** As in Spark, an unknown hint, or one that names no table of the query, is ignored. */
export function analyzeHint(node: ParsedHint, context: Context): LogicalPlan {
  const child = analyzeChild(node.child, context);
  const name = node.name.toUpperCase();
  const args = node.args.map(stringAsName);
  if (PARTITION_HINTS.has(name)) return partitionHint({ ...node, name, args }, child, context);
  const strategy = JOIN_HINTS[name];
  if (strategy === undefined) return child;
  if (args.length === 0) return { kind: "hint", strategy, child };
  const tables = args.flatMap((arg) => (arg.kind === "column" ? [arg.parts] : []));
  const mark = (plan: LogicalPlan): LogicalPlan => {
    if (plan.kind !== "subqueryAlias") return mapChildPlans(plan, mark);
    return tables.some((table) => endsWithName(plan.name, table)) ? { kind: "hint", strategy, child: plan } : plan;
  };
  return mark(child);
}

function stringAsName(arg: ParsedExpression): ParsedExpression {
  const text = arg.kind === "literal" ? constantString(arg) : undefined;
  return text === undefined ? arg : { kind: "column", parts: splitName(text), position: arg.position };
}

function partitionHint(node: ParsedHint, child: LogicalPlan, context: Context): LogicalPlan {
  const { name, position } = node;
  const [first] = node.args;
  const numPartitions = first?.kind === "literal" && isIntegral(first.type) ? constantNumber(first) : undefined;
  const keys = node.args.slice(numPartitions === undefined ? 0 : 1);
  checkPartitionCount(numPartitions, node);
  if (numPartitions !== undefined && keys.length === 0 && (name === "COALESCE" || name === "REPARTITION")) {
    return { kind: "repartition", numPartitions, shuffle: name === "REPARTITION", child };
  }
  if (name === "COALESCE") throw analysisError(null, "The COALESCE hint takes a number of partitions.", node);
  if (keys.some((key) => key.kind !== "column")) {
    throw analysisError(null, `The ${name} hint takes a number of partitions, then column names.`, node);
  }
  const byRange = name === "REPARTITION_BY_RANGE";
  return distribute(child, { keys, numPartitions, byRange, position }, context, name === "REBALANCE");
}
