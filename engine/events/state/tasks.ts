import type { TaskMetrics } from "../events.ts";
import type { Editable } from "./draft.ts";
import { editExecutor } from "./executors.ts";
import { editAttempt, MAX_ITEMISED_TASKS } from "./jobs.ts";
import { editRunOfTask } from "./runs.ts";
import type { EventOf, StateDraft } from "./state.ts";
import { putRow, removeFirstPage, rowAt } from "./table.ts";
import { recordSample } from "./timeline.ts";
import { addSpill, type StageAttempt, type Task, type TaskCounts } from "./work-types.ts";

/** A stage attempt or an executor. */
interface Tally {
  tasks: TaskCounts;
  metrics: Readonly<TaskMetrics>;
}

function count(draft: StateDraft, tally: Tally, { status, metrics }: Task): void {
  const tasks = draft.edit(tally, "tasks");
  tasks[status]++;
  if (!metrics) return;
  tasks.running--;
  const sums = draft.edit(tally, "metrics");
  for (const name of Object.keys(sums) as (keyof TaskMetrics)[]) sums[name] += metrics[name];
}

function markProgress(draft: StateDraft, attempt: Editable<StageAttempt>, task: Task): void {
  if (rowAt(attempt.progress, task.index) === "succeeded") attempt.done--;
  if (task.status === "succeeded") attempt.done++;
  if (attempt.status === "active" || attempt.numTasks <= MAX_ITEMISED_TASKS) {
    putRow(draft, draft.edit(attempt, "progress"), task.index, task.status);
  }
}

function account(draft: StateDraft, task: Task): void {
  const executor = editExecutor(draft, task.executorId);
  if (executor) count(draft, executor, task);
  const attempt = editAttempt(draft, task.stageId, task.stageAttempt);
  if (!attempt) return;
  count(draft, attempt, task);
  markProgress(draft, attempt, task);
}

export function taskStarted(draft: StateDraft, event: EventOf<"taskStarted">): void {
  const task: Task = {
    taskId: event.taskId,
    stageId: event.stageId,
    stageAttempt: event.stageAttempt,
    index: event.index,
    partition: event.partition,
    attempt: event.attempt,
    executorId: event.executorId,
    locality: event.locality,
    status: "running",
    reason: null,
    startedAt: event.time,
    endedAt: null,
    metrics: null,
  };
  draft.edit(draft.root, "activeTasks").push(task);
  account(draft, task);
}

export function taskEnded(draft: StateDraft, event: EventOf<"taskEnded">): void {
  const { root } = draft;
  const started = root.activeTasks.find((task) => task.taskId === event.taskId);
  if (!started) return;
  root.activeTasks = root.activeTasks.filter((task) => task !== started);
  const task = { ...started, status: event.outcome, reason: event.reason, endedAt: event.time, metrics: event.metrics };
  account(draft, task);

  const executor = editExecutor(draft, task.executorId);
  if (executor?.spillFiles.some((file) => file.taskId === task.taskId)) {
    executor.spillFiles = executor.spillFiles.filter((file) => file.taskId !== task.taskId);
  }

  const ended = draft.edit(root, "endedTasks");
  putRow(draft, ended, task.taskId, task);
  while (ended.size > root.retention.tasks) draft.edit(root, "trimmed").tasks += removeFirstPage(draft, ended);
}

export function spilled(draft: StateDraft, event: EventOf<"spilled">): void {
  const { seq, taskId, operator, memoryBytes, diskBytes } = event;
  const executor = editExecutor(draft, event.executorId);
  if (executor && draft.root.activeTasks.some((task) => task.taskId === taskId)) {
    draft.edit(executor, "spillFiles").push({ seq, taskId, operator, memoryBytes, diskBytes });
  }
  const run = editRunOfTask(draft, taskId);
  if (run) run.spill = addSpill(run.spill, event);
  recordSample(draft, { spill: event });
}
