import type { ConfValue } from "../config/conf.ts";
import { illegalArgument } from "../errors.ts";
import type { SparkSession } from "./spark-session.ts";

/** Collects the settings of a session. */
export class SparkSessionBuilder {
  readonly #conf: Record<string, string> = {};
  readonly #open: (conf: Readonly<Record<string, string>>) => SparkSession;

  constructor(open: (conf: Readonly<Record<string, string>>) => SparkSession) {
    this.#open = open;
  }

  /** "local[N]" for one executor with N cores, or "local-cluster[executors,cores,MiB]". */
  master(master: string): this {
    return this.config("spark.master", master);
  }

  /** Names the application. */
  appName(name: string): this {
    return this.config("spark.app.name", name);
  }

  /** Sets one key, or all those of an object: `config("spark.executor.memory", "450m")`. */
  config(key: string, value: ConfValue): this;
  config(map: Readonly<Record<string, ConfValue>> | { readonly map: Readonly<Record<string, ConfValue>> }): this;
  config(key: string | Readonly<Record<string, unknown>>, value?: ConfValue): this {
    if (typeof key === "string") {
      if (value === undefined || value === null) throw illegalArgument(`The config "${key}" needs a value.`);
      this.#conf[key] = String(value);
      return this;
    }
    const entries = Object.entries(typeof key.map === "object" && key.map !== null ? key.map : key);
    for (const [name, given] of entries) this.config(name, given as ConfValue);
    return this;
  }

  /** The running session, or a new one. To change the cluster, call `spark.stop()` first. */
  getOrCreate(): SparkSession {
    return this.#open(this.#conf);
  }
}
