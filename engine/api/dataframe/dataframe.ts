import { SEND, type Sendable } from "../../closure/sendable.ts";
import { illegalArgument } from "../../errors.ts";
import type { Output } from "../../events/output.ts";
import { DISPLAY, LABEL, type Displayable, type Labelled } from "../../host/run-scope.ts";
import { defaultLevel } from "../../sql/session/commands/cache.ts";
import { columnNamed, fn } from "../../sql/tree/parsed-builders.ts";
import { toExpression, type ColumnOrName } from "../column.ts";
import { RDD } from "../rdd/rdd.ts";
import { StorageLevel } from "../storage-level.ts";
import type { SchemaLike } from "../struct-type.ts";
import type { Row } from "./actions.ts";
import { expressionsOf, flatten, keywords, type Many } from "./arguments.ts";
import { derive, FRAME } from "./base.ts";
import { checkpointPlan, type CheckpointOptions } from "./checkpoint.ts";
import { display } from "./display.ts";
import { GroupedData, type Aggregates, type GroupKey } from "./grouped-data.ts";
import { DataFrameNaFunctions } from "./na-functions.ts";
import { DataFrameStatFunctions } from "./stat-functions.ts";
import { DESCRIBED, SUMMARIZED, summaryPlan } from "./summary.ts";
import { DataFrameTransformations } from "./transformations.ts";
import { transposePlan } from "./transpose.ts";
import { createView } from "./views.ts";
import { DataFrameWriter } from "./writer.ts";

/** Rows with named, typed columns. It describes a query, which runs when an action asks for its result. */
export class DataFrame extends DataFrameTransformations implements Displayable, Labelled, Sendable {
  /** Marks this DataFrame for caching, at MEMORY_AND_DISK by default. Actions then store the partitions that they compute. */
  cache(): this {
    return this.persist();
  }

  /** Like `cache`, at a level of your choice. */
  persist(...level: [storageLevel?: StorageLevel | { readonly storageLevel?: StorageLevel }]): this {
    const given = keywords<{ storageLevel?: StorageLevel }>(["storageLevel"], level[0]).storageLevel;
    // A misspelt level is undefined, and must not pass for the default.
    if (level.length > 0 && !(given instanceof StorageLevel)) {
      throw illegalArgument("Give persist a StorageLevel, such as StorageLevel.MEMORY_ONLY.");
    }
    const frame = this[FRAME];
    frame.change(({ session, plan, settings }) => {
      session.cache.cache({ plan, level: given ?? defaultLevel(settings), settings, label: frame.variable });
    });
    return this;
  }

  /** Removes this DataFrame's cache. Its blocks are gone before the next action, whatever `blocking` says. */
  unpersist(_blocking?: boolean | { readonly blocking?: boolean }): this {
    this[FRAME].change(({ session, plan }) => session.cache.uncache(plan));
    return this;
  }

  /** The level at which this plan is cached, or NONE. */
  storageLevel(): Promise<StorageLevel> {
    return this[FRAME].query(({ session, plan }) => StorageLevel.of(session.cache.levelOf(plan) ?? StorageLevel.NONE));
  }

  /** Whether this plan is marked for caching, even if nothing is stored yet. */
  isCached(): Promise<boolean> {
    return this[FRAME].query(({ session, plan }) => session.cache.levelOf(plan) !== undefined);
  }

  /** The same as `isCached`. */
  is_cached(): Promise<boolean> {
    return this.isCached();
  }

  /** Saves the rows in the folder of `sc.setCheckpointDir`, and gives a DataFrame without lineage that reads them. */
  checkpoint(eager?: boolean | CheckpointOptions): DataFrame {
    return derive(this, (input) => checkpointPlan(input, "reliable", keywords(["eager"], eager)));
  }

  /** Like `checkpoint`, but in the executors' storage, so the rows are lost with an executor. */
  localCheckpoint(eager?: boolean | CheckpointOptions): DataFrame {
    return derive(this, (input) => checkpointPlan(input, "local", keywords(["eager"], eager)));
  }

