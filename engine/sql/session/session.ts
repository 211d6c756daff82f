import type { Conf, Settings } from "../../config/conf.ts";
import type { Backend } from "../../scheduler/backend.ts";
import { loadRelation } from "../../sources/load-relation.ts";
import { isFormat } from "../../sources/formats.ts";
import { analyze } from "../analyze/analyze.ts";
import { CacheManager } from "../cache/cache-manager.ts";
import type { UserFunction } from "../tree/expression.ts";
import type { ParsedPlan } from "../tree/parsed-plan.ts";
import { relationsOf } from "../tree/parsed-traversal.ts";
import type { LogicalPlan } from "../tree/plan.ts";
import { Views, type Tables, type ViewEntry } from "./views.ts";
import { Warehouse } from "./warehouse.ts";

/** What all the sessions of one cluster have in common. */
export class SharedState {
  readonly cache: CacheManager;
  readonly warehouse: Warehouse;
  /** The settings that the cluster started with. */
  readonly initial: Settings;
  readonly globalViews = new Map<string, ViewEntry>();
  /** Ends when the latest DataFrame has been analyzed, or has failed. */
  analyses: Promise<unknown> = Promise.resolve();

  constructor(readonly backend: Backend) {
    this.cache = new CacheManager(backend);
    this.warehouse = new Warehouse(backend, this.cache);
    this.initial = backend.conf.current;
  }
}

/** One SparkSession's settings, views and functions. */
export class Session {
  readonly backend: Backend;
  readonly cache: CacheManager;
  readonly warehouse: Warehouse;
  readonly views: Views;
  readonly udfs = new Map<string, UserFunction>();

  constructor(
    readonly shared: SharedState,
    readonly conf: Conf,
  ) {
    this.backend = shared.backend;
    this.cache = shared.cache;
    this.warehouse = shared.warehouse;
    this.views = new Views(shared.globalViews, shared.cache, shared.warehouse);
  }

  async analyze(parsed: ParsedPlan, settings: Settings): Promise<LogicalPlan> {
    const bind = await this.analyzer(parsed, settings);
    return bind((name) => this.views.resolve(name));
  }

  /** Whether a name means a view or a table. */
  async has(name: readonly string[]): Promise<boolean> {
    return this.views.has(name) || this.warehouse.has(name);
  }

  /** Reads the tables that a query names, and files as in parquet.`path`. What it gives can then analyze without waiting. */
  async analyzer(parsed: ParsedPlan, settings: Settings): Promise<(tables: Tables) => LogicalPlan> {
    const files = new Map<string, LogicalPlan>();
    for (const name of relationsOf(parsed)) {
      if (!this.views.has(name)) await this.warehouse.load(name, settings);
      const [format = "", path = ""] = name;
      if (name.length !== 2 || !isFormat(format) || files.has(name.join("."))) continue;
      const read = { format, paths: [path], options: {}, schema: undefined };
      files.set(name.join("."), await loadRelation(read, this.backend, settings));
    }
    return (tables) =>
      analyze(parsed, {
        table: (name) => files.get(name.join(".")) ?? tables(name),
        tableNames: () => this.views.list("local"),
        udf: (name) => this.udfs.get(name),
        timeZone: settings.get("spark.sql.session.timeZone"),
      });
  }
}
