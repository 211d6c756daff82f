import type { Attribute, Expression } from "../tree/expression.ts";
import { containsKind, findNode } from "../tree/expressions.ts";
import type { Positioned } from "../tree/parsed-expression.ts";
import { containsType, isOrderable } from "../types/data-type.ts";
import { isGroupingCall } from "./build.ts";
import { analysisError, quoteExpression, quoteName, quoteType } from "./errors.ts";

export function checkOrderable(
  key: Expression,
  at: Positioned,
  errorClass = "DATATYPE_MISMATCH.INVALID_ORDERING_TYPE",
): void {
  if (isOrderable(key.type)) return;
  const message = `Cannot order by ${quoteExpression(key)}, because its type ${quoteType(key.type)} has no order.`;
  throw analysisError(errorClass, message, at);
}

/** DISTINCT and set operations compare whole rows. */
export function checkComparableRows(columns: readonly Attribute[], at: Positioned): void {
  const map = columns.find(({ type }) => containsType(type, ({ kind }) => kind === "map"));
  if (map === undefined) return;
  const message = `DISTINCT and set operations cannot compare maps, but ${quoteName(map.name)} is ${quoteType(map.type)}.`;
  throw analysisError("UNSUPPORTED_FEATURE.SET_OPERATION_ON_MAP_TYPE", message, at);
}

export function checkNoGroupingCall(expression: Expression): void {
  const found = findNode(expression, isGroupingCall);
  if (found?.kind !== "call") return;
  const message = "grouping() and grouping_id() can only be used with GROUPING SETS, CUBE or ROLLUP.";
  throw analysisError("UNSUPPORTED_GROUPING_EXPRESSION", message, found);
}

/** For a clause that computes its expressions from one row at a time. */
export function checkRowWise(expression: Expression, clause: string, at: Positioned): void {
  checkNoGroupingCall(expression);
  if (!containsKind(expression, "aggregateCall") && !containsKind(expression, "windowCall")) return;
  const message = `${clause} cannot hold an aggregate or window function, as in ${quoteExpression(expression)}.`;
  throw analysisError("UNSUPPORTED_EXPR_FOR_OPERATOR", message, at);
}
