import { randomBytes } from "node:crypto";
import { castSql } from "../../codegen/cast.ts";
import { renderSql } from "../../codegen/render.ts";
import { quote } from "../../codegen/sql-text.ts";
import { literal } from "../../tree/builders.ts";
import { checkCast } from "../../types/cast-rules.ts";
import {
  BINARY,
  BOOLEAN,
  BYTE,
  DATE,
  DOUBLE,
  type DataType,
  FLOAT,
  INTEGER,
  LONG,
  SHORT,
  STRING,
  TIMESTAMP,
  decimal,
  sqlTypeName,
} from "../../types/data-type.ts";
import { type Family, type ScalarFunction, type Signature, scalar } from "../definition.ts";
import { ANY, type Parameter, constant, oneOf } from "../parameters.ts";

/** Without a seed, one is drawn during analysis, so that a partition gives the same values when it is computed again. */
export const SEED: Parameter<"one"> = {
  ...constant(oneOf(LONG, INTEGER)),
  fallback: () => literal(randomBytes(8).readBigInt64LE(), LONG),
};

/** A drawn seed is a BIGINT of many digits, which Spark leaves out of the column's name. */
const DRAWN_SEED = /^-?\d{14,}$/;

function rowState(returns: DataType, params: Signature, doc: string, aliases: readonly string[] = []): ScalarFunction {
  return scalar({
    doc,
    aliases,
    params,
    returns,
    nulls: "never",
    varies: "rowState",
    display: ({ seed = "" }, name) =>
      `${name === "spark_partition_id" ? name.toUpperCase() : name}(${DRAWN_SEED.test(seed) ? "" : seed})`,
    sql: () => "NULL",
  });
}

function castFunction(type: DataType): ScalarFunction {
  return scalar({
    doc: `Casts to ${sqlTypeName(type)}.`,
    params: { col: ANY },
    coerce: ({ col }, site) => {
      checkCast(col.type, type, site.name);
      return { col: type };
    },
    returns: type,
    display: ({ col }) => col,
    sql: ({ col }, { args, timeZone }) => castSql(col, args.col.type, type, { timeZone }),
  });
}

export const CONVERSIONS: Family = {
  boolean: castFunction(BOOLEAN),
  tinyint: castFunction(BYTE),
  smallint: castFunction(SHORT),
  int: castFunction(INTEGER),
  bigint: castFunction(LONG),
  float: castFunction(FLOAT),
  double: castFunction(DOUBLE),
  decimal: castFunction(decimal(10, 0)),
  date: castFunction(DATE),
  timestamp: castFunction(TIMESTAMP),
  binary: castFunction(BINARY),
  string: castFunction(STRING),
  to_pretty_string: scalar({
    doc: "A value as `show()` writes it.",
    hidden: true,
    params: { col: ANY },
    returns: STRING,
    nulls: "never",
    display: ({ col }) => `toprettystring(${col})`,
    sql: ({ col }, { args, timeZone }) =>
      `coalesce(${renderSql(col, args.col.type, { timeZone, style: "show" })}, 'NULL')`,
  }),
};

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
  uuid: scalar({
    doc: "A random UUID. A partition that is computed again gets new ones.",
    params: {},
    returns: STRING,
    varies: "perRow",
    sql: () => "uuid()",
  }),
  version: scalar({
    doc: "The version of Spark whose answers Spillway gives.",
    params: {},
    returns: STRING,
    sql: () => quote("4.1.2"),
  }),
};
