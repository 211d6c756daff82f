import type { ExecutorId, Locality, TaskMetrics } from "../events.ts";
import type { Task } from "../state/index.ts";
import { timeField } from "./time.ts";

export interface TaskMetricsData {
  executorRunTime: number;
  resultSize: number;
  memoryBytesSpilled: number;
  diskBytesSpilled: number;
  peakExecutionMemory: number;
  inputMetrics: { bytesRead: number; recordsRead: number };
  outputMetrics: { bytesWritten: number; recordsWritten: number };
  shuffleReadMetrics: { localBytesRead: number; remoteBytesRead: number; recordsRead: number };
  shuffleWriteMetrics: { bytesWritten: number; recordsWritten: number };
}

export interface TaskData {
  taskId: number;
  index: number;
  attempt: number;
  partitionId: number;
  launchTime?: string;
  duration?: number;
  executorId: ExecutorId;
  status: "RUNNING" | "SUCCESS" | "FAILED" | "KILLED";
  taskLocality: Locality;
  errorMessage?: string;
  /** Missing while the task runs. */
  taskMetrics?: TaskMetricsData;
}

const STATUS = { running: "RUNNING", succeeded: "SUCCESS", failed: "FAILED", killed: "KILLED" } as const;

function metricsData(metrics: TaskMetrics): TaskMetricsData {
  return {
    executorRunTime: metrics.executorRunTime,
    resultSize: metrics.resultSize,
    memoryBytesSpilled: metrics.memoryBytesSpilled,
    diskBytesSpilled: metrics.diskBytesSpilled,
    peakExecutionMemory: metrics.peakExecutionMemory,
    inputMetrics: { bytesRead: metrics.inputBytes, recordsRead: metrics.inputRecords },
    outputMetrics: { bytesWritten: metrics.outputBytes, recordsWritten: metrics.outputRecords },
    shuffleReadMetrics: {
      localBytesRead: metrics.shuffleLocalBytesRead,
      remoteBytesRead: metrics.shuffleRemoteBytesRead,
      recordsRead: metrics.shuffleReadRecords,
    },
    shuffleWriteMetrics: { bytesWritten: metrics.shuffleWriteBytes, recordsWritten: metrics.shuffleWriteRecords },
  };
}

export function taskData(task: Task): TaskData {
  return {
    taskId: task.taskId,
    index: task.index,
    attempt: task.attempt,
    partitionId: task.partition,
    ...timeField("launchTime", task.startedAt),
    ...(task.endedAt !== null && { duration: task.endedAt - task.startedAt }),
    executorId: task.executorId,
    status: STATUS[task.status],
    taskLocality: task.locality,
    ...(task.reason !== null && { errorMessage: task.reason }),
    ...(task.metrics && { taskMetrics: metricsData(task.metrics) }),
  };
}
