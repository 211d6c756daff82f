import { alias } from "./builders.ts";
import type { Alias, Attribute, Expression, NamedExpression, Subquery } from "./expression.ts";
import { mapChildren, mapOrder, mapSame, nodesOfKind, patch, referencesOf, replaceNodes } from "./expressions.ts";
import type { LogicalPlan } from "./plan.ts";

export function childPlans(plan: LogicalPlan): readonly LogicalPlan[] {
  if ("child" in plan) return [plan.child];
  if ("left" in plan) return [plan.left, plan.right];
  return plan.kind === "union" ? plan.children : [];
}

/** Like every helper here, it returns the same plan if nothing changed. */
export function mapChildPlans(plan: LogicalPlan, change: (child: LogicalPlan) => LogicalPlan): LogicalPlan {
  if ("child" in plan) return patch(plan, { child: change(plan.child) });
  if ("left" in plan) return patch(plan, { left: change(plan.left), right: change(plan.right) });
  return plan.kind === "union" ? patch(plan, { children: mapSame(plan.children, change) }) : plan;
}

/** The transforms do not enter subqueries: use `mapSubqueryPlans` for that. */
export function transformPlanUp(plan: LogicalPlan, rule: (node: LogicalPlan) => LogicalPlan): LogicalPlan {
  return rule(mapChildPlans(plan, (child) => transformPlanUp(child, rule)));
}

export function transformPlanDown(plan: LogicalPlan, rule: (node: LogicalPlan) => LogicalPlan): LogicalPlan {
  return mapChildPlans(rule(plan), (child) => transformPlanDown(child, rule));
}

/** Looks inside subqueries too. */
export function findPlan(plan: LogicalPlan, test: (node: LogicalPlan) => boolean): LogicalPlan | undefined {
  if (test(plan)) return plan;
  for (const inner of [...childPlans(plan), ...subqueriesOf(plan).map((subquery) => subquery.plan)]) {
    const found = findPlan(inner, test);
    if (found !== undefined) return found;
  }
  return undefined;
}

/** The expressions that this node computes. The columns that a leaf or generator declares are not among them. */
export function expressionsOf(plan: LogicalPlan): Expression[] {
  const found: Expression[] = [];
  mapExpressions(plan, (expression) => {
    found.push(expression);
    return expression;
  });
  return found;
}

/** Changes this node's own expressions. In a list of columns, each keeps its name and id unless given new ones. */
export function mapExpressions(plan: LogicalPlan, change: (expression: Expression) => Expression): LogicalPlan {
  const changeNamed = (item: NamedExpression): NamedExpression => {
    const changed = change(item);
    return changed.kind === "attribute" || changed.kind === "alias" ? changed : alias(changed, item.name, item.id);
  };
  switch (plan.kind) {
    case "inlineTable":
      return patch(plan, { rows: mapSame(plan.rows, (row) => mapSame(row, change)) });
    case "project":
      return patch(plan, { list: mapSame(plan.list, changeNamed) });
    case "filter":
      return patch(plan, { condition: change(plan.condition) });
    case "aggregate":
      return patch(plan, { grouping: mapSame(plan.grouping, change), list: mapSame(plan.list, changeNamed) });
    case "expand":
      return patch(plan, { projections: mapSame(plan.projections, (row) => mapSame(row, change)) });
    case "window":
      return patch(plan, {
        list: mapSame(plan.list, (item) => changeNamed(item) as Alias),
        partitionBy: mapSame(plan.partitionBy, change),
        orderBy: mapOrder(plan.orderBy, change),
      });
    case "generate":
      return patch(plan, { args: mapSame(plan.args, change) });
    case "sort":
      return patch(plan, { order: mapOrder(plan.order, change) });
    case "deduplicate":
      return patch(plan, { keys: mapSame(plan.keys, (key) => change(key) as Attribute) });
    case "repartitionByExpression":
      return patch(plan, { keys: mapSame(plan.keys, change), order: mapOrder(plan.order, change) });
    case "join":
    case "lateralJoin":
      return patch(plan, { condition: plan.condition && change(plan.condition) });
    default:
      return plan;
  }
}

export function subqueriesOf(plan: LogicalPlan): Subquery[] {
  return nodesOfKind(expressionsOf(plan), "subquery");
}

/** Changes the plans of this node's own subqueries. */
export function mapSubqueryPlans(plan: LogicalPlan, change: (inner: LogicalPlan) => LogicalPlan): LogicalPlan {
  const visit = (node: Expression): Expression => {
    const changed = mapChildren(node, visit);
    return changed.kind === "subquery" ? patch(changed, { plan: change(changed.plan) }) : changed;
  };
  return mapExpressions(plan, visit);
}

/** Puts expressions in place of columns, by id. It follows the columns into correlated subqueries. */
export function replaceAttributes(expression: Expression, replacements: ReadonlyMap<number, Expression>): Expression {
  return replaceNodes(expression, (node) => {
    if (node.kind === "attribute") return replacements.get(node.id);
    if (node.kind !== "subquery" || !node.outer.some(({ id }) => replacements.has(id))) return undefined;
    return {
      ...node,
      values: node.values.map((value) => replaceAttributes(value, replacements)),
      outer: referencesOf(node.outer.map((column) => replacements.get(column.id) ?? column)),
      plan: replaceOuterReferences(node.plan, replacements),
    };
  });
}

export function replaceOuterReferences(plan: LogicalPlan, replacements: ReadonlyMap<number, Expression>): LogicalPlan {
  const replace = (node: Expression): Expression | undefined => {
    const replacement = node.kind === "outer" ? replacements.get(node.attribute.id) : undefined;
    return replacement && replaceNodes(replacement, (part) => (part.kind === "attribute" ? outer(part) : undefined));
  };
  return transformPlanUp(plan, (node) => mapExpressions(node, (expression) => replaceNodes(expression, replace)));
}

export function outer(attribute: Attribute): Expression {
  return { kind: "outer", attribute, type: attribute.type, nullable: attribute.nullable };
}
