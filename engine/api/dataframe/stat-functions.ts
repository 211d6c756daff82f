import { illegalArgument } from "../../errors.ts";
import type { Query } from "../../sql/session/query.ts";
import { intLiteral, literal } from "../../sql/tree/builders.ts";
import { columnNamed, fn, named } from "../../sql/tree/parsed-builders.ts";
import type { ParsedExpression } from "../../sql/tree/parsed-expression.ts";
import type { ParsedPlan } from "../../sql/tree/parsed-plan.ts";
import { DOUBLE, isNumeric, LONG, STRING, typeName } from "../../sql/types/data-type.ts";
import { toExpression, valueExpression, type ColumnOrName } from "../column.ts";
import { keywords, listOf } from "./arguments.ts";
import { derive, FRAME, type DataFrameBase } from "./base.ts";
import type { DataFrame } from "./dataframe.ts";
import type { Scalar } from "./na-functions.ts";
import { distinctValues } from "./pivot-values.ts";
import { castTo } from "./reshape.ts";
import { seedOf, type Seed } from "./sampling.ts";

export type Fractions = ReadonlyMap<Scalar | null, number> | Readonly<Record<string, number>>;

const ZERO = literal(0, DOUBLE);
const COUNT = fn("count", intLiteral(1));

/** Statistics over a DataFrame's columns. */
export class DataFrameStatFunctions {
  readonly #source: DataFrameBase;

  constructor(source: DataFrameBase) {
    this.#source = source;
  }

