// Merges a projection into the projection or aggregate below it, unless that would compute something twice.
import { alias } from "../tree/builders.ts";
import type { Alias, Expression, NamedExpression } from "../tree/expression.ts";
import { containsKind, nodesOfKind } from "../tree/expressions.ts";
import type { LogicalPlan, Project } from "../tree/plan.ts";
import { replaceAttributes, transformPlanUp } from "../tree/plans.ts";
import { definitionsOf, project } from "./build.ts";
import { isDeterministic } from "./functions.ts";
import { MAX_INLINED_NODES, needsJoin, nodeCount } from "./properties.ts";

/**
 * DuckDB's time to plan nested projections grows much faster than their number. Past this many, small expressions
 * are repeated instead, and DuckDB computes the copies once.
 */
const LONG_CHAIN = 8;
const SMALL_NODES = 24;

export function collapseProjects(plan: LogicalPlan): LogicalPlan {
  return transformPlanUp(plan, (node) => (node.kind === "project" ? collapse(node) : node));
}

function collapse(upper: Project): LogicalPlan {
  const lower = upper.child;
  if (lower.kind !== "project" && lower.kind !== "aggregate") return project(lower, upper.list);
  const list = merge(upper.list, lower.list, chainLength(lower) >= LONG_CHAIN);
  if (list === undefined) return project(lower, upper.list);
  return lower.kind === "project" ? project(lower.child, list) : { ...lower, list };
}

function chainLength(plan: LogicalPlan): number {
  let length = 0;
  for (let node = plan; node.kind === "project" && length < LONG_CHAIN; node = node.child) length++;
  return length;
}

function merge(
  upper: readonly NamedExpression[],
  lower: readonly NamedExpression[],
  repeatsSmall: boolean,
): NamedExpression[] | undefined {
  const aliases = new Map<number, Alias>();
  for (const item of lower) if (item.kind === "alias") aliases.set(item.id, item);
  const computed = upper.filter((item) => item.kind === "alias");
  const passed = new Set(upper.filter((item) => item.kind === "attribute").map(({ id }) => id));
  const used = new Set<number>();
  for (const { id } of nodesOfKind(computed, "attribute")) {
    const definition = aliases.get(id)?.child;
    if (definition === undefined || isCheap(definition)) continue;
    const isRepeated = used.has(id) || passed.has(id);
    if (!canMove(definition) || (isRepeated && !(repeatsSmall && isSmall(definition)))) return undefined;
    used.add(id);
  }
  // Inside a lambda a definition would run for each element, and a subquery needs its outer columns to stay columns.
  if (used.size > 0 && computed.some((item) => containsKind(item, "lambda") || needsJoin(item))) return undefined;

  const definitions = definitionsOf(lower);
  return upper.map((item) =>
    item.kind === "attribute"
      ? (aliases.get(item.id) ?? item)
      : alias(replaceAttributes(item.child, definitions), item.name, item.id),
  );
}

function isCheap(expression: Expression): boolean {
  if (expression.kind === "field") return isCheap(expression.child);
  return expression.kind === "attribute" || expression.kind === "literal";
}

function isSmall(definition: Expression): boolean {
  return (
    nodeCount(definition) <= SMALL_NODES && !containsKind(definition, "udf") && !containsKind(definition, "subquery")
  );
}

function canMove(definition: Expression): boolean {
  return isDeterministic(definition) && nodeCount(definition) < MAX_INLINED_NODES;
}
