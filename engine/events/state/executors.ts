import { emptyMetrics, type ExecutorId } from "../events.ts";
import type { Editable } from "./draft.ts";
import type { EventOf, StateDraft } from "./state.ts";
import type { ByMode, Executor } from "./storage-types.ts";
import { EMPTY_TABLE } from "./table.ts";
import { recordSample } from "./timeline.ts";
import { NO_TASKS } from "./work-types.ts";

const NO_BYTES: ByMode = { onHeap: 0, offHeap: 0 };

export function editExecutor(draft: StateDraft, executorId: ExecutorId): Editable<Executor> | undefined {
  const index = draft.root.executors.findLastIndex((executor) => executor.executorId === executorId);
  return index < 0 ? undefined : draft.edit(draft.edit(draft.root, "executors"), index);
}

export function executorAdded(draft: StateDraft, event: EventOf<"executorAdded">): void {
  draft.edit(draft.root, "executors").push({
    executorId: event.executorId,
    cores: event.cores,
    heapBytes: event.heapBytes,
    regions: event.regions,
    addedAt: event.time,
    lost: null,
    memory: EMPTY_TABLE,
    disk: EMPTY_TABLE,
    nextArrival: 0,
    rddBlocks: 0,
    lostBlocks: 0,
    stored: NO_BYTES,
    diskBytes: 0,
    unrolling: NO_BYTES,
    execution: NO_BYTES,
    holders: [],
    spillFiles: [],
    tasks: NO_TASKS,
    metrics: emptyMetrics(),
  });
  recordSample(draft);
}

export function executorLost(draft: StateDraft, event: EventOf<"executorLost">): void {
  const executor = editExecutor(draft, event.executorId);
  if (!executor) return;
  executor.lost = { at: event.time, reason: event.reason };
  executor.unrolling = NO_BYTES;
  executor.execution = NO_BYTES;
  executor.holders = [];
  executor.spillFiles = [];
  recordSample(draft, { incident: "executorsLost" });

  const { root } = draft;
  const lost = root.executors.filter((known) => known.lost);
  if (lost.length > root.retention.lostExecutors) root.executors = root.executors.filter((known) => known !== lost[0]);
}

export function memoryChanged(draft: StateDraft, event: EventOf<"memoryChanged">): void {
  const executor = editExecutor(draft, event.executorId);
  if (!executor || executor.lost) return;
  executor.unrolling = {
    onHeap: Math.max(0, event.storage.onHeap - executor.stored.onHeap),
    offHeap: Math.max(0, event.storage.offHeap - executor.stored.offHeap),
  };
  executor.execution = event.execution;
  executor.holders = event.holders;
  recordSample(draft);
}
