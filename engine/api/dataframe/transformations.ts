import { parseExpression } from "../../sql/parse/parse.ts";
import { analyzed, columnNamed } from "../../sql/tree/parsed-builders.ts";
import type { ParsedPlan } from "../../sql/tree/parsed-plan.ts";
import { Column, isColumn, toExpression, valueExpression, type ColumnOrName } from "../column.ts";
import { StructType, type SchemaLike } from "../struct-type.ts";
import { partitionCount } from "../rdd/arguments.ts";
import { DataFrameActions } from "./actions.ts";
import { conditionOf, expressionsOf, flatten, keywords, listOf, type Many } from "./arguments.ts";
import { derive, FRAME, type DataFrameBase } from "./base.ts";
import type { DataFrame } from "./dataframe.ts";
import { joinPlan, type JoinHow, type JoinOn, type JoinOptions } from "./joins.ts";
import { repartitionPlan, sortPlan, type SortKeys } from "./ordering.ts";
import { reconcilePlan, unpivotPlan, type Columns, type UnpivotOptions } from "./reshape.ts";
import { samplePlan, seedOf, splitBounds, splitPlan, type SampleOptions, type Seed } from "./sampling.ts";

type Names = string | readonly string[];

function over(source: DataFrameBase, build: (child: ParsedPlan) => ParsedPlan): DataFrame {
  return derive(source, (input) => build(input.asChild));
}

function combine(
  source: DataFrameBase,
  other: DataFrame,
  build: (left: ParsedPlan, right: ParsedPlan) => ParsedPlan,
): DataFrame {
  return derive(source, (left, right) => build(left.asChild, right!.asChild), other);
}

/** The methods of a DataFrame that describe another one. They return at once, and run nothing. */
export class DataFrameTransformations extends DataFrameActions {
  /** A column of this DataFrame. In a join it tells this side's column from the other's. */
  col(name: string): Column {
    return new Column(columnNamed(name, () => this[FRAME].plan));
  }

  /** The columns whose whole name matches a regular expression, given in backticks. */
  colRegex(colName: string): Column {
    const pattern = /^`(.+)`$/s.exec(colName)?.[1];
    if (pattern === undefined) return this.col(colName);
    return new Column({ kind: "star", target: [], pattern, origin: () => this[FRAME].plan });
  }

  /** This DataFrame's one value, as a Column for another query: `trips.filter(F.col("fare").gt(mean.scalar()))`. */
  scalar(): Column {
    const frame = this[FRAME];
    return new Column({
      kind: "query",
      form: "scalar",
      values: [],
      get plan() {
        return analyzed(frame.plan);
      },
    });
  }

  /** Keeps or computes these columns. */
  select(...cols: Many<ColumnOrName>): DataFrame {
    const given = flatten(cols);
    return over(this, (child) => ({ kind: "select", list: expressionsOf(given), child }));
  }

  /** Like `select`, with SQL expressions: `selectExpr("id", "fare * 2 AS double")`. */
  selectExpr(...expr: Many<string>): DataFrame {
    const given = flatten(expr);
    return over(this, (child) => ({ kind: "select", list: given.map((text) => parseExpression(text)), child }));
  }

  /** Keeps the rows for which a Column or a SQL condition is true. */
  filter(condition: Column | string): DataFrame {
    return over(this, (child) => ({ kind: "where", condition: conditionOf(condition), child }));
  }

  /** The same as `filter`. */
  where(condition: Column | string): DataFrame {
    return this.filter(condition);
  }

  /** Adds a column, or replaces the one of that name. */
  withColumn(colName: string, col: Column): DataFrame {
    return this.withColumns({ [colName]: col });
  }

  /** Adds or replaces several columns at once. */
  withColumns(colsMap: Readonly<Record<string, Column>>): DataFrame {
    const given = Object.entries(colsMap);
    return over(this, (child) => ({
      kind: "withColumns",
      columns: given.map(([name, col]) => [name, toExpression(col)]),
      child,
    }));
  }

