// What a plan says of each physical operator.
import type * as physical from "../plan/physical.ts";
import type { PhysicalPlan } from "../plan/physical.ts";
import { exchangeBehind } from "../plan/operators.ts";
import { replaceAttributes } from "../tree/plans.ts";
import { explainExpression, explainList, explainOrder } from "../tree/print-expression.ts";
import { scanProperties } from "./file-scan.ts";
import * as text from "./text.ts";
import { counted, list, texts } from "./text.ts";

export interface Description {
  readonly name: string;
  /** Its line in the tree. */
  readonly line: string;
  /** Its paragraph in the formatted mode. */
  readonly details: readonly string[];
}

const JOIN_NAMES: Readonly<Record<physical.Join["strategy"], string>> = {
  broadcastHash: "BroadcastHashJoin",
  sortMerge: "SortMergeJoin",
  shuffledHash: "ShuffledHashJoin",
  broadcastNestedLoop: "BroadcastNestedLoopJoin",
  cartesian: "CartesianProduct",
};

const MAX_PROPERTY_LENGTH = 100;

export function describe(plan: PhysicalPlan): Description {
  const output = counted("Output", texts(plan.output));
  const columns = "child" in plan ? counted("Input", texts(plan.child.output)) : output;
  const usual = (name: string, ...args: readonly (string | number | boolean | bigint)[]): Description => ({
    name,
    line: `${name} ${args.join(", ")}`.trimEnd(),
    details: [columns, ...(args.length === 0 ? [] : [`Arguments: ${args.join(", ")}`])],
  });
  switch (plan.kind) {
    case "range": {
      const { start, end, step, numSlices } = plan.relation;
      const range = (splits: string | number): string => `Range (${start}, ${end}, step=${step}, splits=${splits})`;
      const written = range(numSlices === undefined ? "None" : `Some(${numSlices})`);
      return { ...usual("Range", written), line: range(plan.slices) };
    }
    case "localScan":
      if (plan.relation.kind === "oneRow") return { ...usual("Scan OneRowRelation"), line: "Scan OneRowRelation[]" };
      return usual("LocalTableScan", ...(plan.slices === 0 ? ["<empty>"] : []), list(plan.output));
    case "emptyRelation":
      return usual("EmptyRelation");
    case "rddScan":
      return { ...usual("Scan ExistingRDD"), line: `Scan ExistingRDD${list(plan.output, ",")}` };
    case "fileScan":
      return describeFileScan(plan, output);
    case "cacheScan":
      return usual(
        "InMemoryTableScan",
        ...[plan.output, plan.filters].filter((each) => each.length).map((each) => list(each)),
      );
    case "project": {
      const described = plan.list.length === 0 ? usual("Project") : usual("Project", list(plan.list));
      return { ...described, details: [counted("Output", texts(plan.list)), columns] };
    }
    case "filter": {
      const condition = explainExpression(plan.condition);
      return { ...usual("Filter", condition), details: [columns, `Condition : ${condition}`] };
    }
    case "expand":
      return usual("Expand", explainList(plan.projections.map((row) => list(row))), list(plan.output));
    case "generate": {
      const passed = plan.output.slice(0, -plan.generatorOutput.length);
      const call = `${plan.generator}(${texts(plan.args).join(", ")})`;
      return usual(
        "Generate",
        call,
        ...(passed.length === 0 ? [] : [list(passed)]),
        plan.outer,
        list(plan.generatorOutput),
      );
    }
    case "sample": {
      const bounds = [plan.lowerBound, plan.upperBound].map((bound) =>
        Number.isInteger(bound) ? `${bound}.0` : bound,
      );
      return usual("Sample", ...bounds, plan.withReplacement, plan.seed);
    }
    case "window": {
      const lists = [texts(plan.list), texts(plan.partitionBy), plan.orderBy.map(explainOrder)];
      return usual("Window", ...lists.filter((items) => items.length > 0).map((items) => explainList(items)));
    }
    case "sort":
      return usual("Sort", explainList(plan.order.map(explainOrder)), plan.global, 0);
    case "hashAggregate":
      return describeAggregate(plan, columns);
    case "localLimit":
      return usual("LocalLimit", plan.limit);
    case "globalLimit":
      return usual("GlobalLimit", endOf(plan), plan.offset);
    case "collectLimit":
      return usual("CollectLimit", endOf(plan), ...(plan.offset === 0 ? [] : [plan.offset]));
    case "collectTail":
      return usual("CollectTail", plan.limit);
    case "takeOrdered": {
      const order = explainList(plan.order.map(explainOrder), ",");
      const offset = plan.offset === 0 ? "" : ` offset=${plan.offset},`;
      const line = `TakeOrderedAndProject(limit=${endOf(plan)},${offset} orderBy=${order}, output=${list(plan.output, ",")})`;
      return { ...usual("TakeOrderedAndProject", endOf(plan), order, list(plan.list)), line };
    }
    case "coalesce":
      return usual("Coalesce", plan.partitions);
    case "union":
      return { name: "Union", line: "Union", details: [] };
    case "join":
      return describeJoin(plan);
    case "exchange":
      return usual("Exchange", text.partitioningText(plan), plan.origin, `[plan_id=${plan.planId}]`);
    case "broadcastExchange":
      return usual("BroadcastExchange", text.broadcastModeText(plan), `[plan_id=${plan.planId}]`);
    case "reusedExchange":
      return { ...usual("ReusedExchange", list(plan.output), describe(plan.target).line), details: [output] };
    case "queryStage": {
      const source = exchangeBehind(plan);
      if (source === undefined) return usual("TableCacheQueryStage", plan.id);
      return usual(source.kind === "exchange" ? "ShuffleQueryStage" : "BroadcastQueryStage", plan.id);
    }
    case "shuffleRead":
      return plan.manner === "" ? usual("AQEShuffleRead") : usual("AQEShuffleRead", plan.manner);
    case "adaptive":
      return usual("AdaptiveSparkPlan", `isFinalPlan=${plan.resultStage !== undefined}`);
  }
}

