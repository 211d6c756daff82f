import type { Definition, Family } from "./definition.ts";
import { ACCESS } from "./families/access.ts";
import { AGGREGATES } from "./families/aggregates.ts";
import { ARITHMETIC } from "./families/arithmetic.ts";
import { ARRAYS } from "./families/arrays.ts";
import { BITWISE } from "./families/bitwise.ts";
import { CONDITIONAL } from "./families/conditional.ts";
import { CONVERSIONS } from "./families/conversions.ts";
import { DATE_ARITHMETIC } from "./families/date-arithmetic.ts";
import { DATE_CONSTRUCTION } from "./families/date-construction.ts";
import { DATE_CONVERSION } from "./families/date-conversion.ts";
import { DATE_FIELDS } from "./families/date-fields.ts";
import { DISTRIBUTIONS } from "./families/distributions.ts";
import { ENCODING } from "./families/encoding.ts";
import { FORMATTING } from "./families/formatting.ts";
import { GENERATORS } from "./families/generators.ts";
import { HASHES } from "./families/hashes.ts";
import { JSON_AND_CSV } from "./families/json.ts";
import { LAMBDAS } from "./families/lambdas.ts";
import { MAPS } from "./families/maps.ts";
import { MATH } from "./families/math.ts";
import { MISCELLANEOUS } from "./families/misc.ts";
import { VARIANCES } from "./families/moments.ts";
import { PATTERNS } from "./families/patterns.ts";
import { PREDICATES } from "./families/predicates.ts";
import { ROUNDING } from "./families/rounding.ts";
import { STRING_SEARCH } from "./families/string-search.ts";
import { STRINGS } from "./families/strings.ts";
import { WINDOWS } from "./families/windows.ts";

/** Every family, under its heading on the reference page. */
export const FAMILIES: Readonly<Record<string, Family>> = {
  "Comparison and logic": PREDICATES,
  Conditionals: CONDITIONAL,
  Arithmetic: ARITHMETIC,
  Rounding: ROUNDING,
  Mathematics: MATH,
  Bits: BITWISE,
  Strings: STRINGS,
  "Searching strings": STRING_SEARCH,
  Patterns: PATTERNS,
  "Formatting numbers": FORMATTING,
  "Codes and URLs": ENCODING,
  "Parts of dates": DATE_FIELDS,
  "Date arithmetic": DATE_ARITHMETIC,
  "Converting dates": DATE_CONVERSION,
  "Building dates and intervals": DATE_CONSTRUCTION,
  Arrays: ARRAYS,
  "Elements, structs and sequences": ACCESS,
  Maps: MAPS,
  Lambdas: LAMBDAS,
  "JSON and CSV": JSON_AND_CSV,
  Hashes: HASHES,
  Casts: CONVERSIONS,
  Aggregates: AGGREGATES,
  "Variance and regression": VARIANCES,
  "Percentiles and sketches": DISTRIBUTIONS,
  "Window functions": WINDOWS,
  Generators: GENERATORS,
  "Random values and partitions": MISCELLANEOUS,
};

/** A definition with its main name, which its aliases share. */
export type FunctionDefinition = Definition & { readonly name: string };

const BY_NAME = new Map<string, FunctionDefinition>();
for (const family of Object.values(FAMILIES)) {
  for (const [name, definition] of Object.entries(family)) {
    const named = { ...definition, name };
    for (const alias of [name, ...(definition.aliases ?? [])]) BY_NAME.set(alias, named);
  }
}

export function lookupFunction(name: string): FunctionDefinition | undefined {
  return BY_NAME.get(name.toLowerCase());
}

/** The definition of a call that has been analyzed. */
export function definitionOf(name: string): FunctionDefinition {
  const definition = lookupFunction(name);
  if (definition === undefined) throw new Error(`An analyzed plan calls ${name}, which is not a function.`);
  return definition;
}

/** The names that a user can call, aliases included. */
export function functionNames(): string[] {
  return [...BY_NAME].flatMap(([name, { hidden }]) => (hidden === true || !/^\w+$/.test(name) ? [] : name)).sort();
}

export function isDeterministic(name: string): boolean {
  const definition = definitionOf(name);
  return definition.kind !== "scalar" || definition.varies === undefined;
}

/** Whether the runtime computes it: `rand`, `randn`, `monotonically_increasing_id` and `spark_partition_id`. */
export function needsRowState(name: string): boolean {
  const definition = definitionOf(name);
  return definition.kind === "scalar" && definition.varies === "rowState";
}

/** Whether a null in any argument always gives null. */
export function isNullIntolerant(name: string): boolean {
  const definition = definitionOf(name);
  if (definition.kind !== "scalar") return false;
  return definition.nulls === undefined || definition.nulls === "strict" || definition.nulls === "partial";
}
