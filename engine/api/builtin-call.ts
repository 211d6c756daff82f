// Turns the JavaScript arguments of `F.name(...)` into a call, by the function's parameters.
import { type Parameter, isLambda, parametersFor, toParameter } from "../sql/functions/parameters.ts";
import { definitionOf } from "../sql/functions/registry.ts";
import { newId } from "../sql/tree/builders.ts";
import type { ParsedExpression } from "../sql/tree/parsed-expression.ts";
import { Column, toExpression, valueExpression } from "./column.ts";

const LAMBDA_NAMES = ["x", "y", "z"];

export function builtinCall(name: string, given: readonly unknown[]): Column {
  const { params } = definitionOf(name);
  const declared = Object.values(params).map(toParameter);
  const present = given.slice(0, given.findLastIndex((arg) => arg !== undefined) + 1);
  // As in PySpark, one array can stand for all of a function's repeated arguments.
  const [last] = present.slice(-1);
  const spreads = declared.at(-1)?.arity === "rest" && present.length === declared.length && Array.isArray(last);
  const args: readonly unknown[] = spreads ? [...present.slice(0, -1), ...last] : present;
  const parameters = parametersFor(params, args.length);
  return new Column({ kind: "function", name, args: args.map((arg, index) => argument(arg, parameters[index])) });
}

function argument(value: unknown, parameter: Parameter | undefined): ParsedExpression {
  if (value === undefined && parameter?.fallback !== undefined) return parameter.fallback();
  if (typeof value === "function" && parameter !== undefined && isLambda(parameter)) {
    return lambda(value as (...args: Column[]) => unknown);
  }
  if (typeof value === "string" && parameter?.plain !== true) return toExpression(value);
  const isOptions = typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;
  return valueExpression(
    isOptions ? new Map(Object.entries(value).map(([key, option]) => [key, String(option)])) : value,
  );
}

function lambda(body: (...args: Column[]) => unknown): ParsedExpression {
  const parameters = LAMBDA_NAMES.slice(0, Math.max(body.length, 1)).map((letter) => `${letter}_${newId()}`);
  const columns = parameters.map((name) => new Column({ kind: "column", parts: [name] }));
  return { kind: "arrow", parameters, body: valueExpression(body(...columns)) };
}
