// What the rules may assume of expressions and plans.
import type { Attribute, Expression } from "../tree/expression.ts";
import { childrenOf, findNode, idsOf } from "../tree/expressions.ts";
import type { LogicalPlan, Range } from "../tree/plan.ts";
import { isNullIntolerant } from "./functions.ts";

/** Whether it holds a subquery that becomes a join. An uncorrelated scalar one is only a constant not yet known. */
export function needsJoin(expression: Expression): boolean {
  return findNode(expression, isJoinSubquery) !== undefined;
}

export function isJoinSubquery(node: Expression): boolean {
  return node.kind === "subquery" && (node.form !== "scalar" || node.outer.length > 0);
}

/** Columns of which a null in any one makes the expression null. */
function nullingColumns(expression: Expression): Attribute[] {
  switch (expression.kind) {
    case "attribute":
      return [expression];
    case "cast":
    case "field":
      return nullingColumns(expression.child);
    case "call":
      return isNullIntolerant(expression) ? expression.args.flatMap(nullingColumns) : [];
    default:
      return [];
  }
}

/** Columns that are not null in any row for which the condition is true. */
export function notNullColumns(condition: Expression): Attribute[] {
  if (condition.kind !== "call") return nullingColumns(condition);
  switch (condition.name) {
    case "and":
      return condition.args.flatMap(notNullColumns);
    case "or": {
      const [first = [], ...others] = condition.args.map(notNullColumns);
      const otherIds = others.map(idsOf);
      return first.filter(({ id }) => otherIds.every((ids) => ids.has(id)));
    }
    case "isnotnull":
    case "in":
      return nullingColumns(condition.args[0]!);
    default:
      return nullingColumns(condition);
  }
}

/**
 * Putting definitions in place of columns can double an expression at each step of a long chain, and DuckDB limits
 * how deep one may be. Rules stop short of this many nodes.
 */
export const MAX_INLINED_NODES = 100;

export function nodeCount(expression: Expression): number {
  return childrenOf(expression).reduce((sum, child) => sum + nodeCount(child), 1);
}

export function rangeLength({ start, end, step }: Pick<Range, "start" | "end" | "step">): number {
  const count = (end - start + step + (step > 0n ? -1n : 1n)) / step;
  return count > 0n ? Number(count) : 0;
}

/** The most rows that a plan can give. */
export function maxRows(plan: LogicalPlan): number {
  switch (plan.kind) {
    case "oneRow":
      return 1;
    case "range":
      return rangeLength(plan);
    case "localRelation":
    case "inlineTable":
      return plan.rows.length;
    case "aggregate":
      return plan.grouping.length === 0 ? 1 : maxRows(plan.child);
    case "globalLimit":
    case "tail":
      return Math.min(plan.count, maxRows(plan.child));
    case "project":
    case "filter":
    case "sort":
    case "window":
    case "localLimit":
    case "offset":
    case "repartition":
    case "repartitionByExpression":
      return maxRows(plan.child);
    case "union":
      return plan.children.reduce((sum, child) => sum + maxRows(child), 0);
    default:
      return Infinity;
  }
}

/** A run of LIMIT and OFFSET, as one. */
export interface Slice {
  readonly offset: number;
  /** Infinity if there is none. */
  readonly limit: number;
  readonly child: LogicalPlan;
}

export function sliceOf(plan: LogicalPlan): Slice {
  if (plan.kind === "offset") {
    const { offset, limit, child } = sliceOf(plan.child);
    return { offset: offset + plan.count, limit: Math.max(0, limit - plan.count), child };
  }
  if (plan.kind !== "globalLimit") return { offset: 0, limit: Infinity, child: plan };
  const below = plan.child.kind === "localLimit" && plan.child.count >= plan.count ? plan.child.child : plan.child;
  const inner = sliceOf(below);
  return { ...inner, limit: Math.min(inner.limit, plan.count) };
}
