import type {
  BlockCopy,
  BlockEvent,
  BlockId,
  ExecutorId,
  MemoryEvent,
  MemoryMode,
  Region,
  RunId,
  TaskMetrics,
} from "../events.ts";
import type { Level } from "../level.ts";
import type { Table } from "./table.ts";
import type { Spill, TaskCounts } from "./work-types.ts";

/** What happened to the blocks of cached datasets. Broadcasts are not counted. */
export interface BlockCounts {
  /** Computed for the first time since the dataset was marked. */
  readonly computed: number;
  /** Computed before, and again because no executor held it. */
  readonly recomputed: number;
  readonly memoryReads: number;
  readonly diskReads: number;
  readonly evictedToDisk: number;
  readonly evictedNoCopy: number;
  /** Computed, and then refused by memory. */
  readonly rejected: number;
}

export const NO_BLOCKS: BlockCounts = {
  computed: 0,
  recomputed: 0,
  memoryReads: 0,
  diskReads: 0,
  evictedToDisk: 0,
  evictedNoCopy: 0,
  rejected: 0,
};

export type Medium = "memory" | "disk";

export interface Copy extends BlockCopy {
  readonly executorId: ExecutorId;
  /** Its ids in the executor's `memory` and `disk` tables. */
  readonly arrivals: Readonly<Record<Medium, number | null>>;
}

/** The event that best explains where a block is now. */
export type BlockCause = Exclude<BlockEvent, { type: "blockRead" }>;

export interface Block {
  readonly id: BlockId;
  readonly copies: readonly Copy[];
  readonly timesComputed: number;
  /** How long the latest computation took, if that was measured. */
  readonly computeDuration: number | null;
  readonly reads: Readonly<Record<Medium, number>>;
  readonly cause: BlockCause;
}

export interface Dataset {
  readonly rddId: number;
  readonly api: "rdd" | "dataframe";
  readonly name: string;
  readonly label: string | null;
  readonly level: Level;
  readonly numPartitions: number | null;
  readonly runId: RunId | null;
  /** False once unpersisted. Its blocks may take a moment longer to go. */
  readonly marked: boolean;
  /** The lowest number that no other marked dataset had when this one was marked. It picks colour and glyph. */
  readonly swatch: number;
  /** By partition. One that was never computed has no row. */
  readonly blocks: Table<Block>;
  readonly numCached: number;
  /** Replicas included. */
  readonly bytes: Readonly<Record<Medium, number>>;
  readonly counts: BlockCounts;
}

/** A block as it lies in one executor's memory or on its disk. */
export interface Resident {
  readonly arrival: number;
  readonly block: BlockId;
  readonly bytes: number;
  readonly mode: MemoryMode;
  /** Whether this executor has it both in memory and on disk. */
  readonly both: boolean;
  readonly reads: number;
}

export interface SpillFile extends Spill {
  /** The `seq` of the event that wrote it. */
  readonly seq: number;
  readonly taskId: number;
  readonly operator: string;
}

export type Holder = Extract<MemoryEvent, { type: "memoryChanged" }>["holders"][number];

export type ByMode = Readonly<Record<MemoryMode, number>>;

export interface Executor {
  readonly executorId: ExecutorId;
  readonly cores: number;
  readonly heapBytes: number;
  readonly regions: Readonly<Record<MemoryMode, Region>>;
  readonly addedAt: number;
  readonly lost: { readonly at: number; readonly reason: string } | null;
  /** Blocks by order of arrival. */
  readonly memory: Table<Resident>;
  readonly disk: Table<Resident>;
  readonly nextArrival: number;
  readonly rddBlocks: number;
  /** Blocks that went with it when it was lost. */
  readonly lostBlocks: number;
  /** The bytes of `memory` and `disk`. */
  readonly stored: ByMode;
  readonly diskBytes: number;
  /** Storage memory that is held for blocks still being built. */
  readonly unrolling: ByMode;
  readonly execution: ByMode;
  readonly holders: readonly Holder[];
  /** Those of its running tasks. */
  readonly spillFiles: readonly SpillFile[];
  readonly tasks: TaskCounts;
  readonly metrics: Readonly<TaskMetrics>;
}
