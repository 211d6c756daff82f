import { type FunctionDefinition, functionNames, lookupFunction } from "../functions/registry.ts";
import {
  type CallOptions,
  lambdaParameters,
  resolveCall,
  type ResolvedCall,
  schemaText,
} from "../functions/resolve.ts";
import { parseTypeOrSchema } from "../parse/parse.ts";
import { intLiteral, literal, newId, stripAlias } from "../tree/builders.ts";
import { columnName, shownAs } from "../tree/column-name.ts";
import type { AggregateCall, Expression, Lambda, UdfCall, UserFunction } from "../tree/expression.ts";
import { childrenOf, containsKind } from "../tree/expressions.ts";
import type { FunctionCall, ParsedExpression, ParsedLambda } from "../tree/parsed-expression.ts";
import { STRING } from "../types/data-type.ts";
import { isNondeterministic } from "./build.ts";
import { analysisError, didYouMean, quoteExpression, quoteName, quoteType, unsupported } from "./errors.ts";
import { lookupIn, resolve, type Scope } from "./scope.ts";
import { SPECIAL_CALLS } from "./special-calls.ts";
import { expandStar } from "./stars.ts";

/** Their second argument is a schema as text, which the function table takes as the type of a null. */
const SCHEMA_READERS = new Set(["from_json", "from_csv"]);

export function definitionFor(node: FunctionCall): FunctionDefinition {
  const definition = lookupFunction(node.name);
  if (definition !== undefined) return definition;
  const hint = didYouMean(node.name, functionNames());
  const message = `Cannot resolve routine ${quoteName(node.name)}: Spillway has no function of that name.${hint}`;
  throw analysisError("UNRESOLVED_ROUTINE", message, node);
}

export function resolveFunction(given: FunctionCall, scope: Scope): Expression {
  const node = { ...given, name: given.name.toLowerCase() };
  const { name, position } = node;
  const udf = scope.context.catalog.udf(name);
  if (udf !== undefined) return resolveUdf(udf, node.args, scope);
  if (name === "window" && scope.timeWindow !== undefined) return scope.timeWindow;
  const special = SPECIAL_CALLS.get(name);
  if (special !== undefined) return special(node, scope);
  switch (definitionFor(node).kind) {
    case "aggregate":
      return resolveAggregate(node, scope);
    case "window":
      throw analysisError("WINDOW_FUNCTION_WITHOUT_OVER_CLAUSE", `${quoteName(name)} requires an OVER clause.`, node);
    case "generator": {
      const message = `The generator ${quoteName(name)} makes rows, so it must be a whole item of a select list.`;
      const subclass = scope.inSelectList === true ? "NESTED_IN_EXPRESSIONS" : "OUTSIDE_SELECT";
      throw analysisError(`UNSUPPORTED_GENERATOR.${subclass}`, message, node);
    }
    case "scalar": {
      refuseAggregateSyntax(node);
      const { args, type, nullable } = resolveArguments(node, scope);
      return { kind: "call", name, args, type, nullable, position };
    }
  }
}

/** With IGNORE NULLS, Spark calls `first_value` by its main name, `first`. */
export function shownName(node: FunctionCall): string {
  return node.ignoreNulls === true ? definitionFor(node).name : node.name;
}

export function resolveUdf(udf: UserFunction, given: readonly ParsedExpression[], scope: Scope): UdfCall {
  const args = given.flatMap((arg) => expanded(arg, scope));
  return { kind: "udf", udf, args, type: udf.returnType, nullable: true };
}

export function refuseAggregateSyntax(node: FunctionCall): void {
  const clause = node.distinct === true ? "DISTINCT" : node.filter && "FILTER";
  if (clause === undefined) return;
  const message = `The function ${quoteName(node.name)} does not support ${clause}.`;
  throw analysisError("INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX", message, node);
}

function expanded(arg: ParsedExpression, scope: Scope): readonly Expression[] {
  return arg.kind === "star" ? expandStar(arg, scope).map(stripAlias) : [resolve(arg, scope)];
}

/** Resolves a call's arguments, and has the function table check and coerce them. */
export function resolveArguments(node: FunctionCall, scope: Scope): ResolvedCall {
  const { name, position, ignoreNulls } = node;
  const [first] = node.args;
  const countsRows = name === "count" && node.distinct !== true && first?.kind === "star" && node.args.length === 1;
  if (name === "count" && first === undefined) {
    throw analysisError(
      "WRONG_NUM_ARGS.WITH_SUGGESTION",
      "`count` needs an argument. To count rows, write count(*).",
      node,
    );
  }
  if (countsRows && first.target.length > 0) {
    throw analysisError(
      null,
      `count(${first.target.join(".")}.*) is not allowed. Use count(*), or name the columns.`,
      node,
    );
  }
  const isOperator = definitionFor(node).hidden === true;
  const written = countsRows
    ? [intLiteral(1)]
    : node.args.flatMap((arg): readonly (Expression | ParsedLambda)[] => {
        if (arg.kind === "arrow") return [arg];
        return isOperator ? [resolve(arg, scope)] : expanded(arg, scope);
      });
  const plain = written.map((arg) => (arg.kind === "arrow" ? undefined : arg));
  const args = written.map((arg, index) => {
    if (arg.kind !== "arrow") return SCHEMA_READERS.has(name) && index === 1 ? schemaArgument(arg, node) : arg;
    return resolveLambda(arg, lambdaParameters(name, plain, index, arg.parameters.length, { position }), scope);
  });
  const options: CallOptions = {
    position,
    ignoreNulls,
    withinGroup: node.withinGroup?.map((item) => ({ ...item, child: resolve(item.child, scope) })),
    text: () => columnName({ kind: "call", name, args, type: STRING, nullable: true }),
  };
  return resolveCall(name, args, options);
}

