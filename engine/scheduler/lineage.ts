// The graph that the scheduler runs. RDDs and DataFrame stages are both made of these nodes.

/** "values" works on arrays of JavaScript values, "columns" on DuckDB relations, and "any" moves either. */
export type KernelName = "values" | "columns" | "any";

/** Work for a kernel, which extends this with fields of its own. It must survive structured cloning. */
export interface Step {
  readonly kernel: KernelName;
}

export interface RddNode {
  readonly id: number;
  /** Spark's class for it, such as "MapPartitionsRDD". */
  readonly className: string;
  /** A word for people, such as "map" or "sort, join". */
  readonly operation: string;
  readonly numPartitions: number;
  readonly dependencies: readonly Dependency[];
  /** Tells the kernel that stores this node's batches what they are. */
  readonly format: Step;
  /** How to compute a partition. Called for each stage that may have to. */
  step(): Step;
  /** What one task needs beside the step, such as its file ranges. */
  splitData?(partition: number): unknown;
}

/** Reduce partitions `start` up to `end`, from all map tasks or from `mapStart` up to `mapEnd`. */
export interface ShuffleRange {
  readonly start: number;
  readonly end: number;
  readonly mapStart?: number;
  readonly mapEnd?: number;
}

export type Dependency =
  | { readonly kind: "narrow"; readonly parent: RddNode; partitionsOf(partition: number): readonly number[] }
  | { readonly kind: "shuffle"; readonly shuffle: Shuffle; rangeOf(partition: number): ShuffleRange };

/** Its files live for as long as this object can be reached. */
export interface Shuffle {
  readonly id: number;
  readonly parent: RddNode;
  readonly numPartitions: number;
  /** What the map stage is called. */
  readonly name: string;
  /** How a map task writes its file. */
  step(): Step;
}

export function oneToOne(parent: RddNode): Dependency {
  return { kind: "narrow", parent, partitionsOf: (partition) => [partition] };
}

export function wholeShuffle(shuffle: Shuffle): Dependency {
  return { kind: "shuffle", shuffle, rangeOf: (partition) => ({ start: partition, end: partition + 1 }) };
}

/** Rows and bytes of one map task's file, by reduce partition. */
export interface ShuffleIndex {
  readonly rows: Float64Array;
  readonly bytes: Float64Array;
}

/** Data that the driver gives to every executor, which keeps it as one block. */
export interface BroadcastData {
  readonly id: number;
  readonly format: Step;
  /** Files that the format's `readFile` can read. */
  readonly files: readonly string[];
}
