// Values that depend on where a row is. With the same seed, a partition that is computed again gets the same ones.
import { randomBytes } from "node:crypto";
import { quote, share, typed } from "../../codegen/sql-text.ts";
import { call, literal } from "../../tree/builders.ts";
import { DOUBLE, type DataType, INTEGER, LONG, STRING, isFloating } from "../../types/data-type.ts";
import { type Family, type ScalarFunction, type Signature, scalar } from "../definition.ts";
import { commonType } from "../helpers.ts";
import { ARRAY, NUMERIC, type Parameter, constant, derived, oneOf } from "../parameters.ts";

/** Without a seed, one is drawn during analysis. */
const SEED: Parameter<"one"> = {
  ...constant(oneOf(LONG, INTEGER)),
  fallback: () => literal(randomBytes(8).readBigInt64LE(), LONG),
};

/** A drawn seed is a BIGINT of many digits, which Spark leaves out of the column's name. */
const DRAWN_SEED = /^-?\d{14,}$/;

const ROW_ID = derived(() => call("monotonically_increasing_id", [], LONG, false));

function shownSeed(seed: string): string[] {
  return DRAWN_SEED.test(seed) ? [] : [seed];
}

function rowState(returns: DataType, params: Signature, doc: string, aliases: readonly string[] = []): ScalarFunction {
  return scalar({
    doc,
    aliases,
    params,
    returns,
    nulls: "never",
    varies: "rowState",
    display: ({ seed = "" }, name) =>
      `${name === "spark_partition_id" ? name.toUpperCase() : name}(${shownSeed(seed).join("")})`,
    sql: () => "NULL",
  });
}

export const MISCELLANEOUS: Family = {
  rand: rowState(
    DOUBLE,
    { seed: SEED },
    "A uniform random number from 0 up to 1. With a seed, the values are Spark's.",
    ["random"],
  ),
  randn: rowState(DOUBLE, { seed: SEED }, "A random number from the standard normal distribution."),
  monotonically_increasing_id: rowState(
    LONG,
    {},
    "A unique id: the partition's number times 2^33, plus the row's place in it.",
  ),
  spark_partition_id: rowState(INTEGER, {}, "The number of the partition that the row is in."),
  uniform: scalar({
    doc: "A random number from `min` up to `max`, which is whole if both of them are.",
    params: {
      min: constant(NUMERIC),
      max: constant(NUMERIC),
      seed: SEED,
      draw: derived((before) => call("rand", before.slice(-1), DOUBLE, false)),
    },
    returns: ({ min, max }, site) => commonType([min, max], site),
    varies: "perRow",
    display: ({ min, max, seed }) => `uniform(${[min, max, ...shownSeed(seed)].join(", ")})`,
    sql: ({ min, max, draw }, { type }) => {
      const value = `${typed(min, DOUBLE)} + (${typed(max, DOUBLE)} - ${typed(min, DOUBLE)}) * ${draw}`;
      return isFloating(type) || type.kind === "decimal" ? value : `trunc(${value})`;
    },
  }),
  uuid: scalar({
    doc: "A random UUID. With a seed it is repeatable, but not the one that Spark gives.",
    params: { seed: SEED, row: ROW_ID },
    returns: STRING,
    nulls: "never",
    varies: "perRow",
    display: ({ seed }) => `uuid(${shownSeed(seed).join("")})`,
    sql: ({ seed, row }) =>
      share([`md5(concat(${seed}, ':', ${row}))`], (digits) => {
        const variant = `substring('89ab', ascii(${digits}[17]) % 4 + 1, 1)`;
        return `CAST(concat(${digits}[:12], '4', ${digits}[14:16], ${variant}, ${digits}[18:]) AS UUID)`;
      }),
  }),
  shuffle: scalar({
    doc: "An array's elements in a random order. With a seed it is repeatable, but not the one that Spark gives.",
    params: { col: ARRAY, seed: SEED, row: ROW_ID },
    returns: ({ col }) => col.type,
    nulls: ({ col }) => col.nullable,
    varies: "perRow",
    display: ({ col }) => `shuffle(${col})`,
    sql: ({ col, seed, row }) =>
      `list_select(${col}, list_grade_up(list_transform(${col}, lambda item, place: hash(xor(hash(hash(${seed}, ${row})), hash(place))))))`,
  }),
  version: scalar({
    doc: "The version of Spark whose answers Spillway gives.",
    params: {},
    returns: STRING,
    sql: () => quote("4.1.2"),
  }),
};
