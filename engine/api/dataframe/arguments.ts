// Reads the arguments that DataFrame methods share.
import { illegalArgument } from "../../errors.ts";
import { parseExpression } from "../../sql/parse/parse.ts";
import type { ParsedExpression } from "../../sql/tree/parsed-expression.ts";
import { isColumn, toExpression, type Column, type ColumnOrName } from "../column.ts";
import { keywords as readKeywords } from "../rdd/arguments.ts";

/** Given one by one, or as one array. */
export type Many<T> = readonly (T | readonly T[])[];

export function flatten<T>(items: Many<T>): T[] {
  return items.flat() as T[];
}

export function listOf<T>(given: T | readonly T[]): T[] {
  return flatten([given]);
}

export function expressionsOf(columns: Many<ColumnOrName>): ParsedExpression[] {
  return flatten(columns).map((column) => toExpression(column));
}

/** A string is SQL here, not a name. */
export function conditionOf(condition: Column | string): ParsedExpression {
  if (isColumn(condition)) return condition.expression;
  if (typeof condition === "string") return parseExpression(condition);
  const hint =
    typeof condition === "function" ? "For a function, use F.udf or df.rdd." : "Compare with .equalTo or .gt.";
  throw illegalArgument(`A condition is a Column or a SQL string, not a ${typeof condition}. ${hint}`);
}

export function isPlainObject(value: unknown): value is Readonly<Record<string, unknown>> {
  if (typeof value !== "object" || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** Names the arguments of a method that declares each of them, so that those left out are undefined. */
export function keywords<Options>(names: readonly (keyof Options & string)[], ...args: unknown[]): Partial<Options> {
  return readKeywords<Options>(args.slice(0, args.findLastIndex((given) => given !== undefined) + 1), ...names);
}
