// Builds the calls that the analyzer itself adds to a plan, coerced and typed by the function table.
import { isDeterministic } from "../functions/registry.ts";
import { castTo, resolveCall } from "../functions/resolve.ts";
import { alias, literal } from "../tree/builders.ts";
import { columnName } from "../tree/column-name.ts";
import type { AggregateCall, Attribute, Call, Expression, NamedExpression } from "../tree/expression.ts";
import { findNode } from "../tree/expressions.ts";
import { outputOf } from "../tree/output.ts";
import type { Positioned } from "../tree/parsed-expression.ts";
import type { LogicalPlan } from "../tree/plan.ts";
import { type DataType, STRING } from "../types/data-type.ts";

export function callOf(name: string, given: readonly Expression[], { position }: Positioned = {}): Call {
  const text = (): string => columnName({ kind: "call", name, args: given, type: STRING, nullable: true });
  const { args, type, nullable } = resolveCall(name, given, { position, text });
  return { kind: "call", name, args, type, nullable, position };
}

export function aggregateOf(name: string, given: readonly Expression[], filter?: Expression): AggregateCall {
  const { args, type, nullable } = resolveCall(name, given);
  return { kind: "aggregateCall", name, args, type, nullable, distinct: false, filter };
}

export function structOfMembers(members: readonly (readonly [name: string, value: Expression])[]): Call {
  return callOf(
    "named_struct",
    members.flatMap(([name, value]) => [literal(name, STRING), value]),
  );
}

/** Gives an expression a name, unless it is a column that has it already. */
export function withName(expression: Expression, name: string): NamedExpression {
  return expression.kind === "attribute" && expression.name === name ? expression : alias(expression, name);
}

export function project(list: readonly NamedExpression[], child: LogicalPlan): LogicalPlan {
  return { kind: "project", list, child };
}

/** Casts a plan's columns to these types, if any differs. */
export function castColumns(plan: LogicalPlan, types: readonly DataType[]): LogicalPlan {
  const columns: readonly Attribute[] = outputOf(plan);
  const list = columns.map((column, index) => withName(castTo(column, types[index] ?? column.type), column.name));
  return list.every((item, index) => item === columns[index]) ? plan : project(list, plan);
}

export function isGroupingCall(expression: Expression): boolean {
  return expression.kind === "call" && (expression.name === "grouping" || expression.name === "grouping_id");
}

export function isNondeterministic(expression: Expression): boolean {
  const varies = (node: Expression): boolean =>
    (node.kind === "call" && !isGroupingCall(node) && !isDeterministic(node.name)) ||
    (node.kind === "udf" && !node.udf.deterministic);
  return findNode(expression, varies) !== undefined;
}
