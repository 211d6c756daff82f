// The rules' view of the function table.
import * as registry from "../functions/registry.ts";
import { resolveCall } from "../functions/resolve.ts";
import { call, literal } from "../tree/builders.ts";
import type { AggregateCall, Call, Expression } from "../tree/expression.ts";
import { findNode, patch } from "../tree/expressions.ts";
import { coalesce } from "./build.ts";

export function builtin(name: string, ...given: Expression[]): Call {
  const { args, type, nullable } = resolveCall(name, given);
  return call(name, args, type, nullable);
}

export function aggregateCall(name: string, ...given: Expression[]): AggregateCall {
  const { args, type, nullable } = resolveCall(name, given);
  return { kind: "aggregateCall", name, args, type, nullable, distinct: false, filter: undefined };
}

/** Rules know a function by one name, whichever alias the query used. */
export function underMainName(node: Expression): Expression {
  if (node.kind !== "call" && node.kind !== "aggregateCall") return node;
  return patch(node, { name: registry.definitionOf(node.name).name });
}

export function isNullIntolerant({ name }: Call): boolean {
  return registry.isNullIntolerant(name);
}

function varies(node: Expression): boolean {
  if (node.kind === "udf") return !node.udf.deterministic;
  return node.kind === "call" && !registry.isDeterministic(node.name);
}

export function isDeterministic(expression: Expression): boolean {
  return findNode(expression, varies) === undefined;
}

/** Whether computing this node twice for a row would show: in its value, or in calls to the user's code. */
export function isRowWork(node: Expression): boolean {
  return node.kind === "udf" || varies(node);
}

/** `value`, or where that is null, what the aggregate gives for no rows: 0 for a count, and nothing for a list. */
export function orEmptyResult(value: Expression, aggregate: Expression): Expression {
  const { type, nullable } = aggregate;
  if (nullable) return value;
  if (type.kind === "array") return coalesce(value, literal([], type));
  return type.kind === "long" ? coalesce(value, literal(0n, type)) : value;
}
