// Checks a call against its definition, and casts its arguments to fit.
import { SparkError, type SqlPosition } from "../../errors.ts";
import type { Expression, Lambda, SortOrder } from "../tree/expression.ts";
import { castForcesNull } from "../types/cast-rules.ts";
import { BOOLEAN, type DataType, type Field, sameType, sqlTypeName, structOf } from "../types/data-type.ts";
import { constantString, isConstant } from "./constants.ts";
import { type LambdaParameter, type Site, nameArguments } from "./definition.ts";
import { type Parameter, expectedName, fit, isLambda, parametersFor, toParameter } from "./parameters.ts";
import { type FunctionDefinition, definitionOf, lookupFunction } from "./registry.ts";

export interface CallOptions {
  readonly position?: SqlPosition | undefined;
  /** The call as SQL, for messages. */
  readonly text?: (() => string) | undefined;
  readonly withinGroup?: readonly SortOrder[] | undefined;
  /** IGNORE NULLS or RESPECT NULLS. An aggregate takes it as an argument. */
  readonly ignoreNulls?: boolean | undefined;
}

export interface ResolvedCall {
  /** With implicit casts, and with defaults filled in. Resolving them again changes nothing. */
  readonly args: readonly Expression[];
  /** A generator's is the struct of its `fields`. */
  readonly type: DataType;
  readonly nullable: boolean;
  /** A generator's output. Empty for other functions. */
  readonly fields: readonly Field[];
}

/** `name` must be one that `lookupFunction` finds. */
export function resolveCall(name: string, given: readonly Expression[], options: CallOptions = {}): ResolvedCall {
  const definition = definitionOf(name);
  const site = siteOf(name, options);
  const complete = withDefaults(definition, withClauses(definition, given, options, site), site);
  const args = coerce(definition, fitAll(definition, complete, site), site);
  const named = nameArguments<Expression, Lambda>(definition.params, args);
  if (definition.kind === "generator") {
    const outer = definition.outer === true;
    const fields = definition.fields(named, site).map((field) => ({ ...field, nullable: field.nullable || outer }));
    return { args, type: structOf(fields), nullable: false, fields };
  }
  const { returns, nulls = definition.kind === "scalar" ? "strict" : "maybe" } = definition;
  const type = typeof returns === "function" ? returns(named, site) : returns;
  if (typeof nulls === "function") return { args, type, nullable: nulls(named), fields: [] };
  const nullable = nulls === "strict" ? args.some((arg) => arg.nullable) : nulls !== "never";
  return { args, type, nullable, fields: [] };
}

/**
 * The parameters of the lambda at `index`, which is written with `count` of them. `args` has the call's other
 * arguments resolved, and `undefined` in the place of each lambda.
 */
export function lambdaParameters(
  name: string,
  args: readonly (Expression | undefined)[],
  index: number,
  count: number,
  options: CallOptions = {},
): readonly LambdaParameter[] {
  const definition = definitionOf(name);
  const site = siteOf(name, options);
  checkCount(definition, args.length, site);
  const parameters = parametersFor(definition.params, args.length);
  const wanted = parameters[index];
  if (definition.kind !== "scalar" || definition.lambdas === undefined || wanted === undefined || !isLambda(wanted)) {
    return site.fail("INVALID_LAMBDA_FUNCTION_CALL.NON_HIGHER_ORDER_FUNCTION", `\`${name}\` takes no function here.`);
  }
  const fitted = parameters.map((parameter, at) => {
    const arg = args[at];
    return arg && fitOne(parameter, arg, at, site);
  });
  const shapes = definition.lambdas(nameArguments(definition.params, fitted as Expression[]), site);
  const shape = shapes[parameters.slice(0, index).filter(isLambda).length];
  const most = shape?.parameters.length ?? 0;
  if (shape === undefined || count > most || count < (shape.least ?? most)) {
    const problem = `\`${name}\` expects a function of ${most} arguments, but got one of ${count}.`;
    return site.fail("INVALID_LAMBDA_FUNCTION_CALL.NUM_ARGS_MISMATCH", problem);
  }
  return shape.parameters.slice(0, count);
}

/** A call as a column's name shows it, given its resolved arguments as they are shown. */
export function displayCall(
  name: string,
  args: readonly string[],
  distinct = false,
  types: readonly DataType[] = [],
): string {
  const definition = lookupFunction(name);
  const lower = name.toLowerCase();
  const text =
    definition?.display?.(nameArguments(definition.params, args), lower, types) ?? `${lower}(${args.join(", ")})`;
  return distinct ? text.replace("(", "(DISTINCT ") : text;
}

/** Casts implicitly, unless it has that type already. */
export function castTo(child: Expression, type: DataType): Expression {
  if (sameType(child.type, type)) return child;
  if (child.kind === "lambda") return { ...child, type, body: castTo(child.body, type) };
  const nullable = child.nullable || castForcesNull(child.type, type);
  return { kind: "cast", child, type, nullable, mode: "ansi", implicit: true };
}

