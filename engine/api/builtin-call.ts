// Turns the JavaScript arguments of `F.name(...)` into a call, by the function's parameters.
import { illegalArgument } from "../errors.ts";
import type { Signature } from "../sql/functions/definition.ts";
import { type Parameter, isLambda, parametersFor, toParameter } from "../sql/functions/parameters.ts";
import { definitionOf } from "../sql/functions/registry.ts";
import { newId } from "../sql/tree/builders.ts";
import type { ParsedExpression } from "../sql/tree/parsed-expression.ts";
import { Column, isColumn, toExpression, valueExpression } from "./column.ts";

const LAMBDA_NAMES = ["x", "y", "z"];

export function builtinCall(name: string, given: readonly unknown[]): Column {
  const { params } = definitionOf(name);
  const declared = Object.values(params).map(toParameter);
  const placed = withKeywords(name, params, given);
  const present = placed.slice(0, placed.findLastIndex((arg) => arg !== undefined) + 1);
  // As in PySpark, one array can stand for all of a function's repeated arguments.
  const [last] = present.slice(-1);
  const spreads = declared.at(-1)?.arity === "rest" && present.length === declared.length && Array.isArray(last);
  const args: readonly unknown[] = spreads ? [...present.slice(0, -1), ...last] : present;
  const parameters = parametersFor(params, args.length);
  return new Column({ kind: "function", name, args: args.map((arg, index) => argument(arg, parameters[index])) });
}

/** Moves the entries of a trailing object, which stands for PySpark's keyword arguments, to their places. */
function withKeywords(name: string, params: Signature, given: readonly unknown[]): readonly unknown[] {
  const keywords = given.at(-1);
  const names = Object.keys(params);
  if (!isPlainObject(keywords) || names[given.length - 1] === "options") return given;
  const placed = given.slice(0, -1);
  for (const [key, value] of Object.entries(keywords)) {
    const place = names.findIndex((each) => each.toLowerCase() === key.toLowerCase());
    if (place < given.length - 1)
      throw illegalArgument(`F.${name} has no option "${key}". Its parameters are ${names.join(", ")}.`);
    placed[place] = value;
  }
  return Array.from(placed);
}

function isPlainObject(value: unknown): value is Readonly<Record<string, unknown>> {
  return Object.prototype.toString.call(value) === "[object Object]" && !isColumn(value);
}

function argument(value: unknown, parameter: Parameter | undefined): ParsedExpression {
  if (value === undefined && parameter?.fallback !== undefined) return parameter.fallback();
  if (typeof value === "function" && parameter !== undefined && isLambda(parameter)) {
    return lambda(value as (...args: Column[]) => unknown);
  }
  if (typeof value === "string" && parameter?.plain !== true) return toExpression(value);
  return valueExpression(
    isPlainObject(value) ? new Map(Object.entries(value).map(([key, option]) => [key, String(option)])) : value,
  );
}

function lambda(body: (...args: Column[]) => unknown): ParsedExpression {
  const parameters = LAMBDA_NAMES.slice(0, Math.max(body.length, 1)).map((letter) => `${letter}_${newId()}`);
  const columns = parameters.map((name) => new Column({ kind: "column", parts: [name] }));
  return { kind: "arrow", parameters, body: valueExpression(body(...columns)) };
}
