// Variances and what is built on them. Buffers hold means and sums of squared distances, which merge without cancelling.
import { routine } from "../../codegen/routine.ts";
import { fieldOf, ifElse, raise, struct, typed } from "../../codegen/sql-text.ts";
import { DOUBLE, LONG, arrayOf, field, structOf } from "../../types/data-type.ts";
import { type AggregateFunction, type Aggregator, type Buffer, type Family, aggregate } from "../definition.ts";
import { NUMERIC } from "../parameters.ts";
import { counted, folded } from "./aggregates.ts";

/** The count, the means of y and x, and the sums of products of distances from those means. */
interface Spread {
  readonly n: string;
  readonly meanY: string;
  readonly meanX: string;
  readonly yy: string;
  readonly xx: string;
  readonly xy: string;
}

const SPREAD_FIELDS = ["n", "meanY", "meanX", "yy", "xx", "xy"] as const;
const SPREAD = structOf(SPREAD_FIELDS.map((name) => field(name, DOUBLE)));
const MOMENTS = arrayOf(DOUBLE);

function spreadIn(buffer: string): Spread {
  const at = (name: keyof Spread): string => fieldOf(buffer, SPREAD_FIELDS.indexOf(name));
  return { n: at("n"), meanY: at("meanY"), meanX: at("meanX"), yy: at("yy"), xx: at("xx"), xy: at("xy") };
}

function packed(spread: Spread): string {
  return typed(struct(SPREAD_FIELDS.map((name) => spread[name])), SPREAD);
}

/** Chan's pairwise update. */
function mergedSpread(a: Spread, b: Spread): string {
  const n = `(${a.n} + ${b.n})`;
  const [dy, dx] = [`(${b.meanY} - ${a.meanY})`, `(${b.meanX} - ${a.meanX})`];
  const products = (name: keyof Spread, first: string, second: string): string =>
    `${a[name]} + ${b[name]} + ${first} * (${second} / ${n}) * ${a.n} * ${b.n}`;
  const means = { meanY: `${a.meanY} + ${dy} / ${n} * ${b.n}`, meanX: `${a.meanX} + ${dx} / ${n} * ${b.n}` };
  return packed({ n, ...means, yy: products("yy", dy, dy), xx: products("xx", dx, dx), xy: products("xy", dx, dy) });
}

/** It is null while there are no rows. `covar_pop` is used throughout because it does not fail on NaN. */
function spreadOf(y: string, x: string, over: Aggregator): Buffer {
  const both = y === x ? undefined : `${y} IS NOT NULL AND ${x} IS NOT NULL`;
  const n = over(`count(${y})`, both);
  const products = (first: string, second: string): string => `${over(`covar_pop(${first}, ${second})`, both)} * ${n}`;
  const spread = {
    n,
    meanY: over(`avg(${y})`, both),
    meanX: over(`avg(${x})`, both),
    yy: products(y, y),
    xx: products(x, x),
    xy: products(x, y),
  };
  return {
    type: SPREAD,
    update: ifElse(`${n} > 0`, packed(spread)),
    merge: (column) =>
      `list_reduce(list(${column}) FILTER (WHERE ${column} IS NOT NULL), lambda a, b: ${mergedSpread(spreadIn("a"), spreadIn("b"))})`,
  };
}

function ofOne(doc: string, value: (spread: Spread) => string, aliases: readonly string[] = []): AggregateFunction {
  return aggregate({
    doc,
    aliases,
    params: { col: DOUBLE },
    returns: DOUBLE,
    buffers: ({ col }, over) => [spreadOf(col, col, over)],
    result: (_, buffer) => value(spreadIn(buffer)),
  });
}

function ofTwo(doc: string, value: (spread: Spread) => string): AggregateFunction {
  return aggregate({
    doc,
    params: { y: DOUBLE, x: DOUBLE },
    returns: DOUBLE,
    buffers: ({ y, x }, over) => [spreadOf(y, x, over)],
    result: (_, buffer) => value(spreadIn(buffer)),
  });
}

