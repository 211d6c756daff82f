import { closest, distance } from "fastest-levenshtein";
import { messageOf, SparkError } from "../errors.ts";
import { warn } from "../host/run-scope.ts";
import { CLUSTER_SETTINGS } from "./cluster-settings.ts";
import type { Setting } from "./parse.ts";
import { SQL_SETTINGS } from "./sql-settings.ts";

export const SETTINGS = { ...CLUSTER_SETTINGS, ...SQL_SETTINGS };
export type SettingKey = keyof typeof SETTINGS;
export type ConfValue = string | number | boolean | bigint;

function settingOf(key: string): Setting<unknown> | undefined {
  return Object.hasOwn(SETTINGS, key) ? SETTINGS[key as SettingKey] : undefined;
}

/** The settings at one moment. Queued work keeps the ones from when it was called. */
export class Settings {
  constructor(readonly explicit: Readonly<Record<string, string>> = {}) {}

  get<Key extends SettingKey>(key: Key): ReturnType<(typeof SETTINGS)[Key]["parse"]> {
    const { parse, default: fallback } = SETTINGS[key];
    return parse(this.explicit[key] ?? fallback) as ReturnType<(typeof SETTINGS)[Key]["parse"]>;
  }

  /** The value as it was written, or the default. */
  text(key: string): string | undefined {
    return Object.hasOwn(this.explicit, key) ? this.explicit[key] : settingOf(key)?.default || undefined;
  }
}

/** A session's settings. Values are checked when they are set. */
export class Conf {
  current: Settings;

  constructor(initial: Readonly<Record<string, string>>) {
    for (const [key, value] of Object.entries(initial)) check(key, value);
    this.current = new Settings({ ...initial });
  }

  set(key: string, value: ConfValue): void {
    refuseFixed(key);
    check(key, String(value));
    this.current = new Settings({ ...this.current.explicit, [key]: String(value) });
  }

  unset(key: string): void {
    refuseFixed(key);
    const { [key]: _, ...rest } = this.current.explicit;
    this.current = new Settings(rest);
  }
}

export function isFixed(key: string): boolean {
  return Object.hasOwn(CLUSTER_SETTINGS, key);
}

function refuseFixed(key: string): void {
  if (!isFixed(key)) return;
  throw new SparkError(
    "CANNOT_MODIFY_CONFIG",
    `Cannot modify the value of the Spark config: "${key}". Call spark.stop() and set it on SparkSession.builder.`,
    { name: "AnalysisException" },
  );
}

function check(key: string, value: string): void {
  const setting = settingOf(key);
  if (setting === undefined) {
    if (!key.startsWith("spark.")) return;
    const known = closest(key, Object.keys(SETTINGS));
    const typo = distance(key.toLowerCase(), known.toLowerCase()) <= 3;
    warn(`${key} has no effect in Spillway.${typo ? ` Did you mean ${known}?` : ""}`);
    return;
  }
  try {
    setting.parse(value);
  } catch (error) {
    const message = `The value '${value}' in the config "${key}" is invalid. It should be ${messageOf(error)}.`;
    throw new SparkError("INVALID_CONF_VALUE.TYPE_MISMATCH", message, { name: "IllegalArgumentException" });
  }
}
