// The seam between an executor, which owns memory, blocks and files, and the kernels that compute.
// A partition flows as batches. What a batch is, only the kernel of its format knows; it is valid
// until the next one is asked for.
import type { ExecutorId, MemoryMode, TaskMetrics } from "../events/events.ts";
import type { BroadcastData, ShuffleIndex, Step } from "../scheduler/lineage.ts";
import type { Packed } from "../closure/sendable.ts";

export interface Kernel {
  /** The batches of one partition of a node. */
  compute(step: Step, split: Split, task: Task): AsyncIterable<unknown>;
  /** Writes a map task's one data file. The executor adds the index and counts the metrics. */
  writeShuffle(step: Step, batches: AsyncIterable<unknown>, file: string, task: Task): Promise<ShuffleIndex>;
  /** A result task's answer, which must survive structured cloning. Sets `metrics.resultSize`. */
  finish(step: Step, batches: AsyncIterable<unknown>, task: Task): Promise<unknown>;
  blocks(format: Step): BlockFormat<unknown>;
  /** Interrupts native calls and waits for them, so that the thread can end. */
  close(): Promise<void>;
}

export interface KernelOptions {
  /** The executor's own folder, which goes when it does. */
  readonly scratch: string;
  readonly cores: number;
  /** The heap setting. What cannot be spilled fails when it outgrows this. */
  readonly heapBytes: number;
  /** About how large one batch may be. It is small beside a task's share of memory. */
  readonly batchBytes: number;
}

/** One partition of one node, as a task sees it. */
export interface Split {
  readonly partition: number;
  /** The node's `splitData`. */
  readonly data: unknown;
  /** How many dependencies the node has. */
  readonly dependencies: number;
  isShuffle(dependency: number): boolean;
  /** The parent partitions of a narrow dependency, in order. Each reads the cache or computes when called. */
  parents<Batch>(dependency: number): readonly (() => AsyncIterable<Batch>)[];
  /** The non-empty pieces of a shuffle dependency, in map order. Counts them as read. */
  segments(dependency: number): readonly ShuffleSegment[];
}

/** Reduce partitions `start` up to `end` of one map task's data file. */
export interface ShuffleSegment {
  readonly file: string;
  readonly executorId: ExecutorId;
  readonly mapIndex: number;
  readonly start: number;
  readonly end: number;
  readonly rows: number;
  readonly bytes: number;
  /** The index's totals for the partitions before `start`. */
  readonly rowOffset: number;
  readonly byteOffset: number;
}

export interface Task {
  readonly id: number;
  readonly partition: number;
  /** Aborted when the task is killed. */
  readonly signal: AbortSignal;
  /** Kernels add input, output and result sizes. The executor counts the rest. */
  readonly metrics: TaskMetrics;
  /** Call between batches: lets other tasks and messages in now and then, and throws once killed. */
  pause(): Promise<void>;
  /**
   * Opens an operator's account of execution memory, closed with the task. `spill` is called when
   * another operator of this task is short, and should shrink the account. The mode is off-heap
   * where that is enabled, unless one is given.
   */
  reserve(operator: string, spill?: () => Promise<void>, mode?: MemoryMode): Reservation;
  /** A new path in the executor's scratch folder. What is there is removed when the task ends. */
  tempFile(suffix: string): string;
  recordSpill(operator: string, memoryBytes: number, diskBytes: number): void;
  /** The broadcast's batches, from this executor's block of it. */
  broadcast<Batch>(data: BroadcastData): AsyncIterable<Batch>;
  /** The task's own copy of a user's function or value, with its accumulators and broadcasts. */
  unpack<T>(packed: Packed): Promise<T>;
  /** Runs when the task ends, however it ends, last registered first. */
  onEnd(cleanUp: () => void | Promise<void>): void;
}

export interface Reservation {
  readonly bytes: number;
  /** Asks for `bytes` in all. After a short grant it gives false and keeps what it got. */
  growTo(bytes: number): Promise<boolean>;
  shrinkTo(bytes: number): void;
}

/** How batches of one kind are kept. Blocks outlive tasks, so nothing here belongs to one. */
export interface BlockFormat<Batch> {
  /** Cuts batches that may be of any size into steps for unrolling. A replica is stored by no task. */
  cut?(batches: AsyncIterable<Batch>, task: Task | null): AsyncIterable<Batch>;
  builder(deserialized: boolean): BlockBuilder<Batch>;
  /** Gives the number of rows written. */
  writeFile(batches: AsyncIterable<Batch>, file: string): Promise<number>;
  readFile(file: string): AsyncIterable<Batch>;
}

export interface BlockBuilder<Batch> {
  /** Copies a batch in, and gives the block's size so far. */
  append(batch: Batch): Promise<number>;
  /** Always called once, also when the block is given up part-way. */
  finish(): Promise<MemoryBlock<Batch>>;
}

export interface MemoryBlock<Batch> {
  /** Computed from the data, so the same on every run. */
  readonly bytes: number;
  readonly rows: number;
  read(): AsyncIterable<Batch>;
  /** Writes what the format's `readFile` reads. */
  writeFile(file: string): Promise<void>;
  free(): Promise<void>;
}
