// Aggregates that need the values in order, or a sketch of them.
import { xxhash64Sql } from "../../codegen/hash.ts";
import { literalSql } from "../../codegen/literal.ts";
import { orderKeySql } from "../../codegen/order-key.ts";
import { routine } from "../../codegen/routine.ts";
import { fieldOf, ifElse, raise, share, struct, typed } from "../../codegen/sql-text.ts";
import { literal } from "../../tree/builders.ts";
import type { Expression, SortOrder } from "../../tree/expression.ts";
import {
  BINARY,
  BOOLEAN,
  DATE,
  DAY_TIME_INTERVAL,
  DOUBLE,
  type DataType,
  INTEGER,
  LONG,
  NULL,
  STRING,
  TIMESTAMP,
  TIMESTAMP_NTZ,
  YEAR_MONTH_INTERVAL,
  arrayOf,
  field,
  isAnsiInterval,
  structOf,
} from "../../types/data-type.ts";
import { constantNumber, constantValue } from "../constants.ts";
import {
  type AggregateFunction,
  type Aggregator,
  type Buffer,
  type Family,
  type Site,
  aggregate,
} from "../definition.ts";
import { alternate, ordered } from "../helpers.ts";
import { ANY, INTEGRAL, NUMERIC, constant, defaulted, internal, oneOf, optional, rest } from "../parameters.ts";
import { MIN_INDEX_BITS } from "../routines/statistics.ts";
import { collected } from "./aggregates.ts";
import { sortedItems } from "./lists.ts";
import { joinedSql } from "./strings.ts";

const QUANTITY = oneOf(NUMERIC, YEAR_MONTH_INTERVAL, DAY_TIME_INTERVAL);
const PERCENTAGE = constant(oneOf(DOUBLE, arrayOf(DOUBLE)));
const ORDERED_SET = {
  percentage: constant(DOUBLE),
  col: internal(optional(QUANTITY)),
  descending: internal(optional(BOOLEAN)),
};

function entryType(type: DataType): DataType {
  return structOf([field("value", type), field("count", LONG)]);
}

/** Each distinct value with its count. After a merge, a value may have several entries. */
function tally(value: string, type: DataType, over: Aggregator): Buffer {
  return {
    ...collected(value, entryType(type), over),
    update: `list_transform(map_entries(${over(`histogram(${value})`)}), lambda item: ${struct(["item.key", "item.value"])})`,
  };
}

/** Gives the value at a rank from 1, and the number of values. */
function ranked(
  entries: string,
  descending: boolean,
  use: (valueAt: (rank: string) => string, total: string) => string,
): string {
  return share([`list_sort(${entries}, '${descending ? "DESC" : "ASC"}')`], (sorted) =>
    share([`list_transform(${sorted}, lambda item: ${fieldOf("item", 1)})`], (counts) => {
      const valueAt = (rank: string): string =>
        fieldOf(`list_extract(${sorted}, ${routine("placeOfRank", counts, typed(rank, DOUBLE))})`, 0);
      return ifElse(`len(${sorted}) > 0`, use(valueAt, `list_sum(${counts})`));
    }),
  );
}

function percentagesOf(arg: Expression): readonly number[] {
  return [constantValue(arg) ?? NaN].flat() as readonly number[];
}

function forEach(percentage: Expression, value: (share: string) => string): string {
  const values = percentagesOf(percentage).map((number) => value(typed(`'${number}'`, DOUBLE)));
  return percentage.type.kind === "array" ? `[${values.join(", ")}]` : values.join("");
}

function percentileType(type: DataType, percentage: Expression, site: Site): DataType {
  if (!percentagesOf(percentage).every((number) => number >= 0 && number <= 1))
    site.mismatch("VALUE_OUT_OF_RANGE", "A percentage must be a number from 0 to 1.");
  return percentage.type.kind === "array" ? arrayOf(type, false) : type;
}

function interpolatedType(type: DataType): DataType {
  return isAnsiInterval(type) ? (type.kind === "yearMonthInterval" ? YEAR_MONTH_INTERVAL : DAY_TIME_INTERVAL) : DOUBLE;
}

function interpolated(valueAt: (rank: string) => string, total: string, percentage: string, type: DataType): string {
  const value = share([`((${total} - 1) * ${percentage})`], (place) =>
    share([typed(valueAt(`floor(${place}) + 1`), DOUBLE), typed(valueAt(`ceil(${place}) + 1`), DOUBLE)], (low, high) =>
      ifElse(`${low} = ${high}`, low, `(ceil(${place}) - ${place}) * ${low} + (${place} - floor(${place})) * ${high}`),
    ),
  );
  return isAnsiInterval(type) ? `trunc(${value})` : value;
}

