import { isFixed, SETTINGS, type Conf, type ConfValue } from "../config/conf.ts";
import { SparkError } from "../errors.ts";
import { settingText } from "../sql/session/spark-defaults.ts";

/** A session's settings. A change applies to the calls that come after it. */
export class RuntimeConfig {
  readonly #conf: Conf;

  constructor(conf: Conf) {
    this.#conf = conf;
  }

  /** Sets a `spark.sql.*` key. Those of the cluster are set on `SparkSession.builder`. */
  set(key: string, value: ConfValue): void {
    this.#conf.set(key, value);
  }

  /** The value as text. For a key that was not set, it is `fallback` or else the default. */
  get(key: string): string;
  get<T>(key: string, fallback: T): string | T;
  get(key: string, ...fallback: unknown[]): unknown {
    const settings = this.#conf.current;
    if (fallback.length > 0 && !Object.hasOwn(settings.explicit, key)) return fallback[0];
    const value = settingText(settings, key);
    if (value !== undefined) return value;
    throw new SparkError(
      "SQL_CONF_NOT_FOUND",
      `The SQL config "${key}" cannot be found. Please verify that the config exists.`,
      {
        name: "SparkNoSuchElementException",
      },
    );
  }

  /** Every key that was set. */
  getAll(): Record<string, string> {
    return { ...this.#conf.current.explicit };
  }

  /** Goes back to the key's default. */
  unset(key: string): void {
    this.#conf.unset(key);
  }

  /** Whether the key has an effect and can be set while the session runs. */
  isModifiable(key: string): boolean {
    return Object.hasOwn(SETTINGS, key) && !isFixed(key);
  }
}
