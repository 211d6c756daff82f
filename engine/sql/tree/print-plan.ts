import { quoteIfNeeded } from "../types/data-type.ts";
import type { Expression } from "./expression.ts";
import { outputOf } from "./output.ts";
import type { Join, LateralJoin, LogicalPlan } from "./plan.ts";
import { childPlans, subqueriesOf } from "./plans.ts";
import { explainExpression, explainList, explainOrder } from "./print-expression.ts";
import { type TreeShape, treeString } from "./tree-string.ts";

export const PLAN_SHAPE: TreeShape<LogicalPlan> = {
  line: explainNode,
  children: childPlans,
  innerChildren: (plan) => subqueriesOf(plan).map((subquery) => subquery.plan),
};

/** A logical plan as `explain` prints it. */
export function explainPlan(plan: LogicalPlan): string {
  return treeString(plan, PLAN_SHAPE);
}

export function capitalized(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

function list(expressions: readonly Expression[], separator?: string): string {
  return explainList(expressions.map(explainExpression), separator);
}

/** Spark leaves out the arguments that are absent or empty. */
export function nodeLine(name: string, ...args: (string | number | boolean | undefined)[]): string {
  const shown = args.filter((arg) => arg !== undefined && arg !== "[]");
  return `${name} ${shown.join(", ")}`.trimEnd();
}

/** One node's line, without its children. */
export function explainNode(plan: LogicalPlan): string {
  const name = capitalized(plan.kind);
  switch (plan.kind) {
    case "oneRow":
      return "OneRowRelation";
    case "range": {
      const splits = plan.numSlices === undefined ? "" : `, splits=Some(${plan.numSlices})`;
      return `Range (${plan.start}, ${plan.end}, step=${plan.step}${splits})`;
    }
    case "localRelation":
    case "inlineTable":
      return nodeLine("LocalRelation", plan.rows.length === 0 ? "<empty>" : undefined, list(plan.output));
    case "fileRelation":
      return `Relation ${list(plan.output, ",")} ${plan.format}`;
    case "logicalRdd":
      return nodeLine("LogicalRDD", list(plan.output), false);
    case "inMemoryRelation":
      return nodeLine(name, list(plan.output));
    case "project":
      return nodeLine(name, list(plan.list));
    case "filter":
      return nodeLine(name, explainExpression(plan.condition));
    case "aggregate":
      return nodeLine(name, list(plan.grouping), list(plan.list));
    case "expand":
      return nodeLine(name, explainList(plan.projections.map((row) => list(row))), list(plan.output));
    case "window":
      return nodeLine(name, list(plan.list), list(plan.partitionBy), explainList(plan.orderBy.map(explainOrder)));
    case "generate": {
      const generator = `${plan.generator}(${plan.args.map(explainExpression).join(", ")})`;
      return nodeLine(name, generator, plan.outer, list(plan.generatorOutput));
    }
    case "sort":
      return nodeLine(name, explainList(plan.order.map(explainOrder)), plan.global);
    case "globalLimit":
    case "localLimit":
    case "offset":
    case "tail":
      return nodeLine(name, plan.count);
    case "distinct":
      return name;
    case "deduplicate":
      return nodeLine(name, list(plan.keys));
    case "repartition":
      return nodeLine(name, plan.numPartitions, plan.shuffle);
    case "repartitionByExpression": {
      const keys = explainList([...plan.keys.map(explainExpression), ...plan.order.map(explainOrder)]);
      return nodeLine(plan.rebalance ? "RebalancePartitions" : name, keys, plan.numPartitions);
    }
    case "sample":
      return nodeLine(name, fraction(plan.lowerBound), fraction(plan.upperBound), plan.withReplacement, `${plan.seed}`);
    case "subqueryAlias":
      return nodeLine(name, plan.name.map(quoteIfNeeded).join("."));
    case "view":
      return `View (${plan.name.map((part) => `\`${part}\``).join(".")}, ${list(outputOf(plan))})`;
    case "hint":
      return `ResolvedHint (strategy=${plan.strategy})`;
    case "join":
    case "lateralJoin":
      return joinLine(plan);
    case "union":
      return nodeLine(name, false, false);
    case "intersect":
    case "except":
      return `${name}${plan.all ? " All" : ""} ${plan.all}`;
  }
}

function fraction(value: number): string {
  return Number.isInteger(value) ? value.toFixed(1) : String(value);
}

function joinLine(join: Join | LateralJoin): string {
  const condition = join.condition && explainExpression(join.condition);
  if (join.kind === "lateralJoin") return nodeLine("LateralJoin", capitalized(join.joinType), condition);
  return nodeLine(
    "Join",
    join.exists === undefined ? capitalized(join.joinType) : `ExistenceJoin(${explainExpression(join.exists)})`,
    condition,
    join.leftHint && `leftHint=(strategy=${join.leftHint})`,
    join.rightHint && `rightHint=(strategy=${join.rightHint})`,
  );
}
