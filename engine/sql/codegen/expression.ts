// Turns resolved expressions into DuckDB SQL whose type is exactly the `duckType` of theirs.
import { constantString } from "../functions/constants.ts";
import {
  type ArgumentSql,
  type CallInfo,
  type LambdaSql,
  type Signature,
  type SqlContext,
  nameArguments,
} from "../functions/definition.ts";
import { definitionOf } from "../functions/registry.ts";
import type { Cast, Expression, Lambda } from "../tree/expression.ts";
import type { DataType } from "../types/data-type.ts";
import { parseValue } from "../types/parse-value.ts";
import { castSql } from "./cast.ts";
import { literalSql } from "./literal.ts";
import { columnName, fieldOf, share, typed } from "./sql-text.ts";

export type { SqlContext };

interface Scope extends SqlContext {
  /** The SQL of each lambda parameter, by id. */
  readonly variables?: ReadonlyMap<number, string>;
}

export interface CallLike {
  readonly name: string;
  readonly args: readonly Expression[];
  readonly type: DataType;
}

const MAY_FAIL = /error\(|spark_|trunc\(| (%|\/\/|\*) /;

/** The result can stand as an operand without parentheses. An alias gives its child's SQL. */
export function expressionSql(expression: Expression, scope: Scope): string {
  switch (expression.kind) {
    case "literal":
      return literalSql(expression.value, expression.type);
    case "attribute":
      return columnName(expression.id);
    case "alias":
      return expressionSql(expression.child, scope);
    case "cast":
      return castExpressionSql(expression, scope);
    case "field":
      return fieldOf(expressionSql(expression.child, scope), expression.ordinal);
    case "call":
      return scalarSql(expression, scope);
    case "lambdaVariable":
      return scope.variables?.get(expression.id) ?? unplanned(expression.kind);
    default:
      return unplanned(expression.kind);
  }
}

/** Runs a definition's template on the SQL of a call's arguments. */
export function applyTemplate(
  call: CallLike,
  scope: Scope,
  template: (args: ArgumentSql<Signature>, info: CallInfo<Signature>) => string,
): string {
  const values = call.args.map((arg) => (arg.kind === "lambda" ? "" : expressionSql(arg, scope)));
  const info = { ...callInfo(call, scope), lastMayFail: MAY_FAIL.test(values.at(-1) ?? "") };
  return share(values, (...marks) => {
    const items = call.args.map((arg, index) => (arg.kind === "lambda" ? lambdaSql(arg, scope) : (marks[index] ?? "")));
    return template(nameArguments<string, LambdaSql>(definitionOf(call.name).params, items), info);
  });
}

export function callInfo({ name, args, type }: CallLike, { timeZone, now, variables }: Scope): CallInfo<Signature> {
  const named = nameArguments<Expression, Lambda>(definitionOf(name).params, args);
  return { args: named, type, timeZone, now, variable: `v${variables?.size ?? 0}`, lastMayFail: true };
}

function castExpressionSql({ child, type, mode }: Cast, scope: Scope): string {
  const text = constantString(child);
  const value = text === undefined ? undefined : parseValue(text, type, scope.timeZone);
  if (value !== undefined) return literalSql(value, type);
  return castSql(expressionSql(child, scope), child.type, type, { timeZone: scope.timeZone, mode });
}

function scalarSql(call: CallLike, scope: Scope): string {
  const definition = definitionOf(call.name);
  if (definition.kind !== "scalar" || definition.varies === "rowState") return unplanned(call.name);
  const sql = applyTemplate(call, scope, (args, info) => definition.sql(args, info));
  return call.type.kind === "boolean" ? `(${sql})` : typed(sql, call.type);
}

function lambdaSql({ parameters, body }: Lambda, scope: Scope): LambdaSql {
  return (...values) => {
    const variables = new Map(scope.variables);
    for (const [index, { id, type }] of parameters.entries()) variables.set(id, typed(values[index] ?? "NULL", type));
    return expressionSql(body, { ...scope, variables });
  };
}

function unplanned(what: string): never {
  throw new Error(`The planner must take ${what} out of an expression before it becomes SQL.`);
}
