import { routine } from "../../codegen/routine.ts";
import { ifElse, quote, raise, share, typed } from "../../codegen/sql-text.ts";
import type { Expression } from "../../tree/expression.ts";
import {
  DOUBLE,
  type DataType,
  type DecimalType,
  INTEGER,
  LONG,
  decimal,
  isFloating,
  isIntegral,
} from "../../types/data-type.ts";
import { boundedDecimal, decimalFor, integerDigits } from "../../types/decimal.ts";
import { duckType } from "../../types/duck-type.ts";
import { constantNumber, constantValue } from "../constants.ts";
import { type Family, type ScalarFunction, type Site, scalar } from "../definition.ts";
import { unsupported } from "../helpers.ts";
import { NUMERIC, constant, defaulted, oneOf, optional, typeClass } from "../parameters.ts";
import type { RoundingMode } from "../routines/numbers.ts";

const ANY_DECIMAL = typeClass("DECIMAL", (type) => (type.kind === "decimal" ? type : undefined));
const MAX_FAST_PLACES = 15;

function placesOf(scale: Expression, site: Site): number {
  if (constantValue(scale) === undefined) unsupported(`A scale of \`${site.name}\` that is not a plain number`, site);
  return constantNumber(scale) ?? 0;
}

/** Rounding up can add a digit. */
function roundedType(type: DecimalType, places: number): DecimalType {
  const digits = integerDigits(type) + 1;
  if (places < 0) return boundedDecimal(Math.max(digits, 1 - places), 0);
  const scale = Math.min(type.scale, places);
  return boundedDecimal(digits + scale, scale);
}

/**
 * Spark rounds the digits that a double prints as. Arithmetic gives the same, unless the number is very large or
 * close to a tie.
 */
export function roundDoubleSql(sql: string, places: number, mode: RoundingMode): string {
  return share([typed(sql, DOUBLE)], (value) => {
    const exact = routine("roundDouble", value, places, quote(mode));
    if (places < 0 || places > MAX_FAST_PLACES) return exact;
    const scaled = `(${value} * 1e${places})`;
    const isClear = `abs(${scaled}) < 1e12 AND abs(abs(${scaled} - trunc(${scaled})) - 0.5) > 0.001`;
    return ifElse(isClear, `round(${scaled}) / 1e${places} + 0e0`, exact);
  });
}

function roundExactSql(sql: string, from: DataType, places: number, mode: RoundingMode, to: DataType): string {
  const source = decimalFor(from);
  if (places >= source.scale) return sql;
  if (places >= 0 && mode === "halfUp") return typed(sql, to);
  const text = routine("roundDecimal", typed(sql, source), source.scale, places, quote(mode));
  if (!isIntegral(to)) return text;
  const overflow = raise("ARITHMETIC_OVERFLOW", "Rounding {} overflows.", sql);
  return `coalesce(TRY_CAST(${text} AS ${duckType(to)}), ${ifElse(`${sql} IS NOT NULL`, overflow)})`;
}

function rounding(mode: RoundingMode, doc: string): ScalarFunction {
  return scalar({
    doc,
    params: { col: NUMERIC, scale: defaulted(constant(INTEGER), 0) },
    returns: ({ col, scale }, site) => {
      const places = placesOf(scale, site);
      return col.type.kind === "decimal" ? roundedType(col.type, places) : col.type;
    },
    nulls: "partial",
    sql: ({ col }, { args, type }) => {
      const places = constantNumber(args.scale);
      if (places === undefined) return "NULL";
      return isFloating(type)
        ? roundDoubleSql(col, places, mode)
        : roundExactSql(col, args.col.type, places, mode, type);
    },
  });
}

/** A double past the range of BIGINT stops at its end, and NaN is 0, as in Java. */
export function saturatedLong(sql: string): string {
  return share([sql], (value) => {
    const beyond = `CASE WHEN isnan(${value}) THEN 0 WHEN ${value} > 0 THEN ${2n ** 63n - 1n} WHEN ${value} < 0 THEN ${-(2n ** 63n)} END`;
    return `coalesce(TRY_CAST(${value} AS BIGINT), ${typed(beyond, LONG)})`;
  });
}

function directed(mode: "floor" | "ceil", doc: string, aliases: readonly string[] = []): ScalarFunction {
  return scalar({
    doc,
    aliases,
    params: { col: NUMERIC, scale: optional(constant(INTEGER)) },
    coerce: ({ col, scale }) => ({
      col: scale === undefined ? oneOf(DOUBLE, ANY_DECIMAL, LONG).fit(col.type) : decimalFor(col.type),
    }),
    returns: ({ col: { type }, scale }, site) => {
      if (type.kind !== "decimal") return LONG;
      if (scale !== undefined) return roundedType(type, placesOf(scale, site));
      return type.scale === 0 ? type : decimal(Math.min(38, integerDigits(type) + 1), 0);
    },
    nulls: "partial",
    display: ({ col, scale }, name) =>
      scale === undefined ? `${name === "ceiling" ? name : name.toUpperCase()}(${col})` : `${name}(${col}, ${scale})`,
    sql: ({ col }, { args, type }) => {
      if (args.scale !== undefined)
        return roundExactSql(col, args.col.type, constantNumber(args.scale) ?? 0, mode, type);
      if (isIntegral(args.col.type)) return col;
      return type.kind === "decimal" ? `${mode}(${col})` : saturatedLong(`${mode}(${col})`);
    },
  });
}

export const ROUNDING: Family = {
  round: rounding("halfUp", "Rounds to `scale` places, with a half going away from zero."),
  bround: rounding("halfEven", "Rounds to `scale` places, with a half going to the even neighbour."),
  floor: directed("floor", "Rounds down, to a whole number or to `scale` places."),
  ceil: directed("ceil", "Rounds up, to a whole number or to `scale` places.", ["ceiling"]),
  rint: scalar({
    doc: "The nearest whole number as a DOUBLE, with a half going to the even neighbour.",
    params: { col: DOUBLE },
    returns: DOUBLE,
    sql: ({ col }) => ifElse(`abs(${col} - trunc(${col})) = 0.5`, `round(${col} / 2) * 2`, `round(${col})`),
  }),
};
