// SELECT, with or without GROUP BY and HAVING.
import { alias, toAttribute } from "../tree/builders.ts";
import { canonicalExpression } from "../tree/canonical.ts";
import type { Attribute, Expression, NamedExpression, Subquery } from "../tree/expression.ts";
import { containsKind, idsOf, nodesOfKind, referencesOf, replaceNodes } from "../tree/expressions.ts";
import { outputOf } from "../tree/output.ts";
import type { ParsedExpression, Positioned } from "../tree/parsed-expression.ts";
import type { GroupBy } from "../tree/parsed-plan.ts";
import { parsedExpressionsOf } from "../tree/parsed-traversal.ts";
import type { Aggregate, LogicalPlan } from "../tree/plan.ts";
import { replaceAttributes } from "../tree/plans.ts";
import { isNondeterministic, project } from "./build.ts";
import { checkNoGroupingCall } from "./checks.ts";
import { analysisError, quoteExpression } from "./errors.ts";
import { hasWindow } from "./extract-windows.ts";
import { filterOver } from "./filters.ts";
import { expandSets, type Keys, resolveKeys } from "./grouping-keys.ts";
import { bindToGroups, GroupColumns, type Groups, groupsOf, hasAggregate, keepName } from "./groups.ts";
import { resolveHaving } from "./having.ts";
import { buildProjection } from "./projection.ts";
import { provide } from "./provide.ts";
import { analyzeChild, type Context } from "./scope.ts";
import { aliasDefinitions, resolveSelectList, type SelectList } from "./select-list.ts";
import { scopeWithTimeWindow } from "./time-windows.ts";

export function selectFrom(
  child: LogicalPlan,
  list: readonly ParsedExpression[],
  context: Context,
  at: Positioned,
): LogicalPlan {
  const scope = scopeWithTimeWindow(list, child, context);
  // A star must not take in the column that was added for a time window.
  const select = resolveSelectList(scope.input === child ? list : withStarsOf(child, list), scope);
  const expressions = expressionsIn(select);
  const input = providedFor(scope.input, select, []);
  if (hasAggregate(expressions)) return aggregateSelect(select, { keys: [] }, input, undefined, at);
  expressions.forEach(checkNoGroupingCall);
  return buildProjection(select, input);
}

function withStarsOf(child: LogicalPlan, list: readonly ParsedExpression[]): ParsedExpression[] {
  return list.map((item) => (item.kind === "star" ? { ...item, origin: item.origin ?? (() => child) } : item));
}

export function analyzeGroupBy(node: GroupBy, context: Context, having?: ParsedExpression): LogicalPlan {
  const scope = scopeWithTimeWindow(parsedExpressionsOf(node), analyzeChild(node.child, context), context);
  const select = resolveSelectList(node.list, scope);
  const keys = resolveKeys(node, select, scope);
  const condition = having && resolveHaving(having, select, keys.keys, scope);
  const input = providedFor(scope.input, select, [...keys.keys, ...(condition === undefined ? [] : [condition])]);
  const filter = condition && { condition, at: having };
  return aggregateSelect(select, keys, input, filter, { ...node, inferred: node.grouping === "all" });
}

function expressionsIn({ items, generators }: SelectList): Expression[] {
  return [...items, ...generators.flatMap(({ args }) => args)];
}

/** The keys of a USING join are the only columns that a select list can name and its input may lack. */
function providedFor(input: LogicalPlan, select: SelectList, more: readonly Expression[]): LogicalPlan {
  const own = idsOf([
    ...select.items.filter((item) => item.kind === "alias"),
    ...select.generators.flatMap((generator) => generator.generatorOutput),
  ]);
  return provide(
    input,
    referencesOf([...expressionsIn(select), ...more]).filter(({ id }) => !own.has(id)),
  );
}

function groupedInput({ keys, sets }: Keys, input: LogicalPlan): Pick<Aggregate, "grouping" | "child"> {
  return sets === undefined ? { grouping: keys, child: input } : expandSets(keys, sets, input);
}

