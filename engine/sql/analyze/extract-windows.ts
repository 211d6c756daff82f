// Moves window calls out of expressions and into Window nodes, one for each partitioning and order.
import { isConstant } from "../functions/constants.ts";
import { alias, toAttribute } from "../tree/builders.ts";
import { canonicalExpression } from "../tree/canonical.ts";
import type { Alias, Expression, NamedExpression, WindowCall } from "../tree/expression.ts";
import { containsKind, distinctById, idsOf, mapChildren, referencesOf, replaceNodes } from "../tree/expressions.ts";
import { outputOf } from "../tree/output.ts";
import type { LogicalPlan } from "../tree/plan.ts";
import { isNondeterministic, project } from "./build.ts";

export function hasWindow(expression: Expression): boolean {
  return containsKind(expression, "windowCall");
}

/** Gives a plan that computes the window calls, and the list in terms of its columns. */
export function extractWindows(
  list: readonly NamedExpression[],
  child: LogicalPlan,
): { list: readonly NamedExpression[]; plan: LogicalPlan } {
  if (!list.some(hasWindow)) return { list, plan: child };
  const inputs = new Map<string, Alias>();
  const calls: (Alias & { child: WindowCall })[] = [];

  const asInput = (expression: Expression): Expression => {
    if (expression.kind === "attribute" || (isConstant(expression) && !isNondeterministic(expression)))
      return expression;
    const key = canonicalExpression(expression);
    const input = inputs.get(key) ?? alias(expression, `_w${inputs.size}`);
    inputs.set(key, input);
    return toAttribute(input);
  };
  const asColumn = (call: WindowCall, name: string, id?: number): NamedExpression => {
    const named = alias(mapChildren(call, asInput), name, id) as Alias & { child: WindowCall };
    calls.push(named);
    return toAttribute(named);
  };
  const rewritten = list.map((item): NamedExpression => {
    if (item.kind === "attribute") return item;
    if (item.child.kind === "windowCall") return asColumn(item.child, item.name, item.id);
    const value = replaceNodes(item.child, (node) => {
      return node.kind === "windowCall" ? asColumn(node, `_we${calls.length}`) : undefined;
    });
    return alias(value, item.name, item.id);
  });

  const available = idsOf(outputOf(child));
  const carried = referencesOf([...rewritten, ...calls]).filter(({ id }) => available.has(id));
  // A window call may itself stand in the arguments of another.
  const before = extractWindows(distinctById<NamedExpression>([...carried, ...inputs.values()]), child);
  return { list: rewritten, plan: stackWindows(calls, project(before.list, before.plan)) };
}

function stackWindows(calls: readonly (Alias & { child: WindowCall })[], input: LogicalPlan): LogicalPlan {
  const groups = new Map<string, (Alias & { child: WindowCall })[]>();
  for (const call of calls) {
    const { partitionBy, orderBy } = call.child;
    const order = orderBy.map((item) => [canonicalExpression(item.child), item.ascending, item.nullsFirst]);
    const key = JSON.stringify([partitionBy.map((expression) => canonicalExpression(expression)), order]);
    groups.set(key, [...(groups.get(key) ?? []), call]);
  }
  return [...groups.values()].reduce<LogicalPlan>((child, list) => {
    const { partitionBy = [], orderBy = [] } = list[0]?.child ?? {};
    return { kind: "window", list, partitionBy, orderBy, child };
  }, input);
}
