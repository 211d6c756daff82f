// What the RDD API and the SQL planner ask of a running cluster.
import type { Conf } from "../config/conf.ts";
import type { EventBody } from "../events/events.ts";
import type { Level } from "../events/level.ts";
import type { CommandQueue } from "../host/command-queue.ts";
import type { BroadcastData, RddNode, Shuffle, ShuffleIndex, Step } from "./lineage.ts";

export interface JobRequest {
  /** The action, such as "count". */
  readonly name: string;
  readonly node: RddNode;
  /** All of them, if left out. */
  readonly partitions?: readonly number[];
  /** What each task's kernel does with its partition's batches. */
  readonly action: Step;
}

export interface DatasetMark {
  readonly rddId: number;
  readonly api: "rdd" | "dataframe";
  readonly name: string;
  readonly level: Level;
  readonly numPartitions: number | null;
}

/** The datasets marked for caching. A node is cached when its id is marked, even before the node exists. */
export interface Datasets {
  mark(dataset: DatasetMark): void;
  update(rddId: number, change: { name?: string; label?: string; level?: Level; numPartitions?: number }): void;
  levelOf(rddId: number): Level | undefined;
  /** The partitions that some executor holds, with one copy's sizes. */
  blocksOf(rddId: number): ReadonlyMap<number, { rows: number; memoryBytes: number | null; diskBytes: number | null }>;
  unpersist(rddId: number): Promise<void>;
}

export interface Backend {
  readonly conf: Conf;
  readonly queue: CommandQueue;
  readonly datasets: Datasets;
  readonly defaultParallelism: number;
  emit(event: EventBody): void;
  nextRddId(): number;
  newShuffle(shuffle: Omit<Shuffle, "id">): Shuffle;
  /** The tasks' answers, in the order of the partitions. The job belongs to the current run scope. */
  runJob<Result>(job: JobRequest): Promise<Result[]>;
  /** Runs a shuffle's map stage as a job of its own, and gives each map task's index. */
  runMapStage(shuffle: Shuffle): Promise<ShuffleIndex[]>;
  /**
   * Marks a node of any format, as `RDD.checkpoint` and `RDD.localCheckpoint` do: after the next job
   * over it, it is saved and its lineage is cut. For an eager checkpoint, `await save()` instead.
   */
  checkpoint(node: RddNode, kind: "reliable" | "local"): { save(): Promise<void> };
  /** Starts each executor's DuckDB ahead of the first task. */
  warmUp(): void;
  /** A new, empty folder of the driver's, which outlives any executor. */
  newFolder(): string;
  /** The files, and the executors' blocks, are removed once the returned object cannot be reached. */
  newBroadcast(format: Step, files: readonly string[]): BroadcastData;
}
