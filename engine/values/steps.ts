// The work of the "values" kernel, whose batches are arrays of JavaScript values. A `Packed` is a user's function.
import type { Packed } from "../closure/sendable.ts";
import type { Step } from "../scheduler/lineage.ts";

export const VALUES: Step = { kernel: "values" };

export type Batches = AsyncIterable<unknown[]>;
export type Pair = [key: unknown, value: unknown];

export type ElementOperation = "map" | "filter" | "flatMap" | "mapValues" | "flatMapValues" | "keyBy";

/** How the values of one key become one. */
export type Combining =
  | { readonly kind: "reduce"; readonly merge: Packed }
  | { readonly kind: "combine"; readonly create: Packed; readonly add: Packed; readonly merge: Packed }
  | { readonly kind: "aggregate"; readonly zero: Packed; readonly add: Packed; readonly merge: Packed }
  | { readonly kind: "group" };

export type Partitioning =
  | { readonly kind: "hash"; readonly count: number }
  | { readonly kind: "custom"; readonly count: number; readonly partitionOf: Packed }
  | { readonly kind: "roundRobin"; readonly sortFirst: boolean; readonly count: number }
  | {
      readonly kind: "range";
      readonly count: number;
      readonly bounds: Packed;
      readonly ascending: boolean;
      readonly sortKey: Packed | null;
    };

export type JoinKind = "inner" | "left" | "right" | "full" | "subtract" | "intersect";

export type ValuesStep = { readonly kernel: "values" } & Operator;

export type Operator =
  // Sources. What each reads is in the split's data.
  | { readonly kind: "collection" | "range" | "lines" | "wholeFiles" }
  | { readonly kind: "each"; readonly operation: ElementOperation; readonly f: Packed }
  | { readonly kind: "partitions"; readonly f: Packed; readonly withIndex: boolean }
  | { readonly kind: "keys" | "values" | "asKeys" | "glom" | "zip" | "cartesian" }
  /** The split's data is the first number and the stride. */
  | { readonly kind: "number" }
  | { readonly kind: "sample"; readonly sampling: Sampling; readonly seed: number }
  /** Dependencies below may be shuffles or narrow. `merging` says that the input is combined already. */
  | { readonly kind: "read" }
  | { readonly kind: "combine"; readonly combining: Combining; readonly merging: boolean }
  | { readonly kind: "sort"; readonly ascending: boolean; readonly sortKey: Packed | null }
  | { readonly kind: "cogroup" }
  | { readonly kind: "join"; readonly join: JoinKind };

export type Sampling =
  | { readonly kind: "between"; readonly low: number; readonly high: number }
  | { readonly kind: "poisson"; readonly mean: number }
  | { readonly kind: "byKey"; readonly fractions: Packed; readonly withReplacement: boolean };

export interface ShuffleStep {
  readonly kernel: "values";
  readonly partitioning: Partitioning;
  /** Combines each key's values before they are written. */
  readonly combining: Combining | null;
  /** Whether buffered output counts as execution memory, as in Spark's sorting writer. */
  readonly sorts: boolean;
}

/** Every action gives a serialized list of values. */
export type ActionStep = { readonly kernel: "values" } & Action;

export type Action =
  | { readonly kind: "collect" | "count" | "stats" | "sum" | "countByValue" | "countByKey" }
  | { readonly kind: "take"; readonly limit: number }
  | { readonly kind: "reduce"; readonly f: Packed }
  | { readonly kind: "aggregate"; readonly zero: Packed; readonly add: Packed }
  | { readonly kind: "foreach" | "foreachPartition"; readonly f: Packed }
  | { readonly kind: "top"; readonly limit: number; readonly ascending: boolean; readonly sortKey: Packed | null }
  | { readonly kind: "lookup"; readonly key: Packed }
  | { readonly kind: "histogram"; readonly edges: readonly number[] }
  /** Gives the partition's size, then up to `size` of its values, or of their sort keys, chosen evenly. */
  | {
      readonly kind: "reservoir";
      readonly size: number;
      readonly seed: number;
      readonly keys: false | { readonly sortKey: Packed | null };
    }
  | { readonly kind: "writeLines"; readonly folder: string };