function siteOf(name: string, { position, text }: CallOptions): Site {
  const fail = (errorClass: string, message: string): never => {
    throw new SparkError(errorClass, message, { name: "AnalysisException", position });
  };
  const mismatch = (subclass: string, problem: string): never =>
    fail(`DATATYPE_MISMATCH.${subclass}`, `Cannot resolve "${text?.() ?? name}" due to data type mismatch: ${problem}`);
  return { name: name.toLowerCase(), fail, mismatch };
}

function checkCount({ params }: FunctionDefinition, count: number, site: Site): void {
  const declared = Object.values(params).map(toParameter);
  const required = declared.filter(
    ({ arity, fallback, derive }) => (arity === "one" || arity === "lambda") && !fallback && !derive,
  );
  const repeated = declared.find(({ arity }) => arity === "rest");
  const least = required.length + (repeated?.least ?? 0);
  const most = repeated === undefined ? declared.length : Infinity;
  if (count >= least && count <= most) return;
  const range = most === Infinity ? `at least ${least}` : [...new Set([least, most])].join(" to ");
  site.fail(
    "WRONG_NUM_ARGS.WITHOUT_SUGGESTION",
    `The \`${site.name}\` requires ${range} parameters but the actual number is ${count}.`,
  );
}

function withClauses(
  definition: FunctionDefinition,
  args: readonly Expression[],
  { withinGroup = [], ignoreNulls }: CallOptions,
  site: Site,
): readonly Expression[] {
  const refuse = (clause: string): never =>
    site.fail("INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX", `\`${site.name}\` does not support ${clause}.`);
  if (withinGroup.length > 0) {
    if (definition.kind !== "aggregate" || definition.withinGroup === undefined) return refuse("WITHIN GROUP");
    return definition.withinGroup(args, withinGroup, site);
  }
  if (ignoreNulls !== true || definition.kind === "window") return args;
  if (!("ignoreNulls" in definition.params)) return refuse("IGNORE NULLS");
  return [...args.slice(0, 1), { kind: "literal", value: true, type: BOOLEAN, nullable: false }];
}

function withDefaults(definition: FunctionDefinition, args: readonly Expression[], site: Site): readonly Expression[] {
  checkCount(definition, args.length, site);
  const missing = Object.values(definition.params).slice(args.length).map(toParameter);
  const complete = [...args];
  for (const { fallback, derive } of missing) {
    const arg = fallback?.() ?? derive?.(complete);
    if (arg !== undefined) complete.push(arg);
  }
  return complete;
}

function fitAll(definition: FunctionDefinition, args: readonly Expression[], site: Site): Expression[] {
  const parameters = parametersFor(definition.params, args.length);
  return args.map((arg, index) => {
    const parameter = parameters[index];
    return parameter === undefined ? arg : fitOne(parameter, arg, index, site);
  });
}

function fitOne(parameter: Parameter, arg: Expression, index: number, site: Site): Expression {
  if (isLambda(parameter) && arg.kind !== "lambda") {
    site.mismatch("UNEXPECTED_INPUT_TYPE", `Argument ${index + 1} must be a function, such as x -> x + 1.`);
  }
  const type = fit(parameter.expected, arg.type);
  if (type === undefined) {
    const problem = `Argument ${index + 1} requires the "${expectedName(parameter.expected)}" type, but has the type "${sqlTypeName(arg.type)}".`;
    return site.mismatch("UNEXPECTED_INPUT_TYPE", problem);
  }
  if (parameter.constant === true && !isConstant(arg)) {
    site.mismatch("NON_FOLDABLE_INPUT", `Argument ${index + 1} must be a constant.`);
  }
  return castTo(arg, type);
}

function coerce(definition: FunctionDefinition, args: readonly Expression[], site: Site): readonly Expression[] {
  if (definition.coerce === undefined) return args;
  const named = nameArguments<Expression, Lambda>(definition.params, args);
  const targets = definition.coerce(named, site);
  return Object.entries(named).flatMap(([name, given]: [string, Expression | readonly Expression[] | undefined]) => {
    const target = targets[name];
    return [given ?? []].flat().map((arg, index) => {
      const type = target === undefined || "kind" in target ? target : target[index];
      return type === undefined ? arg : castTo(arg, type);
    });
  });
}

/** The text of a constant, or of a call such as `schema_of_json`. */
export function schemaText(arg: Expression): string | undefined {
  const definition = arg.kind === "call" ? lookupFunction(arg.name) : undefined;
  if (arg.kind !== "call" || definition?.kind !== "scalar" || definition.fold === undefined) return constantString(arg);
  return definition.fold(nameArguments<Expression, Lambda>(definition.params, arg.args));
}
