// The one stream that the engine emits. Sizes are bytes and durations are milliseconds.
import type { Level } from "./level.ts";

/** "0", "1", … on a cluster, and "driver" under `local[N]`. */
export type ExecutorId = string;
/** One run of one cell, named by whoever started it. */
export type RunId = string;
export type MemoryMode = "onHeap" | "offHeap";
export type Locality = "PROCESS_LOCAL" | "NODE_LOCAL" | "ANY";

export type BlockId =
  | { readonly kind: "rdd"; readonly rddId: number; readonly partition: number }
  | { readonly kind: "broadcast"; readonly broadcastId: number };

export function blockName(block: BlockId): string {
  return block.kind === "rdd" ? `rdd_${block.rddId}_${block.partition}` : `broadcast_${block.broadcastId}`;
}

/** One executor's copy of a block. A size is null where the block is not held. */
export interface BlockCopy {
  readonly memoryBytes: number | null;
  readonly diskBytes: number | null;
  readonly mode: MemoryMode;
  readonly deserialized: boolean;
  readonly rows: number;
}

/** The unified region of one memory mode, and the part that execution cannot evict. */
export interface Region {
  readonly bytes: number;
  readonly protectedBytes: number;
}

export interface TaskMetrics {
  executorRunTime: number;
  resultSize: number;
  inputBytes: number;
  inputRecords: number;
  outputBytes: number;
  outputRecords: number;
  shuffleLocalBytesRead: number;
  shuffleRemoteBytesRead: number;
  shuffleReadRecords: number;
  shuffleWriteBytes: number;
  shuffleWriteRecords: number;
  memoryBytesSpilled: number;
  diskBytesSpilled: number;
  peakExecutionMemory: number;
}

export function emptyMetrics(): TaskMetrics {
  return {
    executorRunTime: 0,
    resultSize: 0,
    inputBytes: 0,
    inputRecords: 0,
    outputBytes: 0,
    outputRecords: 0,
    shuffleLocalBytesRead: 0,
    shuffleRemoteBytesRead: 0,
    shuffleReadRecords: 0,
    shuffleWriteBytes: 0,
    shuffleWriteRecords: 0,
    memoryBytesSpilled: 0,
    diskBytesSpilled: 0,
    peakExecutionMemory: 0,
  };
}

export interface StageInfo {
  readonly stageId: number;
  /** Spark's name for it, such as "count" or "reduceByKey". */
  readonly name: string;
  readonly numTasks: number;
  readonly parentIds: readonly number[];
  /** The stage's RDDs, last first. `operation` is a word for people, such as "map" or "sort, join". */
  readonly rdds: readonly { readonly rddId: number; readonly operation: string }[];
  /** The shuffle that it writes, or null for a job's result stage. */
  readonly shuffleId: number | null;
}

/** Who needed a victim's memory, and how much of it. */
export interface EvictionCause {
  readonly by:
    | { readonly kind: "storage"; readonly block: BlockId }
    | { readonly kind: "execution"; readonly operator: string };
  readonly taskId: number | null;
  readonly requestedBytes: number;
  readonly freeBytes: number;
}

interface OnBlock {
  readonly executorId: ExecutorId;
  readonly block: BlockId;
  /** The task that was at work, if there was one. */
  readonly taskId: number | null;
}

export type BlockEvent = OnBlock &
  (
    | {
        /** No executor held the block, so a task computed it. Precedes its blockStored, if there is one. */
        readonly type: "blockComputed";
        readonly rows: number | null;
        /** Null when it was not kept, since its rows then stream into the rest of the task. */
        readonly duration: number | null;
      }
    | {
        /** `copy` is the executor's whole state for the block afterwards. */
        readonly type: "blockStored";
        readonly cause: "computed" | "replica" | "loadedBack" | "broadcast";
        readonly copy: BlockCopy;
      }
    | {
        /** Memory was refused. A blockStored follows if the block goes to disk instead. */
        readonly type: "blockRejected";
        readonly cause: "largerThanRegion" | "nothingToEvict";
        readonly during: "computed" | "replica" | "loadedBack" | "broadcast";
        readonly unrolledBytes: number;
        readonly requestedBytes: number;
        readonly freeBytes: number;
      }
    | {
        /** `executorId` holds the block; `readerId` differs from it on a remote read. */
        readonly type: "blockRead";
        readonly from: "memory" | "disk";
        readonly readerId: ExecutorId;
        readonly bytes: number;
      }
    | {
        /** The block left memory. `copy` is what remains on disk, or null. */
        readonly type: "blockEvicted";
        readonly cause: EvictionCause;
        readonly freedBytes: number;
        readonly copy: BlockCopy | null;
      }
    | {
        readonly type: "blockRemoved";
        readonly cause: "unpersisted" | "executorLost" | "fileLost";
        readonly memoryBytes: number;
        readonly diskBytes: number;
      }
  );

