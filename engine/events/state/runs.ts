import type { RunId } from "../events.ts";
import type { Editable } from "./draft.ts";
import type { Run, StateDraft } from "./state.ts";
import { NO_BLOCKS } from "./storage-types.ts";
import { rowAt } from "./table.ts";
import { NO_SPILL } from "./work-types.ts";

export function editRun(draft: StateDraft, runId: RunId | null): Editable<Run> | undefined {
  const index = runId === null ? -1 : draft.root.runs.findLastIndex((run) => run.runId === runId);
  return index < 0 ? undefined : draft.edit(draft.edit(draft.root, "runs"), index);
}

export function openRun(draft: StateDraft, runId: RunId | null): Editable<Run> | undefined {
  const known = editRun(draft, runId);
  if (known || runId === null) return known;
  const runs = draft.edit(draft.root, "runs");
  runs.push({ runId, numJobs: 0, numStages: 0, stageIds: [], duration: 0, blocks: NO_BLOCKS, spill: NO_SPILL });
  if (runs.length > draft.root.retention.runs) {
    runs.shift();
    draft.edit(draft.root, "trimmed").runs++;
  }
  return editRun(draft, runId);
}

/** The run that a task works for. */
export function editRunOfTask(draft: StateDraft, taskId: number | null): Editable<Run> | undefined {
  const { activeTasks, endedTasks, stages } = draft.root;
  if (taskId === null) return undefined;
  const task = activeTasks.find((active) => active.taskId === taskId) ?? rowAt(endedTasks, taskId);
  return task && editRun(draft, rowAt(stages, task.stageId)?.runId ?? null);
}

export function advanceRuns(draft: StateDraft, elapsed: number): void {
  const { activeJobIds, jobs } = draft.root;
  for (const runId of new Set(activeJobIds.map((jobId) => rowAt(jobs, jobId)?.runId ?? null))) {
    const run = editRun(draft, runId);
    if (run) run.duration += elapsed;
  }
}
