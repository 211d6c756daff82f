import { decimalSql } from "../../codegen/decimal.ts";
import { orderKeySql, orderKeyType } from "../../codegen/order-key.ts";
import { fieldOf, ifElse, struct, typed } from "../../codegen/sql-text.ts";
import {
  BOOLEAN,
  DAY_TIME_INTERVAL,
  DOUBLE,
  type DataType,
  LONG,
  YEAR_MONTH_INTERVAL,
  arrayOf,
  containsType,
  decimal,
  field,
  isAnsiInterval,
  isFloating,
  isIntegral,
  isNested,
  structOf,
} from "../../types/data-type.ts";
import { boundedDecimal } from "../../types/decimal.ts";
import { duckType } from "../../types/duck-type.ts";
import { constantValue } from "../constants.ts";
import { type AggregateFunction, type Aggregator, type Buffer, type Family, aggregate } from "../definition.ts";
import { calledAs, ordered } from "../helpers.ts";
import { ANY, INTEGRAL, NUMERIC, constant, defaulted, oneOf, rest, typeClass } from "../parameters.ts";
import { scaledSql } from "./arithmetic.ts";

const AS_SECONDS = typeClass("TIMESTAMP", ({ kind }) => (kind === "timestamp" ? DOUBLE : undefined));
const SUMMABLE = oneOf(NUMERIC, YEAR_MONTH_INTERVAL, DAY_TIME_INTERVAL, AS_SECONDS);
const WIDE_INTEGER = decimal(38, 0);
const IGNORE_NULLS = defaulted(constant(BOOLEAN), false);

/** A buffer that the same DuckDB aggregate fills and merges. */
export function folded(name: string, value: string, type: DataType, over: Aggregator, where?: string): Buffer {
  return { type, update: over(`${name}(${value})`, where), merge: (column) => `${name}(${column})` };
}

export function counted(value: string, over: Aggregator, where?: string): Buffer {
  return { type: LONG, update: over(`count(${value})`, where), merge: (column) => `coalesce(sum(${column}), 0)` };
}

/** The values that are not null, as a list that is null when there are none. */
export function collected(value: string, type: DataType, over: Aggregator, where = `${value} IS NOT NULL`): Buffer {
  return { type: arrayOf(type), update: over(`list(${value})`, where), merge: (column) => `flatten(list(${column}))` };
}

function sumType(type: DataType): DataType {
  if (type.kind === "decimal") return boundedDecimal(type.precision + 10, type.scale);
  return isIntegral(type) ? LONG : isFloating(type) ? DOUBLE : type;
}

function averageType(type: DataType): DataType {
  if (type.kind === "decimal") return boundedDecimal(type.precision + 4, type.scale + 4);
  if (!isAnsiInterval(type)) return DOUBLE;
  return type.kind === "yearMonthInterval" ? YEAR_MONTH_INTERVAL : DAY_TIME_INTERVAL;
}

/** A sum that is checked only at the end, where an overflow can become null. */
function roomyType(type: DataType): DataType {
  if (type.kind === "decimal") return decimal(38, type.scale);
  return isFloating(type) ? DOUBLE : WIDE_INTEGER;
}

function average(doc: string, aliases: readonly string[], lenient: boolean): AggregateFunction {
  const totalType = (type: DataType): DataType =>
    isIntegral(type) ? DOUBLE : isAnsiInterval(type) ? WIDE_INTEGER : sumType(type);
  return aggregate({
    doc,
    aliases,
    params: { col: SUMMABLE },
    returns: ({ col }) => averageType(col.type),
    buffers: ({ col }, over, { args }) => [folded("sum", col, totalType(args.col.type), over), counted(col, over)],
    result: ({ args, type }, total, count) => {
      const sum = totalType(args.col.type);
      if (isAnsiInterval(type)) return scaledSql("/", { sql: total, type }, { sql: `nullif(${count}, 0)`, type: LONG });
      if (type.kind !== "decimal" || sum.kind !== "decimal") return `${total} / ${count}`;
      const divisor = decimal(20, 0);
      const quotient = decimalSql("/", { sql: total, type: sum }, { sql: typed(count, divisor), type: divisor }, type);
      return ifElse(`${count} > 0`, lenient ? `TRY(${quotient})` : quotient);
    },
  });
}

/** Keeps the value of the row whose key is smallest or largest. */
function pickedBy(
  name: "min" | "max",
  value: string,
  type: DataType,
  key: string,
  keyType: DataType,
  over: Aggregator,
): Buffer {
  const order = orderKeySql(key, keyType);
  return {
    type: structOf([field("value", type), field("key", orderKeyType(keyType))]),
    update: over(`arg_${name}(${struct([value, order])}, ${order})`),
    merge: (column) => `arg_${name}(${column}, ${fieldOf(column, 1)})`,
  };
}

function extreme(name: "min" | "max", doc: string): AggregateFunction {
  return aggregate({
    doc,
    params: { col: ANY },
    returns: ({ col }, site) => ordered(col.type, site),
    buffers: ({ col }, over, { type }) => [
      isNested(type) ? pickedBy(name, col, type, col, type, over) : folded(name, col, type, over),
    ],
    result: ({ type }, best) => (isNested(type) ? fieldOf(best, 0) : best),
  });
}

