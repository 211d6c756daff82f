// Spark's ANSI rules for the type that two values meet in.
import { canStoreAssign } from "./cast-rules.ts";
import {
  DAY_TIME_UNITS,
  DOUBLE,
  type DataType,
  type Field,
  LONG,
  TIMESTAMP,
  TIMESTAMP_NTZ,
  YEAR_MONTH_UNITS,
  arrayOf,
  field,
  isAnsiInterval,
  isDatetime,
  isFloating,
  isIntegral,
  isNested,
  isNumeric,
  mapOf,
  structOf,
} from "./data-type.ts";
import { decimalFor, widerDecimal } from "./decimal.ts";

const INTEGRAL_ORDER = ["byte", "short", "integer", "long"];

/** The type that both can be cast to implicitly, as in UNION, CASE and `coalesce`. */
export function widerType(left: DataType, right: DataType): DataType | undefined {
  if (left.kind === "null") return right;
  if (right.kind === "null") return left;
  if (isNumeric(left) && isNumeric(right)) return widerNumber(left, right);
  if (isNested(left) || isNested(right)) return widerNested(left, right);
  if (left.kind === "yearMonthInterval" && right.kind === left.kind) {
    return { kind: left.kind, ...span(YEAR_MONTH_UNITS, [left.start, left.end, right.start, right.end], left) };
  }
  if (left.kind === "dayTimeInterval" && right.kind === left.kind) {
    return { kind: left.kind, ...span(DAY_TIME_UNITS, [left.start, left.end, right.start, right.end], left) };
  }
  if (left.kind === right.kind) return left;
  if (isDatetime(left) && isDatetime(right)) {
    return left.kind === "timestamp" || right.kind === "timestamp" ? TIMESTAMP : TIMESTAMP_NTZ;
  }
  if (left.kind === "string") return promoteString(right);
  if (right.kind === "string") return promoteString(left);
  return undefined;
}

/** `widerType` of a list. That of an empty list is VOID. */
export function widestType(types: readonly DataType[]): DataType | undefined {
  return types.reduce<DataType | undefined>((widest, type) => widest && widerType(widest, type), { kind: "null" });
}

/** Whether a function that expects `to` takes a `from`. */
export function canCastImplicitly(from: DataType, to: DataType): boolean {
  if (from.kind === "string" && !isNested(to)) return to.kind !== "calendarInterval" && to.kind !== "null";
  return canStoreAssign(from, to);
}

function widerNumber(left: DataType, right: DataType): DataType {
  if (left.kind === "float" && right.kind === "float") return left;
  if (isFloating(left) || isFloating(right)) return DOUBLE;
  if (isIntegral(left) && isIntegral(right)) {
    return INTEGRAL_ORDER.indexOf(left.kind) >= INTEGRAL_ORDER.indexOf(right.kind) ? left : right;
  }
  return widerDecimal(decimalFor(left), decimalFor(right));
}

function promoteString(other: DataType): DataType | undefined {
  if (isIntegral(other)) return LONG;
  if (isNumeric(other)) return DOUBLE;
  return isAnsiInterval(other) || other.kind === "calendarInterval" ? undefined : other;
}

function span<Unit>(
  order: readonly Unit[],
  used: readonly Unit[],
  fallback: { start: Unit; end: Unit },
): { start: Unit; end: Unit } {
  const present = order.filter((unit) => used.includes(unit));
  return { start: present[0] ?? fallback.start, end: present.at(-1) ?? fallback.end };
}

function widerNested(left: DataType, right: DataType): DataType | undefined {
  if (left.kind === "array" && right.kind === "array") {
    const element = widerType(left.element, right.element);
    return element && arrayOf(element, left.containsNull || right.containsNull);
  }
  if (left.kind === "map" && right.kind === "map") {
    const key = widerType(left.key, right.key);
    const value = widerType(left.value, right.value);
    return key && value && mapOf(key, value, left.valueContainsNull || right.valueContainsNull);
  }
  if (left.kind !== "struct" || right.kind !== "struct" || left.fields.length !== right.fields.length) return undefined;
  const fields: Field[] = [];
  for (const [index, mine] of left.fields.entries()) {
    const theirs = right.fields[index];
    if (theirs?.name.toLowerCase() !== mine.name.toLowerCase()) return undefined;
    const type = widerType(mine.type, theirs.type);
    if (type === undefined) return undefined;
    fields.push(field(mine.name, type, mine.nullable || theirs.nullable));
  }
  return structOf(fields);
}
