import { closest, distance } from "fastest-levenshtein";
import type { Parser } from "../config/parse.ts";
import { illegalArgument, messageOf, SparkError } from "../errors.ts";

/** A reader's or writer's options. Keys are in lower case, since Spark ignores their case. */
export type Options = Readonly<Record<string, string>>;

export type OptionValue = string | number | boolean | bigint | null | undefined;

/** Options that every format reads with. */
export const LISTING_OPTIONS = ["basePath", "recursiveFileLookup"];

export function toOptions(given: Readonly<Record<string, OptionValue>>): Options {
  const entries = Object.entries(given).filter(([, value]) => value !== undefined && value !== null);
  return Object.fromEntries(entries.map(([key, value]) => [key.toLowerCase(), String(value)]));
}

export function option<T>(options: Options, name: string, parse: Parser<T>, fallback: T): T {
  const value = options[name.toLowerCase()];
  if (value === undefined) return fallback;
  try {
    return parse(value);
  } catch (error) {
    throw illegalArgument(`The value '${value}' of the option "${name}" is invalid. It should be ${messageOf(error)}.`);
  }
}

/** Spark ignores an option that it does not know. Here that could hide one that Spark does know. */
export function refuseOtherOptions(options: Options, supported: readonly string[], what: string): void {
  const keys = supported.map((name) => name.toLowerCase());
  const other = Object.keys(options).find((key) => !keys.includes(key));
  if (other === undefined) return;
  const nearest = closest(other, keys);
  const hint =
    distance(other, nearest) <= 2
      ? `Did you mean "${supported[keys.indexOf(nearest)]}"?`
      : `It has ${supported.join(", ")}.`;
  throw new SparkError("UNSUPPORTED_FEATURE", `The ${what} does not support the option "${other}". ${hint}`, {
    name: "AnalysisException",
  });
}