export type MemoryEvent =
  | {
      /** An executor's pools after a change. Storage includes memory held to unroll blocks. */
      readonly type: "memoryChanged";
      readonly executorId: ExecutorId;
      readonly storage: Readonly<Record<MemoryMode, number>>;
      readonly execution: Readonly<Record<MemoryMode, number>>;
      /** Who holds the execution memory. */
      readonly holders: readonly {
        readonly taskId: number;
        readonly operator: string;
        readonly mode: MemoryMode;
        readonly bytes: number;
      }[];
    }
  | {
      /** One spill file. It stays on the executor's disk until its task ends. */
      readonly type: "spilled";
      readonly executorId: ExecutorId;
      readonly taskId: number;
      readonly operator: string;
      readonly memoryBytes: number;
      readonly diskBytes: number;
    };

export type ClusterEvent =
  | {
      /** Every id starts again from here. */
      readonly type: "applicationStarted";
      readonly name: string;
      readonly master: string;
      readonly conf: Readonly<Record<string, string>>;
    }
  | { readonly type: "applicationEnded" }
  | {
      readonly type: "executorAdded";
      readonly executorId: ExecutorId;
      readonly cores: number;
      /** The `spark.executor.memory` setting, from which the on-heap region follows. */
      readonly heapBytes: number;
      readonly regions: Readonly<Record<MemoryMode, Region>>;
    }
  | {
      /** Follows a blockRemoved for each of its blocks. */
      readonly type: "executorLost";
      readonly executorId: ExecutorId;
      readonly reason: string;
    };

export type DatasetEvent =
  | {
      readonly type: "datasetMarked";
      readonly rddId: number;
      readonly api: "rdd" | "dataframe";
      /** The name in Spark's Storage tab. */
      readonly name: string;
      readonly level: Level;
      /** Null until the dataset is planned. */
      readonly numPartitions: number | null;
      readonly runId: RunId | null;
    }
  | {
      readonly type: "datasetUpdated";
      readonly rddId: number;
      readonly name?: string;
      /** The variable or view that holds it. */
      readonly label?: string;
      readonly level?: Level;
      readonly numPartitions?: number;
    }
  | { readonly type: "datasetUnpersisted"; readonly rddId: number };

export type JobEvent =
  | {
      /** A listed stage that the job ends without submitting was skipped. */
      readonly type: "jobStarted";
      readonly jobId: number;
      readonly name: string;
      readonly description: string | null;
      readonly runId: RunId | null;
      readonly stages: readonly StageInfo[];
    }
  | {
      readonly type: "jobEnded";
      readonly jobId: number;
      readonly outcome: "succeeded" | "failed" | "cancelled";
      readonly reason: string | null;
    }
  | {
      /** A later attempt runs only the tasks whose output is missing. */
      readonly type: "stageSubmitted";
      readonly stageId: number;
      readonly attempt: number;
      readonly numTasks: number;
    }
  | {
      readonly type: "stageEnded";
      readonly stageId: number;
      readonly attempt: number;
      /** Null on success. */
      readonly failure: string | null;
    }
  | {
      readonly type: "taskStarted";
      readonly taskId: number;
      readonly stageId: number;
      readonly stageAttempt: number;
      /** Its place among the stage attempt's tasks. */
      readonly index: number;
      readonly partition: number;
      readonly attempt: number;
      readonly executorId: ExecutorId;
      readonly locality: Locality;
    }
  | {
      readonly type: "taskEnded";
      readonly taskId: number;
      readonly outcome: "succeeded" | "failed" | "killed";
      readonly reason: string | null;
      readonly metrics: Readonly<TaskMetrics>;
    };

/** A change that adaptive execution made to a query's plan, once it knew some shuffles' real sizes. */
export interface Adaptation {
  readonly change: "coalesce" | "splitSkew" | "broadcast" | "skipEmpty" | "runtimeFilter";
  readonly shuffleIds: readonly number[];
  /** A sentence for people, with the numbers in it. */
  readonly reason: string;
  readonly numbers: Readonly<Record<string, number>>;
}

export type PlanEvent = Adaptation & { readonly type: "planAdapted"; readonly runId: RunId | null };

export type EventBody = ClusterEvent | DatasetEvent | JobEvent | BlockEvent | MemoryEvent | PlanEvent;

/** `seq` counts from 0 within an application, and `time` is milliseconds since the Unix epoch. */
export type EngineEvent = EventBody & { readonly seq: number; readonly time: number };
