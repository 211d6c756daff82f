// What the driver and an executor thread ask of each other.
import type { SqlPosition } from "../errors.ts";
import type {
  BlockCopy,
  BlockEvent,
  BlockId,
  ExecutorId,
  MemoryEvent,
  MemoryMode,
  Region,
  TaskMetrics,
} from "../events/events.ts";
import type { Level } from "../events/level.ts";
import type { ShuffleIndex, Step } from "../scheduler/lineage.ts";
import type { ShuffleSegment } from "./kernel.ts";

export interface ExecutorOptions {
  readonly executorId: ExecutorId;
  readonly scratch: string;
  readonly cores: number;
  readonly heapBytes: number;
  readonly regions: Readonly<Record<MemoryMode, Region>>;
  readonly unrollBytes: number;
  readonly checksums: boolean;
  /** 0 is no limit. */
  readonly maxResultBytes: number;
  /** Its one element is above zero while the thread loads code, which must not be interrupted. */
  readonly loading: Int32Array;
}

export interface NodeCode {
  readonly step: Step;
  readonly format: Step;
  readonly level: Level | undefined;
}

/** What all tasks of one stage attempt share. Each executor is sent it once. */
export interface StageCode {
  readonly nodes: ReadonlyMap<number, NodeCode>;
  readonly output:
    | { readonly kind: "shuffle"; readonly shuffleId: number; readonly step: Step }
    | { readonly kind: "result"; readonly step: Step };
}

export type SplitInput =
  /** Places in the task's `splits`. */
  | { readonly kind: "narrow"; readonly splits: readonly number[] }
  /** Null segments mean that some map output is missing, which is no fault while a cache covers it. */
  | { readonly kind: "shuffle"; readonly shuffleId: number; readonly segments: readonly MapSegment[] | null };

export interface MapSegment extends ShuffleSegment {
  readonly fileBytes: number;
}

export interface SplitPlan {
  readonly rddId: number;
  readonly partition: number;
  readonly data: unknown;
  readonly inputs: SplitInput[];
  /** Whether another executor held the block when the task was launched. */
  readonly heldElsewhere: boolean;
}

export interface TaskPlan {
  readonly taskId: number;
  readonly codeId: number;
  /** The task's own partition is first. A flat list, so that a long lineage nests nothing. */
  readonly splits: readonly SplitPlan[];
}

export interface MapOutput extends ShuffleIndex {
  readonly file: string;
  readonly fileBytes: number;
}

export interface TaskError {
  readonly name: string;
  readonly message: string;
  readonly stack: string;
  readonly errorClass: string | null;
  readonly position: SqlPosition | undefined;
}

export interface AccumulatorUpdate {
  readonly id: number;
  /** A serialized batch of one value. */
  readonly value: Uint8Array;
}

export type TaskOutcome = { readonly metrics: TaskMetrics } & (
  | { readonly kind: "succeeded"; readonly result: unknown; readonly updates: readonly AccumulatorUpdate[] }
  | { readonly kind: "failed"; readonly error: TaskError }
  /** `files` are the map outputs found missing or damaged; none, if they were missing at launch. */
  | { readonly kind: "fetchFailed"; readonly shuffleId: number; readonly files: readonly string[] }
  | { readonly kind: "killed" }
);

export interface Replica {
  readonly block: BlockId;
  readonly level: Level;
  readonly format: Step;
  readonly file: string;
}

export type BlockOwner = { readonly rddId: number } | { readonly broadcastId: number };

export interface ExecutorCalls {
  runTask(task: TaskPlan, code: StageCode | null): Promise<TaskOutcome>;
  /** Returns at once, so an answer shows that the thread is not stuck. */
  killTask(taskId: number): void;
  /** Ends all tasks after an interrupt. False if it broke off the executor's own work, whose locks then stay taken. */
  recover(): Promise<boolean>;
  forgetCode(codeId: number): void;
  exportBlock(block: BlockId, file: string, readerId: ExecutorId): Promise<boolean>;
  storeReplica(replica: Replica): Promise<void>;
  removeBlocks(owner: BlockOwner): Promise<void>;
  listBlocks(): { block: BlockId; copy: BlockCopy }[];
  warmUp(): Promise<void>;
  close(): Promise<void>;
}

export interface DriverCalls {
  emit(event: BlockEvent | MemoryEvent): void;
  print(taskId: number | null, stream: "stdout" | "stderr", text: string): void;
  /** Has another executor copy the block to `file`. False if none holds it any more. */
  fetchBlock(block: BlockId, file: string): Promise<boolean>;
  replicate(replica: Replica): Promise<void>;
}
