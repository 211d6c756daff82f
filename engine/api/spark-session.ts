import { SEND, type Sendable } from "../closure/sendable.ts";
import { Conf, isFixed } from "../config/conf.ts";
import { illegalArgument } from "../errors.ts";
import { currentHost } from "../host/host.ts";
import { warn } from "../host/run-scope.ts";
import { Cluster } from "../scheduler/cluster.ts";
import { parseStatement, parseTableName } from "../sql/parse/parse.ts";
import { Frame } from "../sql/session/frame.ts";
import { runSql } from "../sql/session/run-sql.ts";
import { Session, SharedState } from "../sql/session/session.ts";
import type { ParsedExpression } from "../sql/tree/parsed-expression.ts";
import type { ParsedPlan } from "../sql/tree/parsed-plan.ts";
import { Catalog } from "./catalog.ts";
import { valueExpression, type Operand } from "./column.ts";
import { isPlainObject, keywords } from "./dataframe/arguments.ts";
import { createFrame, type GivenSchema } from "./dataframe/create.ts";
import { DataFrame } from "./dataframe/dataframe.ts";
import { rangePlan, type Bound, type RangeOptions } from "./dataframe/range.ts";
import { DataFrameReader } from "./dataframe/reader.ts";
import type { RDD } from "./rdd/rdd.ts";
import { RuntimeConfig } from "./runtime-config.ts";
import { SparkSessionBuilder } from "./session-builder.ts";
import { SparkContext } from "./spark-context.ts";
import { UDFRegistration } from "./udf-registration.ts";

/** An array for `?`, or an object for `:name`. */
export type SqlArguments = readonly Operand[] | Readonly<Record<string, Operand>>;

let active: SparkSession | null = null;

/** Where DataFrames and SQL begin. */
export class SparkSession implements Sendable {
  /** The version of Apache Spark whose answers this engine gives. */
  readonly version: string;
  /** Reads and sets this session's settings. */
  readonly conf: RuntimeConfig;
  /** Lists and caches views. */
  readonly catalog: Catalog;
  /** Gives functions a name in SQL. */
  readonly udf: UDFRegistration;
  readonly #session: Session;

  private constructor(
    /** Makes RDDs, accumulators and broadcasts. Cells know it as `sc`. */
    readonly sparkContext: SparkContext,
    session: Session,
  ) {
    this.#session = session;
    this.version = sparkContext.version;
    this.conf = new RuntimeConfig(session.conf);
    this.catalog = new Catalog(session);
    this.udf = new UDFRegistration(session);
  }

  /** Starts a session: `SparkSession.builder.config(key, value).getOrCreate()`. */
  static get builder(): SparkSessionBuilder {
    return new SparkSessionBuilder((conf) => {
      const running = SparkSession.getActiveSession();
      if (running !== null) return running.#reconfigure(conf);
      const cluster = new Cluster(new Conf({ ...currentHost().conf, ...conf }));
      return (active = new SparkSession(
        new SparkContext(cluster),
        new Session(new SharedState(cluster), cluster.conf),
      ));
    });
  }

  /** The running session, or null. */
  static getActiveSession(): SparkSession | null {
    if (active?.sparkContext.cluster.isStopping) active = null;
    return active;
  }

  /** The running session. It fails if there is none. */
  static active(): SparkSession {
    const running = SparkSession.getActiveSession();
    if (running === null)
      throw illegalArgument("No session is running. Start one with SparkSession.builder.getOrCreate().");
    return running;
  }

  /** The jobs, stages, cached datasets and executors, with the fields of Spark's REST API. */
  get status(): SparkContext["status"] {
    return this.sparkContext.status;
  }

  /** Reads files: `spark.read.option("header", true).csv(path)`. */
  get read(): DataFrameReader {
    return new DataFrameReader(this, this.#session);
  }

  /** The numbers from `start` up to `end`, as the column "id". With one argument, from 0 up to it. */
  range(
    start: Bound | RangeOptions,
    end?: Bound | RangeOptions,
    step?: Bound | RangeOptions,
    numPartitions?: number | RangeOptions,
  ): DataFrame {
    return this.#define(() =>
      rangePlan(keywords(["start", "end", "step", "numPartitions"], start, end, step, numPartitions)),
    );
  }

  /** A DataFrame of arrays or objects, local or in an RDD. `schema` is DDL, or only names, or left to be inferred. */
  createDataFrame<T>(
    data: Iterable<T> | RDD<T>,
    schema?: GivenSchema | { readonly schema?: GivenSchema } | null,
  ): DataFrame {
    const given = keywords<{ schema?: GivenSchema }>(["schema"], schema).schema;
    return new DataFrame(this, createFrame(data as Iterable<unknown>, given, this.#session, this.sparkContext));
  }

  /** A query's DataFrame, with `args` as its parameters. A command, such as CACHE TABLE, runs without an `await`. */
  sql(sqlQuery: string, args?: SqlArguments | { readonly args: SqlArguments }): DataFrame {
    return new DataFrame(
      this,
      runSql(this.#session, () => parseStatement(sqlQuery, args && parametersOf(args, sqlQuery))),
    );
  }

  /** A view's DataFrame. */
  table(tableName: string): DataFrame {
    return this.#define(() => ({ kind: "relation", name: parseTableName(tableName) }));
  }

  /** A session with its own settings, views and functions, on the same cluster and caches. */
  newSession(): SparkSession {
    const { shared } = this.#session;
    const conf = new Conf({});
    conf.current = shared.initial;
    return new SparkSession(this.sparkContext, new Session(shared, conf));
  }

  /** Stops the executors, and loses every cache and view. A new session can be built at once. */
  stop(): Promise<void> {
    if (active?.sparkContext === this.sparkContext) active = null;
    return this.sparkContext.stop();
  }

  [SEND](): { refusal: string } {
    return { refusal: "A SparkSession exists only on the driver, so a function that runs on executors cannot use it." };
  }

  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return `SparkSession(version ${this.version}, master ${this.sparkContext.cluster.topology.master})`;
  }

  #define(plan: () => ParsedPlan): DataFrame {
    return new DataFrame(this, new Frame(this.#session, [], plan));
  }

  #reconfigure(wanted: Readonly<Record<string, string>>): this {
    const { conf } = this.#session;
    const changed = Object.entries(wanted).filter(([key, value]) => conf.current.text(key) !== value);
    for (const [key, value] of changed) if (!isFixed(key)) conf.set(key, value);
    const fixed = changed.map(([key]) => key).filter((key) => isFixed(key) && key !== "spark.app.name");
    if (fixed.length > 0)
      warn(`Using the running session, so ${fixed.join(", ")} will not take effect. Call spark.stop() first.`);
    return this;
  }
}

function parametersOf(
  given: SqlArguments | { readonly args: SqlArguments },
  sql: string,
): ParsedExpression[] | Record<string, ParsedExpression> {
  if (!isPlainObject(given)) return (given as readonly Operand[]).map((value) => valueExpression(value));
  const isKeyword = Object.keys(given).join() === "args" && !/:args\b/.test(sql);
  if (isKeyword) return parametersOf(given.args as SqlArguments, sql);
  return Object.fromEntries(Object.entries(given).map(([name, value]) => [name, valueExpression(value)]));
}
