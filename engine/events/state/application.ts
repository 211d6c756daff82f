import { emptyMetrics } from "../events.ts";
import { openDataset } from "./datasets.ts";
import { jobEnded, stageEnded } from "./jobs.ts";
import { type EventOf, initialState, type StateDraft } from "./state.ts";
import { EMPTY_TABLE, rowsOf } from "./table.ts";
import { taskEnded } from "./tasks.ts";
import { EMPTY_TIMELINE } from "./timeline-types.ts";

/** Ids start again, so only the cells' totals carry over. */
export function applicationStarted(draft: StateDraft, event: EventOf<"applicationStarted">): void {
  const { runs, retention, trimmed } = draft.root;
  Object.assign(draft.root, initialState, {
    time: event.time,
    application: { name: event.name, master: event.master, conf: event.conf, startedAt: event.time, endedAt: null },
    runs: runs.map((run) => (run.stageIds.length === 0 ? run : { ...run, stageIds: [] })),
    retention,
    trimmed: { ...initialState.trimmed, runs: trimmed.runs },
  });
}

/** Ends whatever was still under way, since a driver that dies cannot say so itself. */
function abandonWork(draft: StateDraft, { seq, time }: EventOf<"applicationEnded">): void {
  const reason = "The application ended";
  for (const { taskId } of draft.root.activeTasks.slice()) {
    taskEnded(draft, { type: "taskEnded", seq, time, taskId, outcome: "killed", reason, metrics: emptyMetrics() });
  }
  for (const { stageId, attempts } of rowsOf(draft.root.stages)) {
    for (const { attempt, status } of attempts) {
      if (status === "active") stageEnded(draft, { type: "stageEnded", seq, time, stageId, attempt, failure: reason });
    }
  }
  for (const jobId of draft.root.activeJobIds.slice()) {
    jobEnded(draft, { type: "jobEnded", seq, time, jobId, outcome: "cancelled", reason });
  }
}

/** The executors go, and all that they held. The history of the jobs stays. */
export function applicationEnded(draft: StateDraft, event: EventOf<"applicationEnded">): void {
  const { root } = draft;
  if (!root.application) return;
  root.application = { ...root.application, endedAt: event.time };
  abandonWork(draft, event);
  root.executors = [];
  root.broadcasts = EMPTY_TABLE;
  for (const { rddId } of rowsOf(root.datasets)) {
    const emptied = { marked: false, blocks: EMPTY_TABLE, numCached: 0, bytes: { memory: 0, disk: 0 } };
    Object.assign(openDataset(draft, rddId), emptied);
  }
  root.timeline = { ...root.timeline, now: EMPTY_TIMELINE.now };
}
