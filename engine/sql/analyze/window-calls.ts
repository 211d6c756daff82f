import { constantNumber, constantValue } from "../functions/constants.ts";
import type { FunctionDefinition } from "../functions/registry.ts";
import { castTo } from "../functions/resolve.ts";
import { intLiteral, literal } from "../tree/builders.ts";
import type { Expression, FrameBound, Literal, SortOrder, WindowCall, WindowFrame } from "../tree/expression.ts";
import { childrenOf, containsKind } from "../tree/expressions.ts";
import type { Over, ParsedExpression, WindowSpec } from "../tree/parsed-expression.ts";
import { explainParsedExpression } from "../tree/print-parsed.ts";
import { type DataType, isAnsiInterval, isDatetime, isIntegral, isNumeric, sameType } from "../types/data-type.ts";
import { definitionFor, refuseAggregateSyntax, resolveArguments } from "./calls.ts";
import { checkOrderable } from "./checks.ts";
import { analysisError, quoteName, quoteType, unsupported } from "./errors.ts";
import { emptyScope, resolve, type Scope } from "./scope.ts";

type Frame = WindowFrame<Literal>;

const RUNNING = { start: { kind: "unboundedPreceding" }, end: { kind: "currentRow" } } as const;
const WHOLE: Frame = { unit: "rows", start: { kind: "unboundedPreceding" }, end: { kind: "unboundedFollowing" } };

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
  for (const key of [...partitionBy, ...orderBy.map((item) => item.child)]) checkOrderable(key, node);
  if (definition.kind === "window" && orderBy.length === 0) {
    const message = `The window function ${quoteName(callee.name)} needs an order. Add ORDER BY to its window.`;
    throw analysisError(null, message, node);
  }
  const given = spec.frame && resolveFrame(spec.frame, orderBy, scope, node);
  const frame = frameFor(definition, args, given, node) ?? (orderBy.length > 0 ? { unit: "range", ...RUNNING } : WHOLE);
  const ignoreNulls = definition.kind === "window" && callee.ignoreNulls === true;
  const { name } = callee;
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

/** Ranks and offsets have a frame of their own, which a window may repeat but not change. */
function frameFor(
  definition: FunctionDefinition,
  args: readonly Expression[],
  given: Frame | undefined,
  node: Over,
): Frame | undefined {
  if (definition.kind !== "window" || definition.frame === undefined) return given;
  const offset = (constantNumber(args[1]) ?? 1) * (definition.name === "lag" ? -1 : 1);
  const row = { kind: offset < 0 ? "preceding" : "following", offset: intLiteral(Math.abs(offset)) } as const;
  const own: Frame =
    definition.frame === "offset"
      ? { unit: "rows", start: row, end: row }
      : { unit: definition.name === "cume_dist" ? "range" : "rows", ...RUNNING };
  const key = ({ unit, start, end }: Frame): string => `${unit} ${placeOf(start)} ${placeOf(end)}`;
  if (given === undefined || key(given) === key(own)) return own;
  throw analysisError(null, `${quoteName(definition.name)} has a frame of its own. Leave out ROWS or RANGE.`, node);
}

/** Where a bound lies, relative to the current row. */
function placeOf(bound: FrameBound<Literal>): number {
  if (!("offset" in bound))
    return { unboundedPreceding: -Infinity, currentRow: 0, unboundedFollowing: Infinity }[bound.kind];
  return (constantNumber(bound.offset) ?? 0) * (bound.kind === "preceding" ? -1 : 1);
}

function frameError(subclass: string, message: string, node: Over): Error {
  return analysisError(`DATATYPE_MISMATCH.${subclass}`, message, node);
}

function resolveFrame(
  frame: WindowFrame<ParsedExpression>,
  orderBy: readonly SortOrder[],
  scope: Scope,
  node: Over,
): Frame {
  const { unit } = frame;
  const isWhole = frame.start.kind === "unboundedPreceding" && frame.end.kind === "unboundedFollowing";
  if (unit === "range" && orderBy.length === 0 && !isWhole) {
    throw frameError("RANGE_FRAME_WITHOUT_ORDER", "A RANGE frame needs an ORDER BY in its window.", node);
  }
  const bound = (edge: FrameBound<ParsedExpression>): FrameBound<Literal> => {
    if (!("offset" in edge)) return edge;
    const given = resolve(edge.offset, emptyScope(scope.context));
    const offset = unit === "rows" ? rowsOffset(given, node) : rangeOffset(given, orderBy, node);
    const value = constantValue(offset);
    if (typeof value !== "number" && typeof value !== "bigint")
      throw unsupported("this frame bound: use a literal", node);
    if (value >= 0) return { kind: edge.kind, offset: literal(value, offset.type) };
    return { kind: edge.kind === "preceding" ? "following" : "preceding", offset: literal(-value, offset.type) };
  };
  const [start, end] = [bound(frame.start), bound(frame.end)];
  if (start.kind === "unboundedFollowing" || end.kind === "unboundedPreceding") {
    throw frameError("SPECIFIED_WINDOW_FRAME_INVALID_BOUND", "The frame's end does not follow its start.", node);
  }
  if (
    "offset" in start &&
    "offset" in end &&
    sameType(start.offset.type, end.offset.type) &&
    placeOf(start) > placeOf(end)
  ) {
    throw frameError("SPECIFIED_WINDOW_FRAME_WRONG_COMPARISON", "The frame's start must not follow its end.", node);
  }
  return { unit, start, end };
}

function rowsOffset(offset: Expression, node: Over): Expression {
  const count = isIntegral(offset.type) ? constantNumber(offset) : undefined;
  if (count !== undefined && Math.abs(count) < 2 ** 31) return intLiteral(count);
  const message = `A ROWS bound must be a constant INT, but this one is ${quoteType(offset.type)}.`;
  throw frameError("SPECIFIED_WINDOW_FRAME_UNACCEPTED_TYPE", message, node);
}

function rangeOffset(offset: Expression, orderBy: readonly SortOrder[], node: Over): Expression {
  const key = orderBy[0]?.child.type;
  if (key === undefined || orderBy.length > 1) {
    throw frameError("RANGE_FRAME_MULTI_ORDER", "A RANGE frame with an offset needs exactly one ORDER BY key.", node);
  }
  if (isNumeric(key) && isNumeric(offset.type)) return castTo(offset, key);
  if (measures(offset.type, key)) return offset;
  const isKeyUsable = isNumeric(key) || isDatetime(key) || isAnsiInterval(key);
  const message = `An offset of type ${quoteType(offset.type)} cannot measure an order key of type ${quoteType(key)}.`;
  throw frameError(isKeyUsable ? "RANGE_FRAME_INVALID_TYPE" : "SPECIFIED_WINDOW_FRAME_UNACCEPTED_TYPE", message, node);
}

function measures(offset: DataType, key: DataType): boolean {
  if (!isAnsiInterval(offset)) return key.kind === "date" && isIntegral(offset);
  return isDatetime(key) || key.kind === offset.kind;
}
