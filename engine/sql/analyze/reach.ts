// Filters and sorts can read more than their child's output: what projections below have dropped, and the keys and
// aggregate functions of the nearest aggregate.
import type { Expression } from "../tree/expression.ts";
import { distinctById, findNode, idsOf, referencesOf } from "../tree/expressions.ts";
import { outputOf } from "../tree/output.ts";
import type { Positioned } from "../tree/parsed-expression.ts";
import type { Aggregate, LogicalPlan } from "../tree/plan.ts";
import { isGroupingCall } from "./build.ts";
import { unresolvedColumn } from "./errors.ts";
import { bindToGroups, GroupColumns, groupsOf, hasAggregate } from "./groups.ts";
import { provide } from "./provide.ts";
import { type Context, lookupIn, passesColumns, type Scope, scopeOf } from "./scope.ts";

export function nearestAggregate(start: LogicalPlan): Aggregate | undefined {
  let plan = start;
  while (passesColumns(plan)) plan = plan.child;
  return plan.kind === "aggregate" ? plan : undefined;
}

export function reachingScope(child: LogicalPlan, context: Context): Scope {
  const aggregate = nearestAggregate(child);
  const aggregateInput = aggregate && groupsOf(aggregate).input;
  const lookup: Scope["lookup"] = (reference) => {
    let found = lookupIn(child, reference);
    for (let plan = child; found === undefined && passesColumns(plan); plan = plan.child) {
      if (plan.kind === "project") found = reference.among(outputOf(plan.child));
    }
    return found ?? (aggregateInput && lookupIn(aggregateInput, reference));
  };
  return { ...scopeOf(child, context), lookup, aggregateInput };
}

/** Widens `child` until it has all that the expressions read, and gives them in terms of its columns. */
export function reachFor(
  child: LogicalPlan,
  expressions: readonly Expression[],
  at: Positioned,
): { input: LogicalPlan; expressions: readonly Expression[] } {
  const visible = idsOf(outputOf(child));
  const isPlain = (expression: Expression): boolean =>
    !hasAggregate([expression]) &&
    findNode(expression, isGroupingCall) === undefined &&
    referencesOf([expression]).every(({ id }) => visible.has(id));
  if (expressions.every(isPlain)) return { input: child, expressions };
  const aggregate = nearestAggregate(child);
  if (aggregate === undefined) return { input: provide(child, referencesOf(expressions)), expressions };

  const columns = new GroupColumns(aggregate.list);
  const bound = expressions.map((expression) => {
    if (isPlain(expression)) return expression;
    return bindToGroups(expression, groupsOf(aggregate), columns.place, (column) => {
      return unresolvedColumn([column.name], outputOf(child), at);
    });
  });
  return { input: provide(child, distinctById([...columns.added, ...referencesOf(bound)])), expressions: bound };
}
