// When one plan appears twice in a query, as in a self-join, the second copy needs ids of its own.
import { newId } from "../tree/builders.ts";
import type { Attribute, Expression } from "../tree/expression.ts";
import { mapChildren } from "../tree/expressions.ts";
import type { LogicalPlan } from "../tree/plan.ts";
import { childPlans, mapChildPlans, mapExpressions, replaceOuterReferences } from "../tree/plans.ts";

const originals = new WeakMap<LogicalPlan, LogicalPlan>();

/** Whether a plan is `original` or a copy of it. */
export function isCopyOf(plan: LogicalPlan | undefined, original: LogicalPlan): boolean {
  return plan !== undefined && (plan === original || isCopyOf(originals.get(plan), original));
}

/** The same plans, with a copy in place of any that defines an id of one before it. */
export function withDistinctIds(plans: readonly LogicalPlan[]): LogicalPlan[] {
  const taken = new Set<number>();
  return plans.map((plan) => {
    const ids = definedIds(plan);
    if (ids.some((id) => taken.has(id))) return withFreshIds(plan);
    for (const id of ids) taken.add(id);
    return plan;
  });
}

function definedIds(root: LogicalPlan): number[] {
  const ids: number[] = [];
  const pending = [root];
  for (let plan = pending.pop(); plan !== undefined; plan = pending.pop()) {
    for (const { id } of definitionsOf(plan)) ids.push(id);
    for (const child of childPlans(plan)) pending.push(child);
  }
  return ids;
}

function definitionsOf(plan: LogicalPlan): readonly { readonly id: number }[] {
  if ("output" in plan) return plan.output;
  if ("list" in plan) return plan.list.filter((item) => item.kind === "alias");
  return plan.kind === "generate" ? plan.generatorOutput : [];
}

/** References to the query around a subquery stay as they are. */
export function withFreshIds(root: LogicalPlan): LogicalPlan {
  const fresh = new Map<number, number>();
  const renew = <T extends { readonly id: number }>(item: T): T => ({ ...item, id: fresh.get(item.id) ?? item.id });

  const copyExpression = (expression: Expression): Expression => {
    const copy = mapChildren(expression, copyExpression);
    if (copy.kind === "attribute" || copy.kind === "alias") return renew(copy);
    if (copy.kind !== "subquery") return copy;
    const outer = new Map<number, Attribute>(copy.outer.map((column) => [column.id, renew(column)]));
    const plan = withFreshIds(replaceOuterReferences(copy.plan, outer));
    return { ...copy, id: newId(), outer: [...outer.values()], plan };
  };

  const copyPlan = (plan: LogicalPlan): LogicalPlan => {
    const withChildren = mapChildPlans(plan, copyPlan);
    for (const { id } of definitionsOf(plan)) if (!fresh.has(id)) fresh.set(id, newId());
    let copy = mapExpressions(withChildren, copyExpression);
    if ("output" in copy) copy = { ...copy, output: copy.output.map(renew) };
    if (copy.kind === "generate") copy = { ...copy, generatorOutput: copy.generatorOutput.map(renew) };
    if (copy !== plan) originals.set(copy, plan);
    return copy;
  };

  return copyPlan(root);
}
