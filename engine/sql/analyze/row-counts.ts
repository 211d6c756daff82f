// LIMIT, OFFSET and sampling.
import { randomInt } from "node:crypto";
import { constantValue, isConstant } from "../functions/constants.ts";
import type { ParsedLimit, ParsedSample } from "../tree/parsed-plan.ts";
import type { LogicalPlan } from "../tree/plan.ts";
import { computeNumber } from "./arithmetic.ts";
import { isNondeterministic } from "./build.ts";
import { analysisError, quoteExpression, quoteType, unsupported } from "./errors.ts";
import { analyzeChild, type Context, resolve, scopeOf } from "./scope.ts";

/** Weights that should add up to 1 can miss it by a rounding error. */
const ROUNDING = 1e-6;

export function analyzeLimit(node: ParsedLimit, context: Context): LogicalPlan {
  const child = analyzeChild(node.child, context);
  const given = resolve(node.count, scopeOf(child, context));
  const invalid = (subclass: string, problem: string): Error => {
    const message = `The ${node.kind} ${quoteExpression(given)} ${problem}.`;
    return analysisError(`INVALID_LIMIT_LIKE_EXPRESSION.${subclass}`, message, node.count);
  };
  if (!isConstant(given) || isNondeterministic(given)) throw invalid("IS_UNFOLDABLE", "must be a constant");
  if (given.type.kind !== "integer") throw invalid("DATA_TYPE", `must be an INT, but is ${quoteType(given.type)}`);
  const count = computeNumber(given);
  if (constantValue(given) === null) throw invalid("IS_NULL", "must not be null");
  if (count === undefined) throw unsupported(`${quoteExpression(given)} as a ${node.kind}: use a literal`, node.count);
  if (count < 0) throw invalid("IS_NEGATIVE", "must not be negative");
  if (node.kind !== "limit") return { kind: node.kind, count, child };
  return { kind: "globalLimit", count, child: { kind: "localLimit", count, child } };
}

export function analyzeSample(node: ParsedSample, context: Context): LogicalPlan {
  const { lowerBound, upperBound, withReplacement, seed = BigInt(randomInt(2 ** 47)) } = node;
  const fraction = upperBound - lowerBound;
  if (!(fraction >= -ROUNDING && (withReplacement || fraction <= 1 + ROUNDING))) {
    const range = withReplacement ? "at least 0" : "between 0 and 1";
    throw analysisError(null, `The sampling fraction must be ${range}, but it is ${fraction}.`, node);
  }
  return { kind: "sample", lowerBound, upperBound, withReplacement, seed, child: analyzeChild(node.child, context) };
}
