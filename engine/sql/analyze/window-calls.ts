import type { WindowCall } from "../tree/expression.ts";
import { childrenOf, containsKind } from "../tree/expressions.ts";
import type { Over, WindowSpec } from "../tree/parsed-expression.ts";
import { explainParsedExpression } from "../tree/print-parsed.ts";
import { definitionFor, refuseAggregateSyntax, resolveArguments, shownName } from "./calls.ts";
import { checkOrderable } from "./checks.ts";
import { analysisError, quoteName, unsupported } from "./errors.ts";
import { defaultFrame, frameFor, resolveFrame } from "./frames.ts";
import { resolve, type Scope } from "./scope.ts";

export function resolveOver(node: Over, scope: Scope): WindowCall {
  const callee = node.child.kind === "function" ? { ...node.child, name: node.child.name.toLowerCase() } : undefined;
  const definition = callee && definitionFor(callee);
  if (callee === undefined || (definition?.kind !== "window" && definition?.kind !== "aggregate")) {
    const message = `"${explainParsedExpression(node.child, "")}" is neither a window nor an aggregate function.`;
    throw analysisError("UNSUPPORTED_EXPR_FOR_WINDOW", message, node);
  }
  if (definition.kind === "window") refuseAggregateSyntax(callee);
  if (callee.filter !== undefined) throw analysisError(null, "A window aggregate cannot have a FILTER.", node);
  if (callee.distinct === true) {
    const message = "Distinct window functions are not supported. Use size(collect_set(…) OVER …).";
    throw analysisError("DISTINCT_WINDOW_FUNCTION_UNSUPPORTED", message, node);
  }
  const spec = namedWindow(node.window, scope, node);
  const { args, type, nullable } = resolveArguments(callee, scope);
  const partitionBy = spec.partitionBy.map((key) => resolve(key, scope));
  const orderBy = spec.orderBy.map(({ child, ascending, nullsFirst }) => {
    return { child: resolve(child, scope), ascending, nullsFirst };
  });
  for (const key of partitionBy) checkOrderable(key, node, "EXPRESSION_TYPE_IS_NOT_ORDERABLE");
  for (const { child } of orderBy) checkOrderable(child, node);
  if (definition.kind === "window" && orderBy.length === 0) {
    const message = `The window function ${quoteName(callee.name)} needs an order. Add ORDER BY to its window.`;
    throw analysisError(null, message, node);
  }
  const given = spec.frame && resolveFrame(spec.frame, orderBy, scope, node);
  const frame = frameFor(definition, args, given, node) ?? defaultFrame(orderBy);
  const ignoreNulls = definition.kind === "window" && callee.ignoreNulls === true;
  const name = shownName(callee);
  const call: WindowCall = { kind: "windowCall", name, args, ignoreNulls, partitionBy, orderBy, frame, type, nullable };
  if (childrenOf(call).some((child) => containsKind(child, "outer"))) {
    throw unsupported("a subquery's window function of the outer query's columns", node);
  }
  return call;
}

function namedWindow(spec: WindowSpec, scope: Scope, node: Over): WindowSpec {
  let current = spec;
  for (let hops = 0; current.name !== undefined; hops++) {
    const next = scope.context.windows.get(current.name.toLowerCase());
    if (next === undefined || hops > scope.context.windows.size) {
      const message = `Window specification ${quoteName(current.name)} is not defined in the WINDOW clause.`;
      throw analysisError("MISSING_WINDOW_SPECIFICATION", message, node);
    }
    current = next;
  }
  return current;
}