  /** Renames a column, if there is one of that name. */
  withColumnRenamed(existing: string, name: string): DataFrame {
    return this.withColumnsRenamed({ [existing]: name });
  }

  /** Renames several columns, given as `{ old: "new" }`. */
  withColumnsRenamed(colsMap: Readonly<Record<string, string>>): DataFrame {
    const renames = Object.entries(colsMap);
    return over(this, (child) => ({ kind: "renameColumns", renames, child }));
  }

  /** Leaves columns out. Names that are not there are ignored. */
  drop(...cols: Many<ColumnOrName>): DataFrame {
    const columns = flatten(cols).map((column) => (isColumn(column) ? column.expression : column));
    return over(this, (child) => ({ kind: "dropColumns", columns, child }));
  }

  /** Renames all columns, by position. */
  toDF(...cols: Many<string>): DataFrame {
    const names = flatten(cols);
    return over(this, (child) => (names.length === 0 ? child : { kind: "toDF", names, child }));
  }

  /** Picks, orders and casts columns by name to fit a schema. */
  to(schema: SchemaLike): DataFrame {
    return derive(this, (input) => reconcilePlan(input, StructType.read(schema)));
  }

  /** Names this DataFrame, so that its columns can be written `name.column`. */
  alias(name: string): DataFrame {
    return over(this, (child) => ({ kind: "alias", name, child }));
  }

  /** Gives the planner a hint: "broadcast", "merge", "shuffle_hash", "repartition", "coalesce" or "rebalance". */
  hint(name: string, ...parameters: Many<ColumnOrName | number>): DataFrame {
    const args = flatten(parameters).map((given) =>
      typeof given === "number" ? valueExpression(given) : toExpression(given),
    );
    return over(this, (child) => ({ kind: "hint", name, args, child }));
  }

  /** Joins on shared column names or on a condition: `a.join(b, "id", "left")`. */
  join(other: DataFrame, on?: JoinOn | JoinOptions | null, how?: JoinHow | JoinOptions): DataFrame {
    return combine(this, other, (left, right) => joinPlan(left, right, keywords(["on", "how"], on, how)));
  }

  /** Every pair of a row of this and a row of the other. */
  crossJoin(other: DataFrame): DataFrame {
    return this.join(other, null, "cross");
  }

  /** The rows of both, matched by position. Duplicates stay. */
  union(other: DataFrame): DataFrame {
    return combine(this, other, (left, right) => ({ kind: "union", all: true, left, right }));
  }

  /** The same as `union`. */
  unionAll(other: DataFrame): DataFrame {
    return this.union(other);
  }

  /** The rows of both, matched by column name. With `allowMissingColumns`, a missing one is null. */
  unionByName(other: DataFrame, allowMissingColumns?: boolean | { readonly allowMissingColumns?: boolean }): DataFrame {
    const options = keywords<{ allowMissingColumns?: boolean }>(["allowMissingColumns"], allowMissingColumns);
    return combine(this, other, (left, right) => ({ kind: "union", all: true, byName: true, ...options, left, right }));
  }

  /** The distinct rows that are in both. */
  intersect(other: DataFrame): DataFrame {
    return combine(this, other, (left, right) => ({ kind: "intersect", all: false, left, right }));
  }

  /** The rows that are in both, with their duplicates. */
  intersectAll(other: DataFrame): DataFrame {
    return combine(this, other, (left, right) => ({ kind: "intersect", all: true, left, right }));
  }

  /** The distinct rows that are not in the other. */
  subtract(other: DataFrame): DataFrame {
    return combine(this, other, (left, right) => ({ kind: "except", all: false, left, right }));
  }

  /** The rows that are not in the other, with their duplicates. */
  exceptAll(other: DataFrame): DataFrame {
    return combine(this, other, (left, right) => ({ kind: "except", all: true, left, right }));
  }

