// The runtime operator for each physical operator that only transforms its partition.
import { generatorSql } from "../../codegen/generator.ts";
import type { Operator } from "../../runtime/steps.ts";
import type * as physical from "../physical.ts";
import { lowerAggregate } from "./aggregate.ts";
import { columnsOf, type Compiler } from "./compiler.ts";
import { lowerWindow } from "./window.ts";

export type UnaryPlan =
  | physical.Project
  | physical.Filter
  | physical.Expand
  | physical.Generate
  | physical.Sample
  | physical.Window
  | physical.Sort
  | physical.HashAggregate
  | physical.Limit
  | physical.TakeOrdered;

export function lowerUnary(plan: UnaryPlan, input: Operator, compiler: Compiler): Operator {
  switch (plan.kind) {
    case "project":
      return compiler.project(input, plan.list);
    case "filter":
      return compiler.filter(input, plan.condition, plan.output);
    case "expand": {
      const projections = plan.projections.map((row) => row.map((expression) => compiler.sql(expression)));
      return { kind: "expand", input, projections, columns: columnsOf(plan.output) };
    }
    case "generate": {
      const lists = generatorSql({ ...plan, args: plan.args.map((arg) => compiler.bound(arg)) }, compiler.context);
      const passed = compiler.computed(plan.output.slice(0, -lists.length));
      const generated = columnsOf(plan.generatorOutput).map((column, index) => ({ ...column, sql: lists[index]! }));
      return { kind: "generate", input, columns: [...passed, ...generated] };
    }
    case "sample": {
      const { lowerBound, upperBound, withReplacement, seed } = plan;
      return { kind: "sample", input, lowerBound, upperBound, withReplacement, seed };
    }
    case "window":
      return lowerWindow(plan, input, compiler);
    case "sort":
      return plan.implied ? input : { kind: "sort", input, order: compiler.sortKeys(plan.order) };
    case "hashAggregate":
      return lowerAggregate(plan, input, compiler);
    case "localLimit":
    case "globalLimit":
    case "collectLimit":
      return { kind: "limit", input, offset: plan.offset, limit: plan.limit === Infinity ? null : plan.limit };
    case "collectTail":
      return { kind: "tail", input, limit: plan.limit };
    case "takeOrdered": {
      const { offset, limit, order, list } = plan;
      const top: Operator = { kind: "topN", input, order: compiler.sortKeys(order), limit: offset + limit };
      return compiler.project(offset === 0 ? top : { kind: "limit", input: top, offset, limit }, list);
    }
  }
}
