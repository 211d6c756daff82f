import { illegalArgument } from "../../errors.ts";
import { analysisError } from "../../sql/analyze/errors.ts";
import type { Query } from "../../sql/session/query.ts";
import { intLiteral } from "../../sql/tree/builders.ts";
import { columnNamed, fn, named } from "../../sql/tree/parsed-builders.ts";
import type { ParsedExpression } from "../../sql/tree/parsed-expression.ts";
import type { GroupingElement, ParsedPlan } from "../../sql/tree/parsed-plan.ts";
import { isNumeric } from "../../sql/types/data-type.ts";
import { toExpression, valueExpression, type Column, type ColumnOrName } from "../column.ts";
import { expressionsOf, flatten, isPlainObject, keywords, type Many } from "./arguments.ts";
import { derive, type DataFrameBase } from "./base.ts";
import type { DataFrame } from "./dataframe.ts";
import { columnAt } from "./ordering.ts";
import { distinctValues } from "./pivot-values.ts";

/** A number is a column's position from 1. */
export type GroupKey = ColumnOrName | number;

/** Aggregate Columns, or one object that gives each column's function, such as `{ fare: "avg" }`. */
export type Aggregates = Many<Column> | readonly [Readonly<Record<string, string>>];

export interface Grouping {
  readonly kind: "keys" | "rollup" | "cube" | "sets";
  readonly keys: readonly GroupKey[];
  readonly sets?: readonly (readonly ColumnOrName[])[];
  readonly pivot?: { readonly column: ColumnOrName; readonly values: readonly unknown[] | undefined };
}

const OTHER_NAMES = new Map([
  ["mean", "avg"],
  ["average", "avg"],
  ["std", "stddev"],
  ["size", "count"],
]);

/** Rows in groups, waiting for their aggregates. */
export class GroupedData {
  readonly #source: DataFrameBase;
  readonly #grouping: Grouping;

  constructor(source: DataFrameBase, grouping: Grouping) {
    this.#source = source;
    this.#grouping = grouping;
  }

  /** One row for each group: `agg(F.avg("fare").alias("fare"))` or `agg({ fare: "avg" })`. */
  agg(...exprs: Aggregates): DataFrame {
    const [first] = exprs;
    return this.#aggregate(() => {
      const list = isPlainObject(first) ? Object.entries(first).map(namedCall) : expressionsOf(exprs as Many<Column>);
      if (list.length === 0) throw illegalArgument("Give agg at least one aggregate.");
      return list;
    });
  }

  /** The number of rows in each group, as the column "count". */
  count(): DataFrame {
    return this.#aggregate(() => [named(fn("count", intLiteral(1)), "count")]);
  }

  /** The sum of these columns, or of every numeric one. */
  sum(...cols: Many<string>): DataFrame {
    return this.#numeric("sum", cols);
  }

  /** The mean of these columns, or of every numeric one. */
  avg(...cols: Many<string>): DataFrame {
    return this.#numeric("avg", cols);
  }

  /** The same as `avg`. */
  mean(...cols: Many<string>): DataFrame {
    return this.avg(...cols);
  }

  /** The least of these columns, or of every numeric one. */
  min(...cols: Many<string>): DataFrame {
    return this.#numeric("min", cols);
  }

  /** The greatest of these columns, or of every numeric one. */
  max(...cols: Many<string>): DataFrame {
    return this.#numeric("max", cols);
  }

  /** Makes a column of each value of `pivotCol`. Unless `values` lists them, a job finds them first. */
  pivot(pivotCol: ColumnOrName, values?: readonly unknown[] | { readonly values?: readonly unknown[] }): GroupedData {
    const { kind, pivot } = this.#grouping;
    if (pivot !== undefined) throw analysisError("REPEATED_CLAUSE", "The PIVOT clause may be used at most once.");
    if (kind !== "keys")
      throw analysisError("UNSUPPORTED_FEATURE.PIVOT_AFTER_GROUP_BY", "A pivot can only follow groupBy.");
    const given = keywords<{ values?: readonly unknown[] }>(["values"], values).values;
    return new GroupedData(this.#source, { ...this.#grouping, pivot: { column: pivotCol, values: given } });
  }

  #numeric(name: string, cols: Many<string>): DataFrame {
    return this.#aggregate(async (input) => {
      const columns = expressionsOf(flatten(cols));
      const other = (await input.select(columns)).output.find(({ type }) => !isNumeric(type));
      if (other !== undefined) {
        throw analysisError(
          null,
          `"${other.name}" is not a numeric column. Aggregation function can only be applied on a numeric column.`,
        );
      }
      const chosen = columns.length > 0 ? columns : input.output.filter(({ type }) => isNumeric(type));
      return chosen.map((column) => fn(name, column));
    });
  }

  #aggregate(list: (input: Query) => ParsedExpression[] | Promise<ParsedExpression[]>): DataFrame {
    return derive(this.#source, async (input) => aggregatePlan(input, this.#grouping, await list(input)));
  }
}

function namedCall([column, given]: [string, unknown]): ParsedExpression {
  if (typeof given !== "string")
    throw illegalArgument(`In agg, "${column}" must map to a function's name. To name a Column, use alias.`);
  const name = OTHER_NAMES.get(given.toLowerCase()) ?? given;
  return fn(name, name === "count" && column === "*" ? intLiteral(1) : columnNamed(column));
}

async function aggregatePlan(input: Query, grouping: Grouping, aggregates: ParsedExpression[]): Promise<ParsedPlan> {
  const child = input.asChild;
  const keys = grouping.keys.map((key) => (typeof key === "number" ? columnAt(input, key) : toExpression(key)));
  if (keys.some(({ kind }) => kind === "star")) {
    throw analysisError("INVALID_USAGE_OF_STAR_OR_REGEX", "Invalid usage of '*' in groupBy. Name the columns.");
  }
  if (grouping.pivot !== undefined) {
    const column = toExpression(grouping.pivot.column);
    const values =
      grouping.pivot.values?.map((value) => valueExpression(value)) ?? (await distinctValues(input, column));
    return { kind: "pivot", grouping: keys, column, values, aggregates, child };
  }
  return {
    kind: "groupBy",
    grouping: elementsOf(grouping, keys),
    list: [...keys, ...aggregates],
    ordinals: false,
    child,
  };
}

function elementsOf({ kind, sets = [] }: Grouping, keys: readonly ParsedExpression[]): GroupingElement[] {
  const bare = (key: ParsedExpression): ParsedExpression => (key.kind === "as" ? key.child : key);
  if (kind === "keys") return keys.map((key) => ({ kind: "key", key: bare(key) }));
  if (kind === "sets") return [{ kind, sets: sets.map((set) => expressionsOf(set).map(bare)) }];
  return [{ kind, sets: keys.map((key) => [bare(key)]) }];
}
