import { toAttribute } from "../tree/builders.ts";
import type { Expression, NamedExpression } from "../tree/expression.ts";
import { idsOf, referencesOf } from "../tree/expressions.ts";
import { outputOf } from "../tree/output.ts";
import type { LogicalPlan } from "../tree/plan.ts";
import { project } from "./build.ts";
import { unsupported } from "./errors.ts";
import { extractWindows, hasWindow } from "./extract-windows.ts";
import type { SelectList } from "./select-list.ts";

function projectWithWindows(items: readonly NamedExpression[], child: LogicalPlan): LogicalPlan {
  const { list, plan } = extractWindows(items, child);
  return project(list, plan);
}

/**
 * Computes a select list. Generators and the aliases that other items name come first, each as soon as what it reads
 * is there, so that none is computed twice.
 */
export function buildProjection(select: SelectList, child: LogicalPlan): LogicalPlan {
  let { items, generators } = select;
  let plan = child;
  if (generators.some(({ args }) => args.some(hasWindow))) {
    throw unsupported("a window function inside a generator: give it an alias first", {});
  }
  while (select.lateral || generators.length > 0) {
    const available = idsOf(outputOf(plan));
    const isReady = (expressions: readonly Expression[]): boolean =>
      referencesOf(expressions).every(({ id }) => available.has(id));
    const generator = generators.find(({ args }) => isReady(args));
    if (generator !== undefined) {
      plan = { ...generator, child: plan };
      generators = generators.filter((other) => other !== generator);
      continue;
    }
    const named = idsOf(referencesOf([...items, ...generators.flatMap(({ args }) => args)]));
    const ready = new Set(items.filter((item) => item.kind === "alias" && named.has(item.id) && isReady([item])));
    if (ready.size === 0) break;
    plan = projectWithWindows([...outputOf(plan), ...ready], plan);
    items = items.map((item) => (ready.has(item) ? toAttribute(item) : item));
  }
  return projectWithWindows(items, plan);
}
