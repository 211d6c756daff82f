import { SparkError } from "../../errors.ts";
import type { ParsedExpression } from "./parsed-expression.ts";
import type { GroupingElement } from "./parsed-plan.ts";

/** Each set is a copy of every input row, so a query near this limit is already too slow to use. */
const MAX_GROUPING_SETS = 4096;

type GroupingSets = readonly (readonly ParsedExpression[])[];

/** The sets of keys that one element of GROUP BY stands for. */
export function groupingSetsOf(element: GroupingElement): GroupingSets {
  switch (element.kind) {
    case "key":
      return [[element.key]];
    case "sets":
      return element.sets;
    case "rollup":
      return [...element.sets.map((_, dropped) => element.sets.slice(0, element.sets.length - dropped).flat()), []];
    case "cube":
      return multiplySets(element.sets.map((set) => [set, []]));
  }
}

/** Every way to pick one set from each factor, joined. */
export function multiplySets(factors: readonly GroupingSets[]): GroupingSets {
  if (factors.reduce((count, sets) => count * sets.length, 1) > MAX_GROUPING_SETS) {
    const message = `Spillway does not support more than ${MAX_GROUPING_SETS} grouping sets.`;
    throw new SparkError("UNSUPPORTED_FEATURE", message, { name: "AnalysisException" });
  }
  return factors.reduce((product, sets) => product.flatMap((left) => sets.map((right) => [...left, ...right])), [[]]);
}
