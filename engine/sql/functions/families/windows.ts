import type { Expression } from "../../tree/expression.ts";
import { widerType } from "../../types/coercion.ts";
import { DOUBLE, type DataType, INTEGER } from "../../types/data-type.ts";
import { constantNumber } from "../constants.ts";
import { type Family, type Site, type WindowFunction, windowFunction } from "../definition.ts";
import { unexpectedType } from "../helpers.ts";
import { ANY, constant, defaulted, plain } from "../parameters.ts";

function ranking(name: string, returns: DataType, doc: string, shown = name.toUpperCase()): WindowFunction {
  return windowFunction({
    doc,
    params: {},
    returns,
    nulls: "never",
    frame: "running",
    display: () => `${shown}()`,
    sql: (_, { over }) => `${name}()${over}`,
  });
}

function offsetBy(name: "lag" | "lead", doc: string): WindowFunction {
  return windowFunction({
    doc,
    params: { col: ANY, offset: defaulted(constant(INTEGER), 1), default: defaulted(plain(ANY), null) },
    coerce: ({ col, default: fallback }, site) => ({
      default:
        widerType(col.type, fallback.type) === undefined
          ? unexpectedType(fallback.type, "a default of the column's type", site)
          : col.type,
    }),
    returns: ({ col }) => col.type,
    frame: "offset",
    sql: ({ col, offset, default: fallback }, { over, nulls }) =>
      `${name}(${col}, ${offset}, ${fallback}${nulls})${over}`,
  });
}

function checkPositive(count: Expression, site: Site): void {
  if ((constantNumber(count) ?? 1) <= 0)
    site.mismatch("VALUE_OUT_OF_RANGE", `\`${site.name}\` needs a number above 0.`);
}

export const WINDOWS: Family = {
  row_number: ranking("row_number", INTEGER, "The row's place in its window partition, from 1.", "row_number"),
  rank: ranking("rank", INTEGER, "The row's rank. Ties share a rank and leave a gap after it."),
  dense_rank: ranking("dense_rank", INTEGER, "The row's rank. Ties share a rank and leave no gap."),
  percent_rank: ranking("percent_rank", DOUBLE, "The row's rank, scaled to run from 0 to 1."),
  cume_dist: ranking("cume_dist", DOUBLE, "The share of rows that sort no later than this one.", "cume_dist"),
  ntile: windowFunction({
    doc: "Which of `n` equal groups the row falls in, from 1.",
    params: { n: defaulted(constant(INTEGER), 1) },
    returns: ({ n }, site) => {
      checkPositive(n, site);
      return INTEGER;
    },
    nulls: "never",
    frame: "running",
    sql: ({ n }, { over }) => `ntile(${n})${over}`,
  }),
  lag: offsetBy("lag", "The value `offset` rows before this one, or the default if there is no such row."),
  lead: offsetBy("lead", "The value `offset` rows after this one, or the default if there is no such row."),
  nth_value: windowFunction({
    doc: "The value in the frame's row number `offset`, from 1.",
    params: { col: ANY, offset: constant(INTEGER) },
    returns: ({ col, offset }, site) => {
      checkPositive(offset, site);
      return col.type;
    },
    sql: ({ col, offset }, { over, nulls }) => `nth_value(${col}, ${offset}${nulls})${over}`,
  }),
};