  /** Values at these probabilities, from 0 to 1. For several columns, a list for each. Nulls and NaN are left out. */
  approxQuantile(col: string, probabilities: readonly number[], relativeError: number): Promise<number[]>;
  approxQuantile(col: readonly string[], probabilities: readonly number[], relativeError: number): Promise<number[][]>;
  approxQuantile(
    col: string | readonly string[],
    probabilities: readonly number[],
    relativeError: number,
  ): Promise<unknown> {
    return this.#source[FRAME].query(async (query) => {
      if (!(relativeError >= 0)) throw illegalArgument(`relativeError must not be negative, but is ${relativeError}.`);
      const shares = fn("array", ...probabilities.map((share) => literal(share, DOUBLE)));
      const accuracy = intLiteral(Math.min(Math.ceil(1 / relativeError), 2 ** 31 - 1));
      const columns = await numbersOf(query, listOf(col));
      const list = columns.map((column) =>
        fn("percentile_approx", fn("nanvl", column, literal(null, DOUBLE)), shares, accuracy),
      );
      const found = (await query.aggregate("approxQuantile", list)).map((quantiles) => quantiles ?? []);
      return typeof col === "string" ? found[0] : found;
    });
  }

  /** Pearson's correlation of two columns. As in Spark, a null counts as 0. */
  corr(col1: string, col2: string, method: "pearson" = "pearson"): Promise<number> {
    return this.#source[FRAME].query(async (query) => {
      if (method !== "pearson") throw illegalArgument('The only method of correlation is "pearson".');
      const pair = (await numbersOf(query, [col1, col2])).map((column) => fn("coalesce", column, ZERO));
      const list = [fn("covar_pop", ...pair), ...pair.map((column) => fn("var_pop", column))];
      const [covariance, first, second] = (await query.aggregate("corr", list)).map((value) => Number(value ?? NaN));
      return covariance! / Math.sqrt(first! * second!);
    });
  }

  /** The sample covariance of two columns. As in Spark, a null counts as 0. */
  cov(col1: string, col2: string): Promise<number> {
    return this.#source[FRAME].query(async (query) => {
      const pair = (await numbersOf(query, [col1, col2])).map((column) => fn("coalesce", column, ZERO));
      return Number((await query.aggregate("cov", [fn("covar_samp", ...pair)]))[0]);
    });
  }

  /** Counts each pair of values, with a row for each value of `col1` and a column for each of `col2`. */
  crosstab(col1: string, col2: string): DataFrame {
    return derive(this.#source, async (input) => {
      const text = (name: string): ParsedExpression =>
        fn("coalesce", castTo(columnNamed(name), STRING), literal("null", STRING));
      const pairs = await input.select([named(text(col1), `${col1}_${col2}`), named(text(col2), "value")]);
      const [row, column] = pairs.output;
      const values = await distinctValues(pairs, column!);
      const table = await pairs.with({
        kind: "pivot",
        grouping: [row!],
        column: column!,
        values,
        aggregates: [COUNT],
        child: pairs.asChild,
      });
      const list = table.output.map((cell, index) =>
        index === 0 ? cell : named(fn("coalesce", cell, literal(0n, LONG)), cell.name),
      );
      return { kind: "select", list, child: table.asChild };
    });
  }

  /** For each column, its most frequent values. Every value in at least `support` of the rows is among them. */
  freqItems(cols: readonly string[], support?: number | { readonly support?: number }): DataFrame {
    return derive(this.#source, (input) => {
      const { support: share = 0.01 } = keywords<{ support?: number }>(["support"], support);
      if (!(share >= 1e-4 && share <= 1)) throw illegalArgument(`Support must be in [1e-4, 1], but got ${share}.`);
      if (cols.length === 0) throw illegalArgument("Give at least one column.");
      return cols
        .map((name) => mostFrequent(input.asChild, name, Math.floor(1 / share)))
        .reduce((left, right) => ({ kind: "join", joinType: "cross", left, right }));
    });
  }

  /** Samples each value of a column at its own fraction. Values that are not listed are left out. */
  sampleBy(col: ColumnOrName, fractions: Fractions, seed?: Seed | { readonly seed?: Seed }): DataFrame {
    const draw = fn("rand", literal(seedOf(keywords<{ seed?: Seed }>(["seed"], seed).seed), LONG));
    const strata =
      fractions instanceof Map ? [...(fractions as Map<Scalar | null, number>)] : Object.entries(fractions);
    return derive(this.#source, async (input) => {
      const column = toExpression(col);
      const { type } = (await input.select([column])).output[0]!;
      const cases = strata.flatMap(([value, share]) => {
        if (!(share >= 0 && share <= 1)) throw illegalArgument(`Fractions must be in [0, 1], but got ${share}.`);
        return [fn("<=>", column, castTo(valueExpression(value), type)), literal(share, DOUBLE)];
      });
      const fraction = cases.length === 0 ? ZERO : fn("case", ...cases, ZERO);
      return { kind: "where", condition: fn("<", draw, fraction), child: input.asChild };
    });
  }
}

async function numbersOf(query: Query, names: readonly string[]): Promise<ParsedExpression[]> {
  const columns = names.map((name) => columnNamed(name));
  const other = (await query.select(columns)).output.find(({ type }) => !isNumeric(type));
  if (other !== undefined) throw illegalArgument(`The column ${other.name} is ${typeName(other.type)}, not a number.`);
  return columns.map((column) => castTo(column, DOUBLE));
}

function mostFrequent(child: ParsedPlan, name: string, limit: number): ParsedPlan {
  // In an array of its own, a null survives collect_list.
  const key = columnNamed(name);
  const list = [named(fn("array", key), "item"), named(COUNT, "n")];
  const counts: ParsedPlan = { kind: "groupBy", grouping: [{ kind: "key", key }], list, ordinals: false, child };
  const order: ParsedExpression[] = [{ kind: "ordered", child: columnNamed("n"), ascending: false, nullsFirst: false }];
  const top: ParsedPlan = {
    kind: "limit",
    count: intLiteral(limit),
    child: { kind: "orderBy", order, global: true, child: counts },
  };
  const items = named(fn("flatten", fn("collect_list", columnNamed("item"))), `${name}_freqItems`);
  return { kind: "groupBy", grouping: [], list: [items], ordinals: false, child: top };
}
