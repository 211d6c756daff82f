import type { EngineEvent } from "../events.ts";
import { applicationEnded, applicationStarted } from "./application.ts";
import { blockComputed, blockEvicted, blockRead, blockRejected, blockRemoved, blockStored } from "./blocks.ts";
import { datasetMarked, datasetUnpersisted, datasetUpdated } from "./datasets.ts";
import { Draft } from "./draft.ts";
import { executorAdded, executorLost, memoryChanged } from "./executors.ts";
import { jobEnded, jobStarted, stageEnded, stageSubmitted } from "./jobs.ts";
import { advanceRuns } from "./runs.ts";
import type { EngineState, EventOf, StateDraft } from "./state.ts";
import { spilled, taskEnded, taskStarted } from "./tasks.ts";
import { advanceTimeline } from "./timeline.ts";

type Reducer<Event> = (draft: StateDraft, event: Event) => void;

const REDUCERS: { readonly [Type in EngineEvent["type"]]: Reducer<EventOf<Type>> } = {
  applicationStarted,
  applicationEnded,
  executorAdded,
  executorLost,
  datasetMarked,
  datasetUpdated,
  datasetUnpersisted,
  jobStarted,
  jobEnded,
  stageSubmitted,
  stageEnded,
  taskStarted,
  taskEnded,
  blockComputed,
  blockStored,
  blockRejected,
  blockRead,
  blockEvicted,
  blockRemoved,
  memoryChanged,
  spilled,
  planAdapted: () => {},
};

function advanceClock(draft: StateDraft, time: number): void {
  const elapsed = time - draft.root.time;
  if (elapsed <= 0) return;
  draft.root.time = time;
  if (draft.root.activeJobIds.length === 0) return;
  advanceRuns(draft, elapsed);
  advanceTimeline(draft, elapsed);
}

/** The state after some more events. How a stream is cut into batches makes no difference to the result. */
export function reduce(state: EngineState, events: readonly EngineEvent[]): EngineState {
  if (events.length === 0) return state;
  const draft = new Draft(state);
  for (const event of events) {
    advanceClock(draft, event.time);
    (REDUCERS[event.type] as Reducer<EngineEvent>)(draft, event);
  }
  return draft.root;
}
