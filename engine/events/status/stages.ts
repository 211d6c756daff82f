import { emptyMetrics, type TaskMetrics } from "../events.ts";
import { type EngineState, rowAt, rowsOf, type Stage, type StageAttempt, type Task } from "../state/index.ts";
import { type TaskData, taskData } from "./tasks.ts";
import { timeField } from "./time.ts";

/** One attempt at a stage, with the metrics of its ended tasks summed. */
export interface StageData extends TaskMetrics {
  status: "PENDING" | "ACTIVE" | "COMPLETE" | "FAILED" | "SKIPPED";
  stageId: number;
  attemptId: number;
  name: string;
  description?: string;
  rddIds: number[];
  numTasks: number;
  numActiveTasks: number;
  numCompleteTasks: number;
  numFailedTasks: number;
  numKilledTasks: number;
  numCompletedIndices: number;
  submissionTime?: string;
  completionTime?: string;
  failureReason?: string;
  shuffleReadBytes: number;
  /** In order of launch. */
  tasks: TaskData[];
}

const STATUS = { active: "ACTIVE", complete: "COMPLETE", failed: "FAILED" } as const;

function statusOf(state: EngineState, stage: Stage, attempt: StageAttempt | undefined): StageData["status"] {
  if (attempt) return STATUS[attempt.status];
  // Spark calls a stage skipped only once its job has ended, and then whatever the job's outcome.
  return stage.jobIds.some((jobId) => state.activeJobIds.includes(jobId)) ? "PENDING" : "SKIPPED";
}

function stageData(state: EngineState, stage: Stage, attempt: StageAttempt | undefined, tasks: Task[]): StageData {
  const metrics = attempt?.metrics ?? emptyMetrics();
  const [description = null] = stage.jobIds.map((jobId) => rowAt(state.jobs, jobId)?.description);
  const failureReason = attempt?.failure ?? null;
  return {
    status: statusOf(state, stage, attempt),
    stageId: stage.stageId,
    attemptId: attempt?.attempt ?? 0,
    name: stage.name,
    ...(description !== null && { description }),
    rddIds: stage.rdds.map((rdd) => rdd.rddId),
    numTasks: (attempt ?? stage).numTasks,
    numActiveTasks: attempt?.tasks.running ?? 0,
    numCompleteTasks: attempt?.tasks.succeeded ?? 0,
    numFailedTasks: attempt?.tasks.failed ?? 0,
    numKilledTasks: attempt?.tasks.killed ?? 0,
    numCompletedIndices: attempt?.done ?? 0,
    ...timeField("submissionTime", attempt?.submittedAt ?? null),
    ...timeField("completionTime", attempt?.endedAt ?? null),
    ...(failureReason !== null && { failureReason }),
    ...metrics,
    shuffleReadBytes: metrics.shuffleLocalBytesRead + metrics.shuffleRemoteBytesRead,
    tasks: tasks.filter((task) => task.stageAttempt === attempt?.attempt).map(taskData),
  };
}

function tasksByStage(state: EngineState): Map<number, Task[]> {
  const tasks = [...rowsOf(state.endedTasks), ...state.activeTasks].sort((a, b) => a.taskId - b.taskId);
  const groups = new Map(rowsOf(state.stages).map((stage): [number, Task[]] => [stage.stageId, []]));
  for (const task of tasks) groups.get(task.stageId)?.push(task);
  return groups;
}

/** Spark's `/stages?details=true`, oldest first: a row per attempt, and one for a stage that had none. */
export function stages(state: EngineState): StageData[] {
  const groups = tasksByStage(state);
  return rowsOf(state.stages).flatMap((stage) => {
    const attempts = stage.attempts.length > 0 ? stage.attempts : [undefined];
    return attempts.map((attempt) => stageData(state, stage, attempt, groups.get(stage.stageId) ?? []));
  });
}
