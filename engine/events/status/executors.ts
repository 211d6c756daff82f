import type { ExecutorId } from "../events.ts";
import type { EngineState, Executor } from "../state/index.ts";
import { timeField } from "./time.ts";

export interface ExecutorSummary {
  id: ExecutorId;
  isActive: boolean;
  addTime?: string;
  rddBlocks: number;
  /** Of stored blocks, broadcasts included. */
  memoryUsed: number;
  diskUsed: number;
  /** The unified region, on and off the heap. */
  maxMemory: number;
  memoryMetrics: {
    usedOnHeapStorageMemory: number;
    usedOffHeapStorageMemory: number;
    totalOnHeapStorageMemory: number;
    totalOffHeapStorageMemory: number;
  };
  totalCores: number;
  maxTasks: number;
  activeTasks: number;
  failedTasks: number;
  completedTasks: number;
  totalTasks: number;
  totalInputBytes: number;
  totalShuffleRead: number;
  totalShuffleWrite: number;
}

function executorSummary(executor: Executor): ExecutorSummary {
  const { stored, regions, tasks, metrics } = executor;
  return {
    id: executor.executorId,
    isActive: executor.lost === null,
    ...timeField("addTime", executor.addedAt),
    rddBlocks: executor.rddBlocks,
    memoryUsed: stored.onHeap + stored.offHeap,
    diskUsed: executor.diskBytes,
    maxMemory: regions.onHeap.bytes + regions.offHeap.bytes,
    memoryMetrics: {
      usedOnHeapStorageMemory: stored.onHeap,
      usedOffHeapStorageMemory: stored.offHeap,
      totalOnHeapStorageMemory: regions.onHeap.bytes,
      totalOffHeapStorageMemory: regions.offHeap.bytes,
    },
    totalCores: executor.cores,
    maxTasks: executor.cores,
    activeTasks: tasks.running,
    failedTasks: tasks.failed,
    completedTasks: tasks.succeeded,
    totalTasks: tasks.running + tasks.succeeded + tasks.failed + tasks.killed,
    totalInputBytes: metrics.inputBytes,
    totalShuffleRead: metrics.shuffleLocalBytesRead + metrics.shuffleRemoteBytesRead,
    totalShuffleWrite: metrics.shuffleWriteBytes,
  };
}

/** Spark's `/executors`: the ones that are alive. */
export function executors(state: EngineState): ExecutorSummary[] {
  return state.executors.filter((executor) => !executor.lost).map(executorSummary);
}