function extremeBy(name: "min" | "max", doc: string): AggregateFunction {
  return aggregate({
    doc,
    params: { col: ANY, ord: ANY },
    returns: ({ col, ord }, site) => ordered(ord.type, site) && col.type,
    buffers: ({ col, ord }, over, { args, type }) => [pickedBy(name, col, type, ord, args.ord.type, over)],
    result: (_, best) => fieldOf(best, 0),
  });
}

/** The value is wrapped, so that a null that was seen differs from no row at all. */
function positional(name: "first" | "last", doc: string, aliases: readonly string[]): AggregateFunction {
  return aggregate({
    doc,
    aliases,
    params: { col: ANY, ignoreNulls: IGNORE_NULLS },
    returns: ({ col }) => col.type,
    display: ({ col }, called) => `${called}(${col})`,
    buffers: ({ col }, over, { args, type, isWindow }) => {
      const ignoresNulls = constantValue(args.ignoreNulls) === true;
      // Over a window DuckDB reads these names as first_value and last_value, which take no FILTER.
      const update =
        ignoresNulls && isWindow
          ? over(`${name}(${ifElse(`${col} IS NOT NULL`, struct([col]))} IGNORE NULLS)`)
          : over(`${name}(${struct([col])})`, ignoresNulls ? `${col} IS NOT NULL` : undefined);
      return [
        {
          type: structOf([field("value", type)]),
          update,
          merge: (column) => `${name}(${column}) FILTER (WHERE ${column} IS NOT NULL)`,
        },
      ];
    },
    result: (_, seen) => fieldOf(seen, 0),
  });
}

function simple(
  name: string,
  param: typeof INTEGRAL | DataType,
  doc: string,
  aliases: readonly string[] = [],
): AggregateFunction {
  return aggregate({
    doc,
    aliases,
    params: { col: param },
    returns: ({ col }) => col.type,
    buffers: ({ col }, over, { type }) => [folded(name, col, type, over)],
  });
}

export const AGGREGATES: Family = {
  count: aggregate({
    doc: "The number of rows in which no argument is null.",
    params: { cols: rest(ANY) },
    returns: LONG,
    nulls: "never",
    buffers: ({ cols }, over, { args }) => {
      const nullable = cols.filter((_, index) => (constantValue(args.cols[index]) ?? null) === null);
      if (nullable.length <= 1) return [counted(nullable[0] ?? "*", over)];
      return [counted("*", over, nullable.map((col) => `${col} IS NOT NULL`).join(" AND "))];
    },
  }),
  count_if: aggregate({
    doc: "The number of rows in which the condition is true.",
    params: { condition: BOOLEAN },
    returns: LONG,
    nulls: "never",
    buffers: ({ condition }, over) => [counted(ifElse(condition, "true"), over)],
  }),
  sum: aggregate({
    doc: "The sum. Fails on overflow.",
    params: { col: SUMMABLE },
    returns: ({ col }) => sumType(col.type),
    buffers: ({ col }, over, { type }) => [folded("sum", col, type, over)],
  }),
  try_sum: aggregate({
    doc: "The sum, or null on overflow.",
    params: { col: SUMMABLE },
    returns: ({ col }) => sumType(col.type),
    buffers: ({ col }, over, { type }) => [folded("sum", col, roomyType(type), over)],
    result: ({ type }, total) => `TRY_CAST(${total} AS ${duckType(type)})`,
  }),
  avg: average("The mean.", ["mean"], false),
  try_avg: average("The mean, or null on overflow.", [], true),
  min: extreme("min", "The smallest value."),
  max: extreme("max", "The largest value."),
  min_by: extremeBy("min", "The value in the row where `ord` is smallest."),
  max_by: extremeBy("max", "The value in the row where `ord` is largest."),
  first: positional("first", "The first value seen. After a shuffle, the order of rows is not fixed.", ["first_value"]),
  last: positional("last", "The last value seen. After a shuffle, the order of rows is not fixed.", ["last_value"]),
  any_value: positional("first", "Some value of the group.", []),
  bool_and: simple("bool_and", BOOLEAN, "Whether every value is true.", ["every"]),
  bool_or: simple("bool_or", BOOLEAN, "Whether any value is true.", ["any", "some"]),
  bit_and: simple("bit_and", INTEGRAL, "The bitwise AND of the values."),
  bit_or: simple("bit_or", INTEGRAL, "The bitwise OR of the values."),
  bit_xor: simple("bit_xor", INTEGRAL, "The bitwise XOR of the values."),
  collect_list: aggregate({
    doc: "The values that are not null, as an array.",
    aliases: ["array_agg"],
    params: { col: ANY },
    returns: ({ col }) => arrayOf(col.type, false),
    nulls: "never",
    display: calledAs("collect_list"),
    buffers: ({ col }, over, { args }) => [collected(col, args.col.type, over)],
    result: (_, values) => `coalesce(${values}, [])`,
  }),
  collect_set: aggregate({
    doc: "The distinct values that are not null, as an array in no fixed order.",
    params: { col: ANY },
    returns: ({ col }, site) =>
      containsType(col.type, ({ kind }) => kind === "map")
        ? site.mismatch("UNSUPPORTED_INPUT_TYPE", "`collect_set` cannot take a MAP.")
        : arrayOf(col.type, false),
    nulls: "never",
    buffers: ({ col }, over, { type }) => [
      {
        type,
        update: over(`list(DISTINCT ${col})`, `${col} IS NOT NULL`),
        merge: (column) => `list_distinct(flatten(list(${column})))`,
      },
    ],
    result: (_, values) => `list_sort(coalesce(${values}, []))`,
  }),
};
