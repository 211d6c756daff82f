// `window(time, '1 hour')` becomes a column called `window`, which the rest of the clause can name.
import { alias, newAttribute } from "../tree/builders.ts";
import { semanticEquals } from "../tree/canonical.ts";
import type { Call } from "../tree/expression.ts";
import { outputOf } from "../tree/output.ts";
import type { FunctionCall, ParsedExpression } from "../tree/parsed-expression.ts";
import { parsedChildren } from "../tree/parsed-traversal.ts";
import type { LogicalPlan } from "../tree/plan.ts";
import { callOf, project } from "./build.ts";
import { analysisError } from "./errors.ts";
import { type Context, resolve, sameName, type Scope, scopeOf } from "./scope.ts";

function windowCalls(node: ParsedExpression): FunctionCall[] {
  return node.kind === "function" && sameName(node.name, "window") ? [node] : parsedChildren(node).flatMap(windowCalls);
}

/** The scope of a select list, over a plan that has the time window of each row if the list asks for one. */
export function scopeWithTimeWindow(
  expressions: readonly ParsedExpression[],
  child: LogicalPlan,
  context: Context,
): Scope {
  const scope = scopeOf(child, context);
  const nodes = expressions.flatMap(windowCalls);
  const [first, ...others] = nodes.map((node) => {
    const args = node.args.map((arg) => resolve(arg, scope));
    const [, duration, slide = duration] = args;
    const tumbles = duration === undefined || slide === undefined || semanticEquals(duration, slide);
    return callOf(tumbles ? "window" : "sliding_windows", args, node);
  });
  if (first === undefined) return scope;
  if (others.some((other) => !semanticEquals(first, other))) {
    const message = "Different time windows in one clause would multiply the rows. Use one at a time.";
    throw analysisError("MULTIPLE_TIME_WINDOWS", message, nodes[1]);
  }
  const plan = withWindowColumn(first, child);
  return { ...scopeOf(plan, context), timeWindow: outputOf(plan).at(-1) };
}

function withWindowColumn(call: Call, child: LogicalPlan): LogicalPlan {
  const timed: LogicalPlan = { kind: "filter", condition: callOf("isnotnull", call.args.slice(0, 1)), child };
  if (call.type.kind !== "array") return project([...outputOf(child), alias(call, "window")], timed);
  const generatorOutput = [newAttribute("window", call.type.element, false)];
  return { kind: "generate", generator: "explode", args: [call], outer: false, generatorOutput, child: timed };
}