function oneOrder([order, ...others]: readonly SortOrder[], site: Site): [Expression, Expression] {
  if (order === undefined || others.length > 0)
    site.fail("INVALID_WITHIN_GROUP_EXPRESSION.WRONG_NUM_ORDERINGS", `\`${site.name}\` takes one ordering.`);
  return [order.child, literal(!order.ascending, BOOLEAN)];
}

function orderedSet(doc: string, value: typeof interpolated): AggregateFunction {
  return aggregate({
    doc,
    params: ORDERED_SET,
    withinGroup: (args, order, site) => [...args, ...oneOrder(order, site)],
    returns: ({ percentage, col }, site) =>
      col === undefined
        ? site.fail(
            "INVALID_WITHIN_GROUP_EXPRESSION.WITHIN_GROUP_MISSING",
            `\`${site.name}\` needs WITHIN GROUP (ORDER BY …).`,
          )
        : percentileType(interpolatedType(col.type), percentage, site),
    display: ({ percentage, col, descending }, name) =>
      `${name}(${percentage}) WITHIN GROUP (ORDER BY ${col}${descending === "true" ? " DESC" : ""})`,
    buffers: ({ col = "NULL" }, over, { args }) => [tally(col, args.col?.type ?? NULL, over)],
    result: ({ args, type }, entries) =>
      ranked(entries, constantValue(args.descending) === true, (valueAt, total) =>
        forEach(args.percentage, (each) => value(valueAt, total, each, type)),
      ),
  });
}

function indexBits(relativeSd: Expression | undefined): number {
  return Math.ceil(2 * Math.log2(1.106 / (constantNumber(relativeSd) ?? 0.05)));
}