function schemaArgument(arg: Expression, node: FunctionCall): Expression {
  if (arg.kind === "literal" && arg.value === null && arg.type.kind !== "null") return arg;
  const text = schemaText(arg);
  if (text !== undefined) return shownAs(literal(null, parseTypeOrSchema(text)), text);
  const message = `The schema ${quoteExpression(arg)} must be a string literal, such as 'a INT, b STRING'.`;
  throw analysisError("INVALID_SCHEMA.NON_STRING_LITERAL", message, node);
}

function resolveLambda(node: ParsedLambda, shapes: ReturnType<typeof lambdaParameters>, scope: Scope): Lambda {
  if (new Set(node.parameters.map((name) => name.toLowerCase())).size < node.parameters.length) {
    const message = `The lambda function has duplicate arguments ${node.parameters.join(", ")}.`;
    throw analysisError("INVALID_LAMBDA_FUNCTION_CALL.DUPLICATE_ARG_NAMES", message, node);
  }
  const parameters = shapes.map(({ type, nullable }, index) => {
    return { kind: "lambdaVariable", id: newId(), name: node.parameters[index] ?? "", type, nullable } as const;
  });
  const body = resolve(node.body, { ...scope, variables: [...parameters, ...scope.variables] });
  if (containsKind(body, "subquery")) {
    const message = "Subquery expressions are not supported within higher-order functions.";
    throw analysisError("UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.HIGHER_ORDER_FUNCTION", message, node);
  }
  return { kind: "lambda", parameters, body, type: body.type, nullable: body.nullable };
}

function resolveAggregate(node: FunctionCall, around: Scope): AggregateCall {
  const { aggregateInput: input } = around;
  const scope: Scope =
    input === undefined
      ? around
      : { ...around, input, lookup: (reference) => lookupIn(input, reference) ?? around.lookup(reference) };
  const { args, type, nullable } = resolveArguments(node, scope);
  const filter = node.filter && resolve(node.filter, scope);
  if (filter !== undefined) checkFilter(filter, node);
  const distinct = node.distinct === true;
  const aggregate: AggregateCall = {
    kind: "aggregateCall",
    name: shownName(node),
    args,
    distinct,
    filter,
    type,
    nullable,
  };
  checkInputs(aggregate, node);
  return aggregate;
}

function checkFilter(filter: Expression, node: FunctionCall): void {
  const problems: readonly (readonly [boolean, string, string])[] = [
    [filter.type.kind !== "boolean", "NOT_BOOLEAN", `is ${quoteType(filter.type)}, not a condition`],
    [containsKind(filter, "aggregateCall"), "CONTAINS_AGGREGATE", "contains an aggregate function"],
    [containsKind(filter, "windowCall"), "CONTAINS_WINDOW_FUNCTION", "contains a window function"],
    [isNondeterministic(filter), "NON_DETERMINISTIC", "is not deterministic"],
  ];
  const [, subclass, reason] = problems.find(([applies]) => applies) ?? [];
  if (subclass === undefined) return;
  const message = `The FILTER expression ${quoteExpression(filter)} ${reason}.`;
  throw analysisError(`INVALID_AGGREGATE_FILTER.${subclass}`, message, node);
}

function checkInputs(aggregate: AggregateCall, node: FunctionCall): void {
  const inputs = childrenOf(aggregate);
  const reads = (kind: Expression["kind"]): boolean => inputs.some((input) => containsKind(input, kind));
  if (reads("aggregateCall")) {
    const message = "An aggregate function cannot stand in the argument of another. Compute it in a subquery.";
    throw analysisError("NESTED_AGGREGATE_FUNCTION", message, node);
  }
  if (reads("windowCall")) {
    throw analysisError(
      null,
      "A window function cannot stand in an aggregate function. Compute it in a subquery.",
      node,
    );
  }
  if (inputs.some(isNondeterministic)) {
    const message = `A non-deterministic expression cannot stand in ${quoteExpression(aggregate)}. Select it first.`;
    throw analysisError("AGGREGATE_FUNCTION_WITH_NONDETERMINISTIC_EXPRESSION", message, node);
  }
  if (reads("outer") && reads("attribute")) {
    const message = `${quoteExpression(aggregate)} mixes columns of the subquery and of the query around it.`;
    throw analysisError(
      "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.AGGREGATE_FUNCTION_MIXED_OUTER_LOCAL_REFERENCES",
      message,
      node,
    );
  }
  if (reads("outer")) throw unsupported("a subquery's aggregate function of the outer query's columns", node);
}