function aggregateSelect(
  written: SelectList,
  writtenKeys: Keys,
  writtenInput: LogicalPlan,
  having: { readonly condition: Expression; readonly at: Positioned } | undefined,
  at: Positioned & { readonly inferred?: boolean },
): LogicalPlan {
  const { select, keys, input } = withRandomKeysComputed(written, writtenKeys, writtenInput);
  checkCorrelatedItems(select, keys, at);
  const grouped = groupedInput(keys, input);
  const groups = groupsOf(grouped);
  const ungrouped = (column: Attribute): Error => ungroupedError(column, groups, at);
  const isPlain = !select.lateral && select.generators.length === 0 && !select.items.some(hasWindow);
  if (isPlain) {
    const list = select.items.map((item) => bindToGroups(item, groups, keepName, ungrouped) as NamedExpression);
    const aggregate: LogicalPlan = { kind: "aggregate", ...grouped, list };
    return having === undefined ? aggregate : filterOver(aggregate, having.condition, having.at);
  }

  // Windows, generators and lateral aliases see whole groups, so they go above the aggregate and its HAVING.
  const columns = new GroupColumns([]);
  const bind = (expression: Expression): Expression => bindToGroups(expression, groups, columns.place, ungrouped);
  const items = select.items.map((item) => bind(item) as NamedExpression);
  const generators = select.generators.map((generator) => ({ ...generator, args: generator.args.map(bind) }));
  let plan: LogicalPlan = { kind: "aggregate", ...grouped, list: columns.added };
  if (having !== undefined) {
    plan = filterOver(plan, replaceAttributes(having.condition, aliasDefinitions(select)), having.at);
  }
  return buildProjection({ ...select, items, generators }, plan);
}

/** A key such as `floor(rand() * 3)` must be drawn once for each row, before the rows are grouped. */
function withRandomKeysComputed(
  select: SelectList,
  keys: Keys,
  input: LogicalPlan,
): { select: SelectList; keys: Keys; input: LogicalPlan } {
  const random = keys.keys.filter(isNondeterministic);
  if (random.length === 0) return { select, keys, input };
  const computed = new Map(random.map((key) => [canonicalExpression(key), alias(key, "_nondeterministic")]));
  const replace = (expression: Expression): Expression =>
    replaceNodes(expression, (node) => {
      const column = node.kind === "alias" ? undefined : computed.get(canonicalExpression(node));
      return column && toAttribute(column);
    });
  return {
    select: { ...select, items: select.items.map((item) => replace(item) as NamedExpression) },
    keys: { ...keys, keys: keys.keys.map(replace) },
    input: project([...outputOf(input), ...computed.values()], input),
  };
}

function checkCorrelatedItems({ items }: SelectList, { keys }: Keys, at: Positioned): void {
  const allowed = idsOf(nodesOfKind(nodesOfKind(items, "aggregateCall"), "subquery"));
  const isStray = ({ id, form, outer }: Subquery): boolean => form === "scalar" && outer.length > 0 && !allowed.has(id);
  if (keys.some((key) => containsKind(key, "subquery")) || !nodesOfKind(items, "subquery").some(isStray)) return;
  const message = "A correlated scalar subquery must be in GROUP BY or inside an aggregate function, such as first().";
  throw analysisError("SCALAR_SUBQUERY_IS_IN_GROUP_BY_OR_AGGREGATE_FUNCTION", message, at);
}

function ungroupedError(column: Attribute, { keys }: Groups, at: Positioned & { readonly inferred?: boolean }): Error {
  const name = quoteExpression(column);
  if (keys.length > 0) {
    const message = `The column ${name} is neither in GROUP BY nor aggregated. Add it there, or use any_value(${column.name}).`;
    return analysisError("MISSING_AGGREGATION", message, at);
  }
  const message = `The query mixes aggregate functions with the column ${name}. Add a GROUP BY, or use OVER.`;
  return analysisError(at.inferred === true ? "UNRESOLVED_ALL_IN_GROUP_BY" : "MISSING_GROUP_BY", message, at);
}