  /** Names this DataFrame for SQL, and fails if the name is taken. */
  createTempView(name: string): Promise<void> {
    return createView(this, name, { global: false, replace: false });
  }

  /** Names this DataFrame for SQL. It needs no `await`. */
  createOrReplaceTempView(name: string): Promise<void> {
    return createView(this, name, { global: false, replace: true });
  }

  /** Names this DataFrame `global_temp.name` in every session, and fails if the name is taken. */
  createGlobalTempView(name: string): Promise<void> {
    return createView(this, name, { global: true, replace: false });
  }

  /** Names this DataFrame `global_temp.name` in every session. */
  createOrReplaceGlobalTempView(name: string): Promise<void> {
    return createView(this, name, { global: true, replace: true });
  }

  /** Groups the rows by these columns, for an aggregate: `groupBy("zone").count()`. */
  groupBy(...cols: Many<GroupKey>): GroupedData {
    return new GroupedData(this, { kind: "keys", keys: flatten(cols) });
  }

  /** The same as `groupBy`. */
  groupby(...cols: Many<GroupKey>): GroupedData {
    return this.groupBy(...cols);
  }

  /** Groups by these columns, and by each shorter start of the list, for subtotals. */
  rollup(...cols: Many<GroupKey>): GroupedData {
    return new GroupedData(this, { kind: "rollup", keys: flatten(cols) });
  }

  /** Groups by every combination of these columns. */
  cube(...cols: Many<GroupKey>): GroupedData {
    return new GroupedData(this, { kind: "cube", keys: flatten(cols) });
  }

  /** Groups by each of these sets of `cols`. */
  groupingSets(groupingSets: readonly (readonly ColumnOrName[])[], ...cols: Many<ColumnOrName>): GroupedData {
    return new GroupedData(this, { kind: "sets", keys: flatten(cols), sets: groupingSets });
  }

  /** One row of aggregates over all rows. */
  agg(...exprs: Aggregates): DataFrame {
    return this.groupBy().agg(...exprs);
  }

  /** The count, mean, standard deviation, least and greatest value of numeric and string columns. */
  describe(...cols: Many<string>): DataFrame {
    return derive(this, async (input) => {
      const list = expressionsOf(cols);
      return summaryPlan(list.length > 0 ? await input.select(list) : input, DESCRIBED);
    });
  }

  /** Like `describe`, with quartiles, or with the statistics that you name: `summary("min", "90%")`. */
  summary(...statistics: Many<string>): DataFrame {
    const given = flatten(statistics);
    return derive(this, (input) => summaryPlan(input, given.length > 0 ? given : SUMMARIZED));
  }

  /** Swaps rows and columns. The values of `indexColumn`, or of the first column, become the names. */
  transpose(indexColumn?: ColumnOrName): DataFrame {
    return derive(this, (input) =>
      transposePlan(input, indexColumn === undefined ? undefined : toExpression(indexColumn)),
    );
  }

  /** Calls `func` with this DataFrame, so that your own steps fit in a chain. */
  transform<Args extends unknown[]>(func: (df: this, ...args: Args) => DataFrame, ...args: Args): DataFrame {
    return func(this, ...args);
  }

  /** Drops, fills or replaces missing values. */
  get na(): DataFrameNaFunctions {
    return new DataFrameNaFunctions(this);
  }

  /** The same as `na.drop`. */
  dropna(...args: Parameters<DataFrameNaFunctions["drop"]>): DataFrame {
    return this.na.drop(...args);
  }

  /** The same as `na.fill`. */
  fillna(...args: Parameters<DataFrameNaFunctions["fill"]>): DataFrame {
    return this.na.fill(...args);
  }

  /** The same as `na.replace`. */
  replace(...args: Parameters<DataFrameNaFunctions["replace"]>): DataFrame {
    return this.na.replace(...args);
  }

