import { constantValue, isConstant } from "../functions/constants.ts";
import { castTo } from "../functions/resolve.ts";
import { alias, conjunction, stripAlias, toAttribute } from "../tree/builders.ts";
import { columnName } from "../tree/column-name.ts";
import type { Expression, NamedExpression } from "../tree/expression.ts";
import { idsOf, referencesOf, replaceNodes } from "../tree/expressions.ts";
import { outputOf } from "../tree/output.ts";
import type { ParsedExpression } from "../tree/parsed-expression.ts";
import type { Pivot } from "../tree/parsed-plan.ts";
import type { LogicalPlan } from "../tree/plan.ts";
import { canCast } from "../types/cast-rules.ts";
import { isNumeric } from "../types/data-type.ts";
import { renderValue } from "../types/render.ts";
import { aggregateOf, callOf } from "./build.ts";
import { checkOrderable, checkRowWise } from "./checks.ts";
import { analysisError, quoteExpression, quoteType } from "./errors.ts";
import { bindToGroups, hasAggregate, keepName } from "./groups.ts";
import { analyzeChild, type Context, resolve, type Scope, scopeOf } from "./scope.ts";
import { resolveNamed, resolveSelectList } from "./select-list.ts";

interface PivotValue {
  readonly name: string;
  readonly value: Expression;
}

export function analyzePivot(node: Pivot, context: Context): LogicalPlan {
  const child = analyzeChild(node.child, context);
  const scope = scopeOf(child, context);
  const column = resolve(node.column, scope);
  checkRowWise(column, "A pivot column", node.column);
  checkOrderable(column, node.column);
  const aggregates = node.aggregates.map((aggregate) => pivotAggregate(aggregate, scope));
  const values = node.values.map((value) => pivotValue(value, column, scope));
  const used = idsOf(referencesOf([column, ...aggregates]));
  const keys =
    node.grouping === undefined
      ? outputOf(child).filter(({ id }) => !used.has(id))
      : resolveSelectList(node.grouping, scope).items;
  const grouping = keys.map(stripAlias);
  const cells = (cell: (aggregate: NamedExpression, value: Expression) => Expression): NamedExpression[] =>
    values.flatMap(({ name, value }) =>
      aggregates.map((item) => alias(cell(item, value), aggregates.length === 1 ? name : `${name}_${item.name}`)),
    );

  if (!aggregates.every(({ type }) => isNumeric(type) || type.kind === "boolean")) {
    const list = cells((item, value) => onlyWhere(stripAlias(item), callOf("<=>", [column, value])));
    return { kind: "aggregate", grouping, list: [...keys, ...list], child };
  }
  // Spark aggregates numbers in two steps, so a cell without rows is null, even for a count.
  const pivoted = alias(column, "__pivot_col");
  const first: LogicalPlan = {
    kind: "aggregate",
    grouping: [...grouping, column],
    list: [...keys, pivoted, ...aggregates],
    child,
  };
  const list = cells((item, value) => {
    return aggregateOf("max", [toAttribute(item)], callOf("<=>", [toAttribute(pivoted), value]));
  });
  const groups = keys.map(toAttribute);
  return { kind: "aggregate", grouping: groups, list: [...groups, ...list], child: first };
}

function onlyWhere(expression: Expression, condition: Expression): Expression {
  return replaceNodes(expression, (node) => {
    if (node.kind !== "aggregateCall") return undefined;
    return { ...node, filter: conjunction([condition, ...(node.filter === undefined ? [] : [node.filter])]) };
  });
}

function pivotAggregate(node: ParsedExpression, scope: Scope): NamedExpression {
  const item = resolveNamed(node, scope);
  const refuse = (): Error => {
    const message = `A pivot needs aggregate functions, but ${quoteExpression(item)} reads a column outside any.`;
    return analysisError(null, message, node);
  };
  if (!hasAggregate([item])) throw refuse();
  bindToGroups(item, { input: scope.input, keys: [] }, keepName, refuse);
  return item;
}

function pivotValue(node: ParsedExpression, column: Expression, scope: Scope): PivotValue {
  const given = resolve(node, scope);
  if (!isConstant(given)) {
    const message = `The values of a pivot must be constants, but ${quoteExpression(given)} is not.`;
    throw analysisError("NON_LITERAL_PIVOT_VALUES", message, node);
  }
  if (!canCast(given.type, column.type)) {
    const message = `The pivot value ${quoteExpression(given)} does not match the column's type ${quoteType(column.type)}.`;
    throw analysisError("PIVOT_VALUE_DATA_TYPE_MISMATCH", message, node);
  }
  const name = node.kind === "as" ? node.names.join() : valueText(given, scope.context.catalog.timeZone);
  return { name, value: castTo(given, column.type) };
}

function valueText(expression: Expression, timeZone: string): string {
  if (expression.kind === "call" && expression.name === "named_struct") {
    const members = expression.args.filter((_, index) => index % 2 === 1);
    return `{${members.map((member) => valueText(member, timeZone)).join(", ")}}`;
  }
  const value = constantValue(expression);
  if (value === undefined) return columnName(expression);
  return value === null ? "null" : renderValue(value, expression.type, { timeZone });
}
