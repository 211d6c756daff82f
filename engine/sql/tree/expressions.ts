import type { Attribute, Expression, SortOrder } from "./expression.ts";

/** Maps a list, and returns the same list if no item changed. */
export function mapSame<T>(items: readonly T[], change: (item: T) => T): readonly T[] {
  const changed = items.map((item) => change(item));
  return changed.every((item, index) => item === items[index]) ? items : changed;
}

export function mapOrder(
  order: readonly SortOrder[],
  change: (expression: Expression) => Expression,
): readonly SortOrder[] {
  return mapSame(order, (item) => patch(item, { child: change(item.child) }));
}

/** A copy with some fields replaced, or the same node if they already have those values. */
export function patch<T extends object>(node: T, fields: Partial<T>): T {
  for (const key in fields) if (fields[key] !== node[key]) return { ...node, ...fields };
  return node;
}

/** A subquery's children are its IN values and the outer columns that it reads, never its plan. */
export function childrenOf(expression: Expression): readonly Expression[] {
  switch (expression.kind) {
    case "literal":
    case "attribute":
    case "lambdaVariable":
    case "outer":
      return [];
    case "alias":
    case "cast":
    case "field":
      return [expression.child];
    case "call":
    case "udf":
      return expression.args;
    case "aggregateCall":
      return expression.filter === undefined ? expression.args : [...expression.args, expression.filter];
    case "windowCall":
      return [...expression.args, ...expression.partitionBy, ...expression.orderBy.map((item) => item.child)];
    case "lambda":
      return [expression.body];
    case "subquery":
      return [...expression.values, ...expression.outer];
  }
}

/**
 * Replaces each child by one of the same type. A subquery's outer columns are left alone, since its plan names
 * them too: `replaceAttributes` changes both.
 */
export function mapChildren(expression: Expression, change: (child: Expression) => Expression): Expression {
  const changed = withChildrenMapped(expression, change);
  if (changed === expression || changed.nullable || isNeverNull(changed)) return changed;
  // A child that can now be null may make this node null too, and rules trust the flag.
  const before = childrenOf(expression);
  const loosened = childrenOf(changed).some((child, index) => child.nullable && before[index]?.nullable === false);
  return loosened ? { ...changed, nullable: true } : changed;
}

function isNeverNull(expression: Expression): boolean {
  return (
    "args" in expression && "name" in expression && ["isnull", "isnotnull", "<=>", "count"].includes(expression.name)
  );
}

function withChildrenMapped(expression: Expression, change: (child: Expression) => Expression): Expression {
  switch (expression.kind) {
    case "literal":
    case "attribute":
    case "lambdaVariable":
    case "outer":
      return expression;
    case "alias": {
      const child = change(expression.child);
      return child === expression.child
        ? expression
        : { ...expression, child, type: child.type, nullable: child.nullable };
    }
    case "cast":
    case "field":
      return patch(expression, { child: change(expression.child) });
    case "call":
    case "udf":
      return patch(expression, { args: mapSame(expression.args, change) });
    case "aggregateCall":
      return patch(expression, {
        args: mapSame(expression.args, change),
        filter: expression.filter && change(expression.filter),
      });
    case "windowCall":
      return patch(expression, {
        args: mapSame(expression.args, change),
        partitionBy: mapSame(expression.partitionBy, change),
        orderBy: mapOrder(expression.orderBy, change),
      });
    case "lambda":
      return patch(expression, { body: change(expression.body) });
    case "subquery":
      return patch(expression, { values: mapSame(expression.values, change) });
  }
}

export function transformUp(expression: Expression, rule: (node: Expression) => Expression): Expression {
  return rule(mapChildren(expression, (child) => transformUp(child, rule)));
}

/** Goes on into the children of whatever the rule returns. */
export function transformDown(expression: Expression, rule: (node: Expression) => Expression): Expression {
  return mapChildren(rule(expression), (child) => transformDown(child, rule));
}

/** Replaces the outermost nodes for which the rule gives a replacement, and does not look inside those. */
export function replaceNodes(expression: Expression, rule: (node: Expression) => Expression | undefined): Expression {
  return rule(expression) ?? mapChildren(expression, (child) => replaceNodes(child, rule));
}

export function findNode(expression: Expression, test: (node: Expression) => boolean): Expression | undefined {
  if (test(expression)) return expression;
  for (const child of childrenOf(expression)) {
    const found = findNode(child, test);
    if (found !== undefined) return found;
  }
  return undefined;
}

export function containsKind(expression: Expression, kind: Expression["kind"]): boolean {
  return findNode(expression, (node) => node.kind === kind) !== undefined;
}

/** The nodes of one kind, outermost first. */
export function nodesOfKind<Kind extends Expression["kind"]>(
  expressions: readonly Expression[],
  kind: Kind,
): Extract<Expression, { kind: Kind }>[] {
  const found: Extract<Expression, { kind: Kind }>[] = [];
  const visit = (node: Expression): void => {
    if (node.kind === kind) found.push(node as Extract<Expression, { kind: Kind }>);
    childrenOf(node).forEach(visit);
  };
  expressions.forEach(visit);
  return found;
}

/** The columns that the expressions read, once each, in order of first use. */
export function referencesOf(expressions: readonly Expression[]): Attribute[] {
  return distinctById(nodesOfKind(expressions, "attribute"));
}

export function distinctById<T extends { readonly id: number }>(items: readonly T[]): T[] {
  const byId = new Map<number, T>();
  for (const item of items) if (!byId.has(item.id)) byId.set(item.id, item);
  return [...byId.values()];
}

export function idsOf(items: readonly { readonly id: number }[]): Set<number> {
  return new Set(items.map((item) => item.id));
}
