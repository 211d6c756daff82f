// What the events add up to. All of it is plain JSON, since the server sends it to a browser that joins late.
import type { EngineEvent, RunId } from "../events.ts";
import type { Draft } from "./draft.ts";
import type { Block, BlockCounts, Dataset, Executor } from "./storage-types.ts";
import { EMPTY_TABLE, type Table } from "./table.ts";
import { EMPTY_TIMELINE, type Timeline } from "./timeline-types.ts";
import type { Job, Spill, Stage, Task } from "./work-types.ts";

export interface Application {
  readonly name: string;
  readonly master: string;
  readonly conf: Readonly<Record<string, string>>;
  readonly startedAt: number;
  readonly endedAt: number | null;
}

/** What one run of a cell made the engine do. Its totals outlive its stages, and the application too. */
export interface Run {
  readonly runId: RunId;
  readonly numJobs: number;
  readonly numStages: number;
  /** Those of its stages that are still retained. */
  readonly stageIds: readonly number[];
  /** Milliseconds during which one of its jobs was running. */
  readonly duration: number;
  readonly blocks: BlockCounts;
  readonly spill: Spill;
}

/** How much history is kept. */
export interface Retention {
  readonly jobs: number;
  readonly stages: number;
  readonly tasks: number;
  readonly runs: number;
  readonly lostExecutors: number;
  readonly unpersistedDatasets: number;
}

export interface EngineState {
  /** The time of the latest event. */
  readonly time: number;
  readonly application: Application | null;
  /** In order of arrival, lost ones included. */
  readonly executors: readonly Executor[];
  readonly datasets: Table<Dataset>;
  /** Oldest first. They stay in `datasets` for a while, so that the timeline can name them. */
  readonly unpersistedIds: readonly number[];
  readonly broadcasts: Table<Block>;
  readonly jobs: Table<Job>;
  readonly activeJobIds: readonly number[];
  readonly stages: Table<Stage>;
  readonly activeTasks: readonly Task[];
  readonly endedTasks: Table<Task>;
  /** Oldest first. */
  readonly runs: readonly Run[];
  readonly timeline: Timeline;
  readonly retention: Retention;
  /** How many of each were dropped to stay within `retention`. */
  readonly trimmed: Readonly<Record<"jobs" | "stages" | "tasks" | "runs", number>>;
}

export type StateDraft = Draft<EngineState>;

export type EventOf<Type extends EngineEvent["type"]> = Extract<EngineEvent, { type: Type }>;

export const initialState: EngineState = {
  time: 0,
  application: null,
  executors: [],
  datasets: EMPTY_TABLE,
  unpersistedIds: [],
  broadcasts: EMPTY_TABLE,
  jobs: EMPTY_TABLE,
  activeJobIds: [],
  stages: EMPTY_TABLE,
  activeTasks: [],
  endedTasks: EMPTY_TABLE,
  runs: [],
  timeline: EMPTY_TIMELINE,
  // Spark's `spark.ui.retained*`, but for a tenth of its tasks: they would make a snapshot of 50 MB.
  retention: { jobs: 1000, stages: 1000, tasks: 10_000, runs: 1000, lostExecutors: 100, unpersistedDatasets: 100 },
  trimmed: { jobs: 0, stages: 0, tasks: 0, runs: 0 },
};
