import { type EngineState, type Job, rowAt, rowsOf, type Stage, type StageAttempt } from "../state/index.ts";
import { sumOf } from "../sum.ts";
import { timeField } from "./time.ts";

export interface JobData {
  jobId: number;
  name: string;
  description?: string;
  submissionTime?: string;
  completionTime?: string;
  stageIds: number[];
  status: "RUNNING" | "SUCCEEDED" | "FAILED";
  /** Those of skipped stages included. */
  numTasks: number;
  numActiveTasks: number;
  numCompletedTasks: number;
  numSkippedTasks: number;
  numFailedTasks: number;
  numKilledTasks: number;
  numActiveStages: number;
  numCompletedStages: number;
  numSkippedStages: number;
  numFailedStages: number;
}

const STATUS = { running: "RUNNING", succeeded: "SUCCEEDED", failed: "FAILED", cancelled: "FAILED" } as const;

function jobData(state: EngineState, job: Job): JobData {
  const stages = job.stageIds.flatMap((stageId) => rowAt(state.stages, stageId) ?? []);
  const isSkipped = (stage: Stage): boolean => job.skippedStageIds.includes(stage.stageId);
  const skipped = stages.filter(isSkipped);
  const submitted = stages.filter((stage) => !isSkipped(stage));
  const attempts = submitted.flatMap((stage) => stage.attempts);
  const countAttempts = (status: StageAttempt["status"]): number => {
    return attempts.filter((attempt) => attempt.status === status).length;
  };
  return {
    jobId: job.jobId,
    name: job.name,
    ...(job.description !== null && { description: job.description }),
    ...timeField("submissionTime", job.startedAt),
    ...timeField("completionTime", job.endedAt),
    stageIds: [...job.stageIds],
    status: STATUS[job.status],
    numTasks: sumOf(stages, (stage) => stage.numTasks),
    numActiveTasks: sumOf(attempts, (attempt) => attempt.tasks.running),
    numCompletedTasks: sumOf(attempts, (attempt) => attempt.tasks.succeeded),
    numSkippedTasks: sumOf(skipped, (stage) => stage.numTasks),
    numFailedTasks: sumOf(attempts, (attempt) => attempt.tasks.failed),
    numKilledTasks: sumOf(attempts, (attempt) => attempt.tasks.killed),
    numActiveStages: countAttempts("active"),
    numCompletedStages: submitted.filter((stage) => stage.attempts.some(({ status }) => status === "complete")).length,
    numSkippedStages: skipped.length,
    numFailedStages: countAttempts("failed"),
  };
}

/** Spark's `/jobs`, oldest first. */
export function jobs(state: EngineState): JobData[] {
  return rowsOf(state.jobs).map((job) => jobData(state, job));
}
