// Small constructors that the rules share.
import { alias, call, conjunction, literal, newId, toAttribute } from "../tree/builders.ts";
import type { Attribute, Expression, NamedExpression } from "../tree/expression.ts";
import { nodesOfKind, referencesOf, replaceNodes } from "../tree/expressions.ts";
import { canonicalExpression } from "../tree/canonical.ts";
import { outputOf } from "../tree/output.ts";
import type { Aggregate, Join, LogicalPlan, Project } from "../tree/plan.ts";

export function filter(child: LogicalPlan, conditions: readonly Expression[]): LogicalPlan {
  const condition = conjunction(conditions);
  return condition === undefined ? child : { kind: "filter", child, condition };
}

/** Leaves the projection out if the child already gives just these columns. */
export function project(child: LogicalPlan, list: readonly NamedExpression[]): LogicalPlan {
  return areColumns(list, outputOf(child)) ? child : { kind: "project", child, list };
}

export function aggregate(
  child: LogicalPlan,
  grouping: readonly Expression[],
  list: readonly NamedExpression[],
): Aggregate {
  return { kind: "aggregate", child, grouping, list };
}

export function join(
  left: LogicalPlan,
  right: LogicalPlan,
  joinType: Join["joinType"],
  conditions: readonly Expression[],
): Join {
  return { kind: "join", left, right, joinType, condition: conjunction(conditions) };
}

export function emptyRelation(output: readonly Attribute[]): LogicalPlan {
  return { kind: "localRelation", output, rows: [] };
}

export function ifElse(condition: Expression, then: Expression, otherwise?: Expression): Expression {
  const fallback = otherwise ?? literal(null, then.type);
  return call("if", [condition, then, fallback], then.type, then.nullable || fallback.nullable);
}

export function coalesce(first: Expression, second: Expression): Expression {
  return call("coalesce", [first, second], first.type, first.nullable && second.nullable);
}

/** A column like this one that is not this one. */
export function freshColumn(column: Attribute): Attribute {
  return { ...column, id: newId() };
}

/** Whether `list` is just `columns`, in order. */
export function areColumns(list: readonly NamedExpression[], columns: readonly Attribute[]): boolean {
  return (
    list.length === columns.length &&
    list.every((item, index) => item.kind === "attribute" && item.id === columns[index]!.id)
  );
}

export function readsOnly(expression: Expression, ids: ReadonlySet<number>): boolean {
  return referencesOf([expression]).every(({ id }) => ids.has(id));
}

/** What each alias of a list stands for, by its id. */
export function definitionsOf(list: readonly NamedExpression[]): Map<number, Expression> {
  const definitions = new Map<number, Expression>();
  for (const item of list) if (item.kind === "alias") definitions.set(item.id, item.child);
  return definitions;
}

/** Pairs columns with their counterparts at the same positions. */
export function byPosition(from: readonly Attribute[], to: readonly Expression[]): Map<number, Expression> {
  return new Map(from.map((column, index) => [column.id, to[index]!]));
}

export function partition<T>(items: readonly T[], test: (item: T) => boolean): [passed: T[], failed: T[]] {
  const parts: [T[], T[]] = [[], []];
  for (const item of items) parts[test(item) ? 0 : 1].push(item);
  return parts;
}

/** Keeps the first of the expressions that mean the same. */
export function distinctExpressions<E extends Expression>(expressions: readonly E[]): E[] {
  if (expressions.length < 2) return [...expressions];
  const byMeaning = new Map<string, E>();
  for (const expression of expressions) {
    const key = canonicalExpression(expression);
    if (!byMeaning.has(key)) byMeaning.set(key, expression);
  }
  return [...byMeaning.values()];
}

/** Changes what a list computes, while each column keeps its name and id. */
export function mapList(
  list: readonly NamedExpression[],
  change: (expression: Expression) => Expression,
): NamedExpression[] {
  return list.map((item) => {
    const computed = item.kind === "alias" ? item.child : item;
    const changed = change(computed);
    return changed === computed ? item : alias(changed, item.name, item.id);
  });
}

/** An aggregate that gives only its keys and bare aggregate calls, under a projection that computes the rest. */
export function splitAggregate(plan: Aggregate): Project & { readonly child: Aggregate } {
  const calls = distinctExpressions(nodesOfKind(plan.list, "aggregateCall"));
  const named = new Map(calls.map((each) => [canonicalExpression(each), alias(each, each.name)]));
  const list = mapList(plan.list, (expression) =>
    replaceNodes(expression, (node) =>
      node.kind === "aggregateCall" ? toAttribute(named.get(canonicalExpression(node))!) : undefined,
    ),
  );
  return { kind: "project", list, child: { ...plan, list: [...referencesOf(plan.grouping), ...named.values()] } };
}