  /** Quantiles, correlation, cross tables and stratified samples. */
  get stat(): DataFrameStatFunctions {
    return new DataFrameStatFunctions(this);
  }

  /** The same as `stat.approxQuantile`. */
  get approxQuantile(): DataFrameStatFunctions["approxQuantile"] {
    const { stat } = this;
    return stat.approxQuantile.bind(stat);
  }

  /** The same as `stat.corr`. */
  corr(...args: Parameters<DataFrameStatFunctions["corr"]>): Promise<number> {
    return this.stat.corr(...args);
  }

  /** The same as `stat.cov`. */
  cov(col1: string, col2: string): Promise<number> {
    return this.stat.cov(col1, col2);
  }

  /** The same as `stat.crosstab`. */
  crosstab(col1: string, col2: string): DataFrame {
    return this.stat.crosstab(col1, col2);
  }

  /** The same as `stat.freqItems`. */
  freqItems(...args: Parameters<DataFrameStatFunctions["freqItems"]>): DataFrame {
    return this.stat.freqItems(...args);
  }

  /** The same as `stat.sampleBy`. */
  sampleBy(...args: Parameters<DataFrameStatFunctions["sampleBy"]>): DataFrame {
    return this.stat.sampleBy(...args);
  }

  /** Saves the rows: `write.mode("overwrite").parquet(path)`, or `write.format("noop").save()` to time a query. */
  get write(): DataFrameWriter {
    return new DataFrameWriter(this);
  }

  #rdd: RDD<Row> | undefined;

  /** The rows as an RDD of plain objects. */
  get rdd(): RDD<Row> {
    const frame = this[FRAME];
    if (this.#rdd === undefined) {
      const query = frame.claim();
      this.#rdd = RDD.from<Row>(this.sparkSession.sparkContext.cluster, async () =>
        frame.kept(await query()).execution.rowsNode(),
      );
    }
    return this.#rdd;
  }

  /** The number of partitions. With adaptive execution, the shuffles must run first. */
  getNumPartitions(): Promise<number> {
    return this[FRAME].execute(async ({ execution }) => (await execution.columnsNode()).numPartitions);
  }

  /** Calls `f` on the executors with each row. */
  foreach(f: (row: Row) => unknown): Promise<void> {
    return this.#freshRdd().foreach(f);
  }

  /** Calls `f` on the executors once for each partition, with its rows. */
  foreachPartition(f: Parameters<RDD<Row>["foreachPartition"]>[0]): Promise<void> {
    return this.#freshRdd().foreachPartition(f);
  }

  /** A DataFrame of the rows that `f` makes from each partition's. Without a schema, a job infers one. */
  mapPartitions(f: Parameters<RDD<Row>["mapPartitions"]>[0], schema?: SchemaLike | readonly string[]): DataFrame {
    return this.sparkSession.createDataFrame(this.#freshRdd().mapPartitions(f), schema);
  }

  /** The rows, fetched one partition at a time: `for await (const row of df.toLocalIterator())`. */
  toLocalIterator(): AsyncIterable<Row> {
    return this.#freshRdd().toLocalIterator();
  }

  /** Each row as JSON text. */
  toJSON(): RDD<string> {
    const list = [{ kind: "as", child: fn("to_json", fn("struct", columnNamed("*"))), names: ["value"] } as const];
    return derive(this, ({ asChild }) => ({ kind: "select", list, child: asChild })).rdd.map(
      (row) => row.value as string,
    );
  }

  /** `rdd` keeps the plan that it was first given, which may be from before a cache. */
  #freshRdd(): RDD<Row> {
    return derive(this, (input) => input.asChild).rdd;
  }

  [DISPLAY](mode: "describe" | "rows"): Promise<Output | null> {
    return this[FRAME].query((query) => display(query, mode));
  }

  [LABEL](variable: string): void {
    this[FRAME].label(variable);
  }

  [SEND](): { refusal: string } {
    return { refusal: "A DataFrame exists only on the driver. Join with it, or collect it and broadcast the rows." };
  }
}