  /** One of each row. */
  distinct(): DataFrame {
    return this.dropDuplicates();
  }

  /** One row for each value of the columns in `subset`, or of all columns. */
  dropDuplicates(subset?: Names | { readonly subset?: Names }, ...more: string[]): DataFrame {
    const given = keywords<{ subset?: Names }>(["subset"], subset).subset;
    const columns = given === undefined ? undefined : [...listOf(given), ...more];
    return over(this, (child) => ({ kind: "dropDuplicates", columns, child }));
  }

  /** The same as `dropDuplicates`. */
  drop_duplicates(subset?: Names | { readonly subset?: Names }): DataFrame {
    return this.dropDuplicates(subset);
  }

  /** Sorts all rows, which takes a shuffle: `orderBy(F.col("fare").desc())` or `orderBy("fare", { ascending: false })`. */
  orderBy(...cols: SortKeys): DataFrame {
    return derive(this, (input) => sortPlan(input, cols, true));
  }

  /** The same as `orderBy`. */
  sort(...cols: SortKeys): DataFrame {
    return this.orderBy(...cols);
  }

  /** Sorts each partition, without a shuffle. */
  sortWithinPartitions(...cols: SortKeys): DataFrame {
    return derive(this, (input) => sortPlan(input, cols, false));
  }

  /** At most the first `num` rows. */
  limit(num: number): DataFrame {
    return over(this, (child) => ({ kind: "limit", count: valueExpression(num), child }));
  }

  /** All but the first `num` rows. */
  offset(num: number): DataFrame {
    return over(this, (child) => ({ kind: "offset", count: valueExpression(num), child }));
  }

  /** Shuffles into a number of partitions, by the hash of columns, or both: `repartition(8, "zone")`. */
  repartition(numPartitions: number | Columns, ...cols: Many<ColumnOrName>): DataFrame {
    return over(this, (child) => repartitionPlan(child, [numPartitions, ...cols], false));
  }

  /** Shuffles so that each partition holds a range of the columns' values. */
  repartitionByRange(numPartitions: number | Columns, ...cols: Many<ColumnOrName>): DataFrame {
    return over(this, (child) => repartitionPlan(child, [numPartitions, ...cols], true));
  }

  /** Merges partitions without a shuffle. It never adds any. */
  coalesce(numPartitions: number): DataFrame {
    return over(this, (child) => ({
      kind: "repartition",
      numPartitions: partitionCount(numPartitions),
      shuffle: false,
      child,
    }));
  }

  /** About a fraction of the rows: `sample(0.1)`, `sample(0.1, seed)` or `sample(true, 2.0, seed)`. */
  sample(
    withReplacement: boolean | number | SampleOptions,
    fraction?: Seed | SampleOptions,
    seed?: Seed | SampleOptions,
  ): DataFrame {
    return over(this, (child) => samplePlan(child, [withReplacement, fraction, seed]));
  }

  /** Parts that share out the rows in about these proportions. */
  randomSplit(weights: readonly number[], seed?: Seed | { readonly seed?: Seed }): DataFrame[] {
    const drawn = seedOf(keywords<{ seed?: Seed }>(["seed"], seed).seed);
    return splitBounds(weights).map((bounds) => derive(this, (input) => splitPlan(input, bounds, drawn)));
  }

  /** Turns columns into rows: one for each of `values`, with its name and its value beside `ids`. */
  unpivot(
    ids: Columns | UnpivotOptions,
    values?: Columns | UnpivotOptions | null,
    variableColumnName?: string | UnpivotOptions,
    valueColumnName?: string,
  ): DataFrame {
    const names = ["ids", "values", "variableColumnName", "valueColumnName"] as const;
    return over(this, (child) => unpivotPlan(child, keywords(names, ids, values, variableColumnName, valueColumnName)));
  }

  /** The same as `unpivot`. */
  melt(...args: Parameters<DataFrameTransformations["unpivot"]>): DataFrame {
    return this.unpivot(...args);
  }
}
