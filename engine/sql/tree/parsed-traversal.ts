import type { ParsedExpression, WindowSpec } from "./parsed-expression.ts";
import type { ParsedPlan } from "./parsed-plan.ts";

/** A subquery's children are its IN values, never its plan. */
export function parsedChildren(expression: ParsedExpression): readonly ParsedExpression[] {
  switch (expression.kind) {
    case "function": {
      const { args, filter, withinGroup = [] } = expression;
      return [...args, ...(filter === undefined ? [] : [filter]), ...withinGroup.map((item) => item.child)];
    }
    case "udfCall":
      return expression.args;
    case "over":
      return [expression.child, ...windowExpressions(expression.window)];
    case "as":
    case "castTo":
    case "ordered":
      return [expression.child];
    case "extract":
      return [expression.child, expression.key];
    case "updateField":
      return expression.value === undefined ? [expression.child] : [expression.child, expression.value];
    case "arrow":
      return [expression.body];
    case "query":
      return expression.values;
    default:
      return [];
  }
}

function windowExpressions({ partitionBy, orderBy }: WindowSpec): ParsedExpression[] {
  return [...partitionBy, ...orderBy.map((item) => item.child)];
}

export function parsedChildPlans(plan: ParsedPlan): readonly ParsedPlan[] {
  if ("child" in plan) return [plan.child];
  return "left" in plan ? [plan.left, plan.right] : [];
}

export function parsedExpressionsOf(plan: ParsedPlan): readonly ParsedExpression[] {
  switch (plan.kind) {
    case "values":
      return plan.rows.flat();
    case "tableFunction":
    case "hint":
      return plan.args;
    case "select":
      return plan.list;
    case "where":
    case "having":
    case "join":
      return plan.condition === undefined ? [] : [plan.condition];
    case "groupBy": {
      const elements = plan.grouping === "all" ? [] : plan.grouping;
      return [...elements.flatMap((item) => (item.kind === "key" ? [item.key] : item.sets.flat())), ...plan.list];
    }
    case "pivot":
      return [...(plan.grouping ?? []), plan.column, ...plan.values, ...plan.aggregates];
    case "unpivot":
      return [...(plan.ids ?? []), ...(plan.values ?? []).flatMap((set) => set.columns)];
    case "lateralView":
      return [plan.generator];
    case "orderBy":
      return plan.order;
    case "limit":
    case "offset":
    case "tail":
      return [plan.count];
    case "distributeBy":
      return plan.keys;
    case "withColumns":
      return plan.columns.map(([, value]) => value);
    case "dropColumns":
      return plan.columns.filter((column) => typeof column !== "string");
    case "withWindows":
      return plan.windows.flatMap(({ window }) => windowExpressions(window));
    default:
      return [];
  }
}

/** The plans of a node's common tables and subqueries. */
export function parsedInnerPlans(plan: ParsedPlan): ParsedPlan[] {
  if (plan.kind === "with") return plan.tables.map((table) => table.plan);
  const within = (expression: ParsedExpression): ParsedPlan[] => [
    ...(expression.kind === "query" ? [expression.plan] : []),
    ...parsedChildren(expression).flatMap(within),
  ];
  return parsedExpressionsOf(plan).flatMap(within);
}

/** Every table name in a plan, so that a session can read the schemas of files before analysis. */
export function relationsOf(root: ParsedPlan): (readonly string[])[] {
  const names: (readonly string[])[] = [];
  const pending = [root];
  for (let plan = pending.pop(); plan !== undefined; plan = pending.pop()) {
    if (plan.kind === "relation") names.push(plan.name);
    pending.push(...parsedChildPlans(plan), ...parsedInnerPlans(plan));
  }
  return names;
}