function shape(doc: string, value: (n: string, m2: string, m3: string, m4: string) => string): AggregateFunction {
  return aggregate({
    doc,
    params: { col: DOUBLE },
    returns: DOUBLE,
    buffers: ({ col }, over) => [
      {
        type: MOMENTS,
        update: routine("momentsOf", over(`list(${col})`, `${col} IS NOT NULL`)),
        merge: (column) => routine("mergeMoments", `list(${column}) FILTER (WHERE ${column} IS NOT NULL)`),
      },
    ],
    result: (_, moments) =>
      ifElse(`${moments}[3] <> 0`, value(`${moments}[1]`, `${moments}[3]`, `${moments}[4]`, `${moments}[5]`)),
  });
}

function pairedMean(of: "x" | "y", doc: string): AggregateFunction {
  return aggregate({
    doc,
    params: { y: NUMERIC, x: NUMERIC },
    returns: DOUBLE,
    buffers: (args, over) => {
      const both = `${args.y} IS NOT NULL AND ${args.x} IS NOT NULL`;
      return [folded("sum", typed(args[of], DOUBLE), DOUBLE, over, both), counted("*", over, both)];
    },
    result: (_, total, count) => `${total} / ${count}`,
  });
}

const sample = (n: string, value: string): string => ifElse(`${n} > 1`, `${value} / (${n} - 1)`);

export const VARIANCES: Family = {
  var_samp: ofOne("The sample variance.", ({ n, yy }) => sample(n, yy), ["variance"]),
  var_pop: ofOne("The population variance.", ({ n, yy }) => `${yy} / ${n}`),
  stddev_samp: ofOne("The sample standard deviation.", ({ n, yy }) => `sqrt(${sample(n, yy)})`, ["stddev", "std"]),
  stddev_pop: ofOne("The population standard deviation.", ({ n, yy }) => `sqrt(${yy} / ${n})`),
  skewness: shape("The population skewness.", (n, m2, m3) => `sqrt(${n}) * ${m3} / sqrt(${m2} * ${m2} * ${m2})`),
  kurtosis: shape("The population excess kurtosis.", (n, m2, _, m4) => `${n} * ${m4} / (${m2} * ${m2}) - 3`),
  covar_samp: ofTwo("The sample covariance.", ({ n, xy }) => sample(n, xy)),
  covar_pop: ofTwo("The population covariance.", ({ n, xy }) => `${xy} / ${n}`),
  corr: ofTwo("Pearson's correlation. Fails if either column is constant.", ({ n, xx, yy, xy }) =>
    ifElse(
      `${n} > 1`,
      ifElse(
        `${xx} * ${yy} = 0`,
        raise("DIVIDE_BY_ZERO", "Division by zero: a column of `corr` is constant."),
        `${xy} / sqrt(${xx} * ${yy})`,
      ),
    ),
  ),
  regr_slope: ofTwo("The slope of the least-squares line of y on x.", ({ xx, xy }) => `${xy} / nullif(${xx}, 0)`),
  regr_intercept: ofTwo(
    "The intercept of the least-squares line of y on x.",
    ({ meanY, meanX, xx, xy }) => `${meanY} - ${xy} / nullif(${xx}, 0) * ${meanX}`,
  ),
  regr_r2: ofTwo("The share of y's variance that the least-squares line explains.", ({ xx, yy, xy }) =>
    ifElse(`${yy} <> 0`, ifElse(`${xx} = 0`, "1", `pow(${xy} / sqrt(${xx} * ${yy}), 2)`)),
  ),
  regr_sxx: ofTwo("The sum of squared distances of x from its mean, where neither is null.", ({ xx }) => xx),
  regr_syy: ofTwo("The sum of squared distances of y from its mean, where neither is null.", ({ yy }) => yy),
  regr_sxy: ofTwo("The sum of products of the distances of x and y from their means.", ({ xy }) => xy),
  regr_avgx: pairedMean("x", "The mean of x, where neither is null."),
  regr_avgy: pairedMean("y", "The mean of y, where neither is null."),
  regr_count: aggregate({
    doc: "The number of rows in which neither is null.",
    params: { y: NUMERIC, x: NUMERIC },
    returns: LONG,
    nulls: "never",
    buffers: ({ y, x }, over) => [counted(y, over, `${x} IS NOT NULL`)],
  }),
};
