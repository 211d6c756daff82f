import { emptyMetrics } from "../events.ts";
import type { Editable } from "./draft.ts";
import { editRun, openRun } from "./runs.ts";
import type { EventOf, StateDraft } from "./state.ts";
import { editRow, EMPTY_TABLE, findRow, putRow, removeRow, rowAt } from "./table.ts";
import { openSpan } from "./timeline.ts";
import { type Job, NO_TASKS, type Stage, type StageAttempt } from "./work-types.ts";

/** An attempt with more tasks than this keeps only their counts once it has ended. */
export const MAX_ITEMISED_TASKS = 64;

function editStage(draft: StateDraft, stageId: number): Editable<Stage> | undefined {
  return editRow(draft, draft.edit(draft.root, "stages"), stageId);
}

export function editAttempt(draft: StateDraft, stageId: number, attempt: number): Editable<StageAttempt> | undefined {
  const stage = editStage(draft, stageId);
  const index = stage?.attempts.findLastIndex((known) => known.attempt === attempt) ?? -1;
  return stage && index >= 0 ? draft.edit(draft.edit(stage, "attempts"), index) : undefined;
}

export function jobStarted(draft: StateDraft, event: EventOf<"jobStarted">): void {
  const { jobId, name, description, runId } = event;
  const stages = event.stages.toSorted((a, b) => a.stageId - b.stageId);
  putRow<Job>(draft, draft.edit(draft.root, "jobs"), jobId, {
    jobId,
    name,
    description,
    runId,
    stageIds: stages.map((stage) => stage.stageId),
    skippedStageIds: [],
    status: "running",
    reason: null,
    startedAt: event.time,
    endedAt: null,
  });
  draft.edit(draft.root, "activeJobIds").push(jobId);
  openSpan(draft, runId);

  const run = openRun(draft, runId);
  if (run) run.numJobs++;
  for (const info of stages) {
    const shared = editStage(draft, info.stageId);
    if (shared) {
      shared.jobIds = [...shared.jobIds, jobId];
      continue;
    }
    const stage: Stage = { ...info, jobIds: [jobId], runId, unsubmitted: "pending", attempts: [] };
    putRow(draft, draft.edit(draft.root, "stages"), info.stageId, stage);
    if (!run) continue;
    run.numStages++;
    draft.edit(run, "stageIds").push(info.stageId);
  }
  trimJobs(draft);
}

export function jobEnded(draft: StateDraft, event: EventOf<"jobEnded">): void {
  const job = editRow(draft, draft.edit(draft.root, "jobs"), event.jobId);
  if (!job) return;
  const activeJobIds = draft.root.activeJobIds.filter((jobId) => jobId !== job.jobId);
  draft.root.activeJobIds = activeJobIds;
  job.status = event.outcome;
  job.reason = event.reason;
  job.endedAt = event.time;
  job.skippedStageIds = job.stageIds.filter((stageId) => rowAt(draft.root.stages, stageId)?.attempts.length === 0);
  for (const stageId of job.skippedStageIds) {
    const stage = editStage(draft, stageId);
    if (stage?.unsubmitted !== "pending" || stage.jobIds.some((jobId) => activeJobIds.includes(jobId))) continue;
    stage.unsubmitted = event.outcome === "succeeded" ? "skipped" : "abandoned";
  }
}

/** A stage is submitted only when its parents' output exists, so those that have not run by then are skipped. */
function skipAncestors(draft: StateDraft, child: Stage): void {
  const waiting = [...child.parentIds];
  for (const stageId of waiting) {
    const known = rowAt(draft.root.stages, stageId);
    const stage = known?.unsubmitted === "pending" && known.attempts.length === 0 && editStage(draft, stageId);
    if (!stage) continue;
    stage.unsubmitted = "skipped";
    waiting.push(...stage.parentIds);
  }
}

export function stageSubmitted(draft: StateDraft, event: EventOf<"stageSubmitted">): void {
  const stage = editStage(draft, event.stageId);
  if (!stage) return;
  draft.edit(stage, "attempts").push({
    attempt: event.attempt,
    numTasks: event.numTasks,
    status: "active",
    failure: null,
    submittedAt: event.time,
    endedAt: null,
    tasks: NO_TASKS,
    progress: EMPTY_TABLE,
    done: 0,
    metrics: emptyMetrics(),
  });
  skipAncestors(draft, stage);
}

export function stageEnded(draft: StateDraft, event: EventOf<"stageEnded">): void {
  const attempt = editAttempt(draft, event.stageId, event.attempt);
  if (!attempt) return;
  attempt.status = event.failure === null ? "complete" : "failed";
  attempt.failure = event.failure;
  attempt.endedAt = event.time;
  if (attempt.numTasks > MAX_ITEMISED_TASKS) attempt.progress = EMPTY_TABLE;
}

/** A job goes together with its stages, so that a retained job always has all of its own. */
function trimJobs(draft: StateDraft): void {
  const { root } = draft;
  while (root.jobs.size > root.retention.jobs || root.stages.size > root.retention.stages) {
    const oldest = findRow(root.jobs, (job) => job.status !== "running");
    if (!oldest) return;
    removeRow(draft, draft.edit(root, "jobs"), oldest.jobId);
    draft.edit(root, "trimmed").jobs++;
    for (const stageId of oldest.stageIds) releaseStage(draft, stageId, oldest.jobId);
  }
}

function releaseStage(draft: StateDraft, stageId: number, jobId: number): void {
  const stage = editStage(draft, stageId);
  if (!stage) return;
  stage.jobIds = stage.jobIds.filter((id) => id !== jobId);
  if (stage.jobIds.length > 0) return;
  removeRow(draft, draft.edit(draft.root, "stages"), stageId);
  draft.edit(draft.root, "trimmed").stages++;
  const run = editRun(draft, stage.runId);
  if (run) run.stageIds = run.stageIds.filter((id) => id !== stageId);
}
