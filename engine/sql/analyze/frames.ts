import { constantNumber, constantValue } from "../functions/constants.ts";
import type { FunctionDefinition } from "../functions/registry.ts";
import { castTo } from "../functions/resolve.ts";
import { intLiteral, literal } from "../tree/builders.ts";
import { columnName, shownAs } from "../tree/column-name.ts";
import type { Expression, FrameBound, Literal, SortOrder, WindowFrame } from "../tree/expression.ts";
import type { Over, ParsedExpression } from "../tree/parsed-expression.ts";
import { type DataType, isAnsiInterval, isDatetime, isIntegral, isNumeric, sameType } from "../types/data-type.ts";
import { rescale } from "../types/decimal.ts";
import { computeNumber } from "./arithmetic.ts";
import { analysisError, quoteName, quoteType, unsupported } from "./errors.ts";
import { emptyScope, resolve, type Scope } from "./scope.ts";

type Frame = WindowFrame<Literal>;

const RUNNING = { start: { kind: "unboundedPreceding" }, end: { kind: "currentRow" } } as const;
const WHOLE: Frame = { unit: "rows", start: { kind: "unboundedPreceding" }, end: { kind: "unboundedFollowing" } };

export function defaultFrame(orderBy: readonly SortOrder[]): Frame {
  return orderBy.length > 0 ? { unit: "range", ...RUNNING } : WHOLE;
}

/** Ranks and offsets have a frame of their own, which a window may repeat but not change. */
export function frameFor(
  definition: FunctionDefinition,
  args: readonly Expression[],
  given: Frame | undefined,
  node: Over,
): Frame | undefined {
  if (definition.kind !== "window" || definition.frame === undefined) return given;
  const offset = (constantNumber(args[1]) ?? 1) * (definition.name === "lag" ? -1 : 1);
  const row = {
    kind: offset < 0 ? "preceding" : "following",
    offset: shownAs(intLiteral(Math.abs(offset)), String(offset)),
  } as const;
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

export function resolveFrame(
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
    const value = offsetValue(offset);
    if (value === undefined) throw unsupported("this frame bound: use a literal", node);
    // Once Spark has cast an offset that precedes, it names it as a negative one that follows.
    const text = edge.kind === "preceding" && offset.kind === "cast" ? `(- ${columnName(given)})` : columnName(given);
    if (value >= 0) return { kind: edge.kind, offset: shownAs(literal(value, offset.type), text) };
    return { kind: edge.kind === "preceding" ? "following" : "preceding", offset: literal(-value, offset.type) };
  };
  const [start, end] = [bound(frame.start), bound(frame.end)];
  if (start.kind === "unboundedFollowing" || end.kind === "unboundedPreceding") {
    throw frameError("SPECIFIED_WINDOW_FRAME_INVALID_BOUND", "The frame's end does not follow its start.", node);
  }
  if (!("offset" in start && "offset" in end)) return { unit, start, end };
  if (!sameType(start.offset.type, end.offset.type)) {
    throw frameError("SPECIFIED_WINDOW_FRAME_DIFF_TYPES", "The frame's two offsets must have the same type.", node);
  }
  if (placeOf(start) > placeOf(end)) {
    throw frameError("SPECIFIED_WINDOW_FRAME_WRONG_COMPARISON", "The frame's start must not follow its end.", node);
  }
  return { unit, start, end };
}

function offsetValue(offset: Expression): number | bigint | undefined {
  const exact = constantValue(offset);
  if (typeof exact === "number" || typeof exact === "bigint") return exact;
  if (offset.kind === "cast" && offset.type.kind === "decimal" && offset.child.kind === "literal") {
    const { value, type } = offset.child;
    if (typeof value === "bigint" && type.kind === "decimal") return rescale(value, offset.type.scale - type.scale);
  }
  const value = offset.type.kind === "decimal" ? undefined : computeNumber(offset);
  return value !== undefined && offset.type.kind === "long" ? BigInt(value) : value;
}

function rowsOffset(offset: Expression, node: Over): Expression {
  const count = isIntegral(offset.type) ? computeNumber(offset) : undefined;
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
  if (key.kind === "date") return offset.kind === "yearMonthInterval" || offset.end === "day";
  return isDatetime(key) || key.kind === offset.kind;
}
