import { orderKeySql } from "../../codegen/order-key.ts";
import { ifElse } from "../../codegen/sql-text.ts";
import type { Expression } from "../../tree/expression.ts";
import { canCastImplicitly, widestType } from "../../types/coercion.ts";
import { BOOLEAN, DOUBLE, type DataType, FLOAT, sameType } from "../../types/data-type.ts";
import { type Family, type ScalarFunction, type Site, scalar } from "../definition.ts";
import { anyNullable, commonType, infix, ordered } from "../helpers.ts";
import { ANY, oneOf, rest } from "../parameters.ts";
import { operandTypes } from "./operands.ts";

const PAIR = { left: ANY, right: ANY };
const BOOLEANS = { left: BOOLEAN, right: BOOLEAN };

function comparedType(args: readonly Expression[], site: Site): DataType {
  const types = operandTypes(args).map((type) => ({ type }));
  return ordered(commonType(types, site, "BINARY_OP_DIFF_TYPES"), site);
}

/** Structs compare by position, whatever their fields are called. */
function coercePair(
  { left, right }: { left: Expression; right: Expression },
  site: Site,
): { left: DataType; right: DataType } {
  const type = sameType(namedLike(right.type, left.type), left.type)
    ? ordered(left.type, site)
    : comparedType([left, right], site);
  return { left: type, right: type };
}

function namedLike(type: DataType, model: DataType): DataType {
  if (type.kind === "array" && model.kind === "array")
    return { ...type, element: namedLike(type.element, model.element) };
  if (type.kind !== "struct" || model.kind !== "struct") return type;
  const fields = type.fields.map((field, index) => {
    const { name, type: inner } = model.fields[index] ?? field;
    return { ...field, name, type: namedLike(field.type, inner) };
  });
  return { ...type, fields };
}

function comparison(symbol: string, doc: string, aliases: readonly string[] = []): ScalarFunction {
  return scalar({
    doc,
    aliases,
    hidden: true,
    params: PAIR,
    coerce: coercePair,
    returns: BOOLEAN,
    display: ({ left, right }) => `(${left} ${symbol} ${right})`,
    sql: ({ left, right }, { args }) =>
      symbol === "="
        ? `${left} = ${right}`
        : `${orderKeySql(left, args.left.type)} ${symbol} ${orderKeySql(right, args.right.type)}`,
  });
}

/** DuckDB may compute both sides for every row, so a right side that can fail is put behind a CASE. */
function connective(symbol: "AND" | "OR", doc: string): ScalarFunction {
  const decisive = String(symbol === "OR");
  return scalar({
    doc,
    hidden: true,
    params: PAIR,
    coerce: ({ left, right }, site) => {
      if (canCastImplicitly(left.type, BOOLEAN) && canCastImplicitly(right.type, BOOLEAN)) return BOOLEANS;
      const subclass = left.type.kind === right.type.kind ? "BINARY_OP_WRONG_TYPE" : "BINARY_OP_DIFF_TYPES";
      return site.mismatch(subclass, `${symbol} takes two conditions.`);
    },
    returns: BOOLEAN,
    nulls: ({ left, right }) => anyNullable([left, right]),
    display: infix(symbol),
    sql: ({ left, right }, { lastMayFail }) =>
      lastMayFail
        ? ifElse(`${left} = ${decisive}`, decisive, `${left} ${symbol} ${right}`)
        : `${left} ${symbol} ${right}`,
  });
}

const nullSafeEqual = scalar({
  doc: "Whether the two are equal, counting two nulls as equal. Never null.",
  params: PAIR,
  coerce: coercePair,
  returns: BOOLEAN,
  nulls: "never",
  display: infix("<=>"),
  sql: ({ left, right }) => `${left} IS NOT DISTINCT FROM ${right}`,
});

export const PREDICATES: Family = {
  "=": comparison("=", "Equal. NaN equals NaN.", ["=="]),
  "<": comparison("<", "Less than. NaN is above every other number."),
  "<=": comparison("<=", "At most."),
  ">": comparison(">", "Greater than."),
  ">=": comparison(">=", "At least."),
  "<=>": { ...nullSafeEqual, hidden: true },
  equal_null: nullSafeEqual,
  and: connective("AND", "True if both are, and false if either is."),
  or: connective("OR", "True if either is, and false if both are."),
  not: scalar({
    doc: "The opposite of a boolean.",
    params: { col: BOOLEAN },
    returns: BOOLEAN,
    display: ({ col }) => `(NOT ${col})`,
    sql: ({ col }) => `NOT ${col}`,
  }),
  isnull: scalar({
    doc: "Whether the value is null.",
    params: { col: ANY },
    returns: BOOLEAN,
    nulls: "never",
    display: ({ col }) => `(${col} IS NULL)`,
    sql: ({ col }) => `${col} IS NULL`,
  }),
  isnotnull: scalar({
    doc: "Whether the value is not null.",
    params: { col: ANY },
    returns: BOOLEAN,
    nulls: "never",
    display: ({ col }) => `(${col} IS NOT NULL)`,
    sql: ({ col }) => `${col} IS NOT NULL`,
  }),
  isnan: scalar({
    doc: "Whether the value is NaN. False for null.",
    params: { col: oneOf(DOUBLE, FLOAT) },
    returns: BOOLEAN,
    nulls: "never",
    sql: ({ col }) => `coalesce(isnan(${col}), false)`,
  }),
  in: scalar({
    doc: "Whether the value equals any in the list. Null if none does and one is null.",
    hidden: true,
    params: { value: ANY, list: rest(ANY, 0) },
    coerce: ({ value, list }, site) => {
      const items = list.map(({ type }) => ({ type: namedLike(type, value.type) }));
      const type = ordered(commonType([value, ...items], site), site);
      return { value: type, list: type };
    },
    returns: BOOLEAN,
    nulls: ({ value, list }) => anyNullable([value, ...list]),
    display: ({ value, list }) => `(${value} IN (${list.join(", ")}))`,
    sql: ({ value, list }) => (list.length === 0 ? "false" : `${value} IN (${list.join(", ")})`),
  }),
  between: scalar({
    doc: "Whether the value lies between the bounds, both included.",
    hidden: true,
    params: { value: ANY, lower: ANY, upper: ANY },
    coerce: ({ value, lower, upper }, site) => {
      const type = widestType([comparedType([value, lower], site), comparedType([value, upper], site)]) ?? value.type;
      return { value: type, lower: type, upper: type };
    },
    returns: BOOLEAN,
    nulls: ({ value, lower, upper }) => anyNullable([value, lower, upper]),
    sql: ({ value, lower, upper }, { args }) => {
      const key = (sql: string): string => orderKeySql(sql, args.value.type);
      return `${key(value)} BETWEEN ${key(lower)} AND ${key(upper)}`;
    },
  }),
};