export const DISTRIBUTIONS: Family = {
  percentile: aggregate({
    doc: "The exact percentile, or an array of them, interpolated between values. A percentage is from 0 to 1.",
    params: { col: QUANTITY, percentage: PERCENTAGE, frequency: defaulted(INTEGRAL, 1n, LONG) },
    returns: ({ col, percentage }, site) => percentileType(interpolatedType(col.type), percentage, site),
    buffers: ({ col, frequency }, over, { args }) => {
      if (constantNumber(args.frequency) === 1) return [tally(col, args.col.type, over)];
      const count = ifElse(
        `${frequency} < 0`,
        raise("NEGATIVE_VALUES_IN_FREQUENCY_EXPRESSION", "A frequency cannot be negative, but got {}.", frequency),
        frequency,
      );
      return [
        collected(struct([col, count]), entryType(args.col.type), over, `${col} IS NOT NULL AND ${frequency} <> 0`),
      ];
    },
    result: ({ args }, entries) =>
      ranked(entries, false, (valueAt, total) =>
        forEach(args.percentage, (each) => interpolated(valueAt, total, each, args.col.type)),
      ),
  }),
  median: aggregate({
    doc: "The middle value, or the mean of the two in the middle.",
    params: { col: QUANTITY },
    returns: ({ col }) => interpolatedType(col.type),
    buffers: ({ col }, over, { args }) => [tally(col, args.col.type, over)],
    result: ({ type }, entries) =>
      ranked(entries, false, (valueAt, total) => interpolated(valueAt, total, "0.5e0", type)),
  }),
  percentile_cont: orderedSet(
    "In SQL, with WITHIN GROUP (ORDER BY x): the interpolated percentile of x.",
    interpolated,
  ),
  percentile_disc: orderedSet(
    "In SQL, with WITHIN GROUP (ORDER BY x): the first x that reaches the percentile.",
    (valueAt, total, percentage) => valueAt(`ceil(${total} * ${percentage})`),
  ),
  percentile_approx: aggregate({
    doc: "The smallest value that reaches the percentile, or an array of them. Here it is exact, whatever the accuracy.",
    aliases: ["approx_percentile"],
    params: {
      col: oneOf(QUANTITY, DATE, TIMESTAMP, TIMESTAMP_NTZ),
      percentage: PERCENTAGE,
      accuracy: defaulted(constant(INTEGRAL), 10_000, INTEGER),
    },
    returns: ({ col, percentage }, site) => percentileType(col.type, percentage, site),
    buffers: ({ col }, over, { args }) => [tally(col, args.col.type, over)],
    result: ({ args }, entries) =>
      ranked(entries, false, (valueAt, total) =>
        forEach(args.percentage, (each) => valueAt(`ceil(${total} * ${each})`)),
      ),
  }),
  mode: aggregate({
    doc: "The most frequent value. Of several, the lowest.",
    params: { col: optional(ANY), deterministic: optional(constant(BOOLEAN)), descending: internal(optional(BOOLEAN)) },
    withinGroup: (_, order, site) => oneOrder(order, site).toSpliced(1, 0, literal(true, BOOLEAN)),
    returns: ({ col }, site) =>
      col === undefined
        ? site.fail("INVALID_WITHIN_GROUP_EXPRESSION.WITHIN_GROUP_MISSING", "`mode` needs a column.")
        : ordered(col.type, site),
    display: ({ col, deterministic, descending }) =>
      deterministic === "true"
        ? `mode() WITHIN GROUP (ORDER BY ${col}${descending === "true" ? "" : " DESC"})`
        : `mode(${col})`,
    buffers: ({ col = "NULL" }, over, { type }) => [tally(col, type, over)],
    result: ({ args, type }, entries) =>
      share(
        [sortedItems(entries, entryType(type), constantValue(args.descending) === true ? "DESC" : "ASC", "LAST")],
        (sorted) => fieldOf(`list_extract(${sorted}, ${routine("placeOfMode", sorted)})`, 0),
      ),
  }),
  approx_count_distinct: aggregate({
    doc: "An estimate of the number of distinct values, by HyperLogLog, with a relative error of about `rsd`: 0.05 unless given.",
    params: { col: ANY, rsd: optional(constant(DOUBLE)) },
    returns: ({ col, rsd }, site) => {
      ordered(col.type, site);
      return indexBits(rsd) >= MIN_INDEX_BITS && indexBits(rsd) <= 24
        ? LONG
        : site.mismatch("VALUE_OUT_OF_RANGE", "The relative error must be from 0.0003 to 0.39.");
    },
    nulls: "never",
    display: ({ col }, name) => `${name}(${col})`,
    buffers: ({ col }, over, { args }) => [
      {
        type: arrayOf(INTEGER),
        update: over(
          `list(DISTINCT ${routine("registerMark", xxhash64Sql([{ sql: col, type: args.col.type }]), indexBits(args.rsd))})`,
          `${col} IS NOT NULL`,
        ),
        merge: (column) => `list_distinct(flatten(list(${column})))`,
      },
    ],
    result: ({ args }, marks) => `coalesce(${routine("distinctEstimate", marks, indexBits(args.rsd))}, 0)`,
  }),
  listagg: aggregate({
    doc: "Joins the strings that are not null. In SQL, WITHIN GROUP (ORDER BY …) sets their order.",
    aliases: ["string_agg"],
    params: { col: STRING, delimiter: defaulted(constant(STRING), null), order: internal(rest(ANY, 0)) },
    withinGroup: ([col, delimiter = literal(null, STRING)], order) => [
      ...(col === undefined ? [] : [col, delimiter]),
      ...order.flatMap(({ child, ascending, nullsFirst }) => [
        child,
        literal(`${ascending ? "ASC" : "DESC"} NULLS ${nullsFirst ? "FIRST" : "LAST"}`, STRING),
      ]),
    ],
    returns: STRING,
    display: ({ col, delimiter, order }) => {
      const [keys, directions] = alternate(order);
      const clause = ` WITHIN GROUP (ORDER BY ${keys.map((key, index) => `${key} ${directions[index]}`).join(", ")})`;
      return `listagg(${col}, ${delimiter})${order.length === 0 ? "" : clause}`;
    },
    buffers: ({ col, order }, over, { args }) => {
      const keys = order.map((sql, index) => orderKeySql(sql, args.order[index]?.type ?? NULL));
      const entry = struct([keys.length === 0 ? typed("''", BINARY) : `create_sort_key(${keys.join(", ")})`, col]);
      return [collected(entry, structOf([field("key", BINARY), field("value", STRING)]), over, `${col} IS NOT NULL`)];
    },
    result: ({ args }, entries) => {
      const values = `list_transform(${args.order.length === 0 ? entries : `list_sort(${entries})`}, lambda item: ${fieldOf("item", 1)})`;
      return joinedSql(values, literalSql(constantValue(args.delimiter) ?? "", STRING));
    },
  }),
};
