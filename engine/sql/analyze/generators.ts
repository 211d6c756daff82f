import { lookupFunction } from "../functions/registry.ts";
import { newAttribute } from "../tree/builders.ts";
import type { FunctionCall, ParsedExpression } from "../tree/parsed-expression.ts";
import type { LateralView } from "../tree/parsed-plan.ts";
import type { Generate, LogicalPlan } from "../tree/plan.ts";
import { definitionFor, refuseAggregateSyntax, resolveArguments } from "./calls.ts";
import { checkRowWise } from "./checks.ts";
import { analysisError } from "./errors.ts";
import { overProvided } from "./provide.ts";
import { analyzeChild, type Context, type Scope, scopeOf } from "./scope.ts";

/** A Generate that has no place in a plan yet. */
export type Generator = Omit<Generate, "child">;

export interface GeneratorOptions {
  readonly names?: readonly string[] | undefined;
  readonly qualifier?: string | undefined;
  readonly outer?: boolean | undefined;
}

export function isGenerator(expression: ParsedExpression): expression is FunctionCall {
  return expression.kind === "function" && lookupFunction(expression.name)?.kind === "generator";
}

export function resolveGenerator(node: FunctionCall, scope: Scope, options: GeneratorOptions = {}): Generator {
  const { names = [], qualifier } = options;
  const generator = node.name.toLowerCase();
  const definition = definitionFor(node);
  const outer = options.outer === true || (definition.kind === "generator" && definition.outer === true);
  refuseAggregateSyntax(node);
  const { args, fields } = resolveArguments({ ...node, name: generator }, scope);
  if (names.length > 0 && names.length !== fields.length) {
    const message = `${generator} gives ${fields.length} columns, but ${names.length} are named: ${names.join(", ")}.`;
    throw analysisError("UDTF_ALIAS_NUMBER_MISMATCH", message, node);
  }
  const generatorOutput = fields.map(({ name, type, nullable }, index) => ({
    ...newAttribute(names[index] ?? name, type, nullable || outer),
    qualifier: qualifier === undefined ? [] : [qualifier],
  }));
  return { kind: "generate", generator, args, outer, generatorOutput };
}

/** Appends a generator's columns to each row of `child`. */
export function generateOver(
  child: LogicalPlan,
  node: FunctionCall,
  context: Context,
  options: GeneratorOptions,
): LogicalPlan {
  const generator = resolveGenerator(node, scopeOf(child, context), options);
  for (const arg of generator.args) checkRowWise(arg, "A generator", node);
  return overProvided(child, generator.args, (input) => ({ ...generator, child: input }));
}

export function analyzeLateralView(node: LateralView, context: Context): LogicalPlan {
  const child = analyzeChild(node.child, context);
  const { generator, columns, alias, outer } = node;
  if (generator.kind === "function") definitionFor(generator);
  if (isGenerator(generator))
    return generateOver(child, generator, context, { names: columns, qualifier: alias, outer });
  const message = "LATERAL VIEW takes a generator, such as explode or inline.";
  throw analysisError("UNSUPPORTED_GENERATOR.NOT_GENERATOR", message, node);
}