/** Spark counts a limit from the first row, and writes none as -1. */
function endOf({ offset, limit }: physical.Limit | physical.TakeOrdered): number {
  return limit === Infinity ? -1 : offset + limit;
}

function describeFileScan(plan: physical.FileScan, output: string): Description {
  const properties = Object.entries(scanProperties(plan));
  const short = properties.map(
    ([key, value]) =>
      `${key}: ${value.length > MAX_PROPERTY_LENGTH ? `${value.slice(0, MAX_PROPERTY_LENGTH - 3)}...` : value}`,
  );
  const full = properties.filter(([key, value]) => value !== "[]" && key !== "DataFilters" && key !== "Format");
  return {
    name: `Scan ${plan.relation.format} `,
    line: `FileScan ${plan.relation.format} ${list(plan.output, ",")} ${short.join(", ")}`,
    details: [output, ...full.map(([key, value]) => `${key}: ${value}`)],
  };
}

function describeAggregate(plan: physical.HashAggregate, input: string): Description {
  const functions = text.functionTexts(plan);
  // A final value goes by the text of its call.
  const values = new Map(
    plan.parts.map(({ call, result }) => [result.id, { ...result, name: explainExpression(call) }]),
  );
  const attributes = plan.results === undefined ? plan.parts.flatMap(({ buffers }) => buffers) : [...values.values()];
  const results = plan.results?.map((item) => replaceAttributes(item, values)) ?? plan.output;
  return {
    name: "HashAggregate",
    line: `HashAggregate(keys=${list(plan.keys)}, functions=${explainList(functions)})`,
    details: [
      input,
      counted("Keys", texts(plan.keys)),
      counted("Functions", functions),
      counted("Aggregate Attributes", texts(attributes)),
      counted("Results", texts(results)),
    ],
  };
}

function describeJoin(plan: physical.Join): Description {
  const name = JOIN_NAMES[plan.strategy] + (plan.skewed ? "(skew=true)" : "");
  const [left, right] = [texts(plan.keys.map((key) => key.left)), texts(plan.keys.map((key) => key.right))];
  const type = text.joinTypeText(plan);
  const build = plan.build === "left" ? "BuildLeft" : "BuildRight";
  const condition = plan.condition === undefined ? [] : [explainExpression(plan.condition)];
  const keyed = [explainList(left), explainList(right), type];
  const args = {
    broadcastHash: [...keyed, build, ...condition, plan.nullAware],
    sortMerge: [...keyed, ...condition],
    shuffledHash: [...keyed, build, ...condition],
    broadcastNestedLoop: [build, type, ...condition],
    cartesian: condition,
  }[plan.strategy];
  const keys = left.length === 0 ? [] : [counted("Left keys", left), counted("Right keys", right)];
  const suffix = plan.strategy === "sortMerge" || plan.strategy === "cartesian" ? type : `${type} ${build}`;
  return {
    name: `${name} ${suffix}`,
    line: `${name} ${args.join(", ")}`.trimEnd(),
    details: [...keys, `Join type: ${type}`, `Join condition: ${condition[0] ?? "None"}`],
  };
}
