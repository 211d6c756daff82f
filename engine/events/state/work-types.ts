import type { ExecutorId, Locality, RunId, StageInfo, TaskMetrics } from "../events.ts";
import type { Table } from "./table.ts";

/** Spark's Spill (Memory) and Spill (Disk): the same rows, before and after they were written. */
export interface Spill {
  readonly memoryBytes: number;
  readonly diskBytes: number;
}

export const NO_SPILL: Spill = { memoryBytes: 0, diskBytes: 0 };

export function addSpill(a: Spill, b: Spill): Spill {
  return { memoryBytes: a.memoryBytes + b.memoryBytes, diskBytes: a.diskBytes + b.diskBytes };
}

export interface Job {
  readonly jobId: number;
  readonly name: string;
  readonly description: string | null;
  readonly runId: RunId | null;
  readonly stageIds: readonly number[];
  /** Known once the job has ended. */
  readonly skippedStageIds: readonly number[];
  readonly status: "running" | "succeeded" | "failed" | "cancelled";
  readonly reason: string | null;
  readonly startedAt: number;
  readonly endedAt: number | null;
}

export type TaskStatus = "running" | "succeeded" | "failed" | "killed";

export type TaskCounts = Readonly<Record<TaskStatus, number>>;

export const NO_TASKS: TaskCounts = { running: 0, succeeded: 0, failed: 0, killed: 0 };

export interface Task {
  readonly taskId: number;
  readonly stageId: number;
  readonly stageAttempt: number;
  readonly index: number;
  readonly partition: number;
  readonly attempt: number;
  readonly executorId: ExecutorId;
  readonly locality: Locality;
  readonly status: TaskStatus;
  readonly reason: string | null;
  readonly startedAt: number;
  readonly endedAt: number | null;
  /** Null until it has ended. */
  readonly metrics: Readonly<TaskMetrics> | null;
}

export interface StageAttempt {
  readonly attempt: number;
  readonly numTasks: number;
  readonly status: "active" | "complete" | "failed";
  readonly failure: string | null;
  readonly submittedAt: number;
  readonly endedAt: number | null;
  /** Every try of every task counts. */
  readonly tasks: TaskCounts;
  /** The latest try's status, by task index. A large attempt forgets these when it ends. */
  readonly progress: Table<TaskStatus>;
  /** How many indexes stand at "succeeded". */
  readonly done: number;
  /** Summed over the tasks that have ended. */
  readonly metrics: Readonly<TaskMetrics>;
}

export interface Stage extends StageInfo {
  /** The retained jobs that list it. Jobs that run at the same time can share a stage. */
  readonly jobIds: readonly number[];
  readonly runId: RunId | null;
  /** Why it has no attempt: its turn may still come, its output already existed, or its job ended early. */
  readonly unsubmitted: "pending" | "skipped" | "abandoned";
  readonly attempts: readonly StageAttempt[];
}
