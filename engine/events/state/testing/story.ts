import { emptyMetrics } from "../../events.ts";
import { LEVELS } from "../../level.ts";
import { initialState, reduce } from "../index.ts";

export function rddBlock(rddId, partition) {
  return { kind: "rdd", rddId, partition };
}

export function copyOf(memoryBytes, diskBytes = null) {
  return { memoryBytes, diskBytes, mode: "onHeap", deserialized: true, rows: 10 };
}

/** Writes a stream of events, filling in what a test does not care about. */
export class Story {
  events = [];
  time = 1_000_000;
  #next = { job: 0, stage: 0, task: 0 };

  constructor({ executors = 2, region = 1000, offHeap = 0 } = {}) {
    this.emit({ type: "applicationStarted", name: "test", master: "embedded", conf: {} });
    const regions = {
      onHeap: { bytes: region, protectedBytes: region / 2 },
      offHeap: { bytes: offHeap, protectedBytes: offHeap / 2 },
    };
    for (let id = 0; id < executors; id++) {
      this.emit({ type: "executorAdded", executorId: `${id}`, cores: 1, heapBytes: region * 2, regions });
    }
  }

  get state() {
    return reduce(initialState, this.events);
  }

  emit(body) {
    this.events.push({ ...body, seq: this.events.length, time: this.time });
  }

  wait(milliseconds) {
    this.time += milliseconds;
  }

  mark(rddId, numPartitions, { level = LEVELS.MEMORY_AND_DISK, name = `data${rddId}` } = {}) {
    this.emit({ type: "datasetMarked", rddId, api: "rdd", name, level, numPartitions, runId: null });
  }

  /** Starts a job whose stages form a chain, given their numbers of tasks. */
  job(runId, sizes) {
    const stageIds = sizes.map(() => this.#next.stage++);
    const stages = stageIds.map((stageId, index) => ({
      stageId,
      name: index === sizes.length - 1 ? "count" : "map",
      numTasks: sizes[index],
      parentIds: index === 0 ? [] : [stageId - 1],
      rdds: [{ rddId: index + 1, operation: "map" }],
      shuffleId: index === sizes.length - 1 ? null : stageId,
    }));
    const jobId = this.#next.job++;
    this.emit({ type: "jobStarted", jobId, name: "count", description: null, runId, stages });
    return { jobId, stageIds };
  }

  endJob(jobId, outcome = "succeeded") {
    this.emit({ type: "jobEnded", jobId, outcome, reason: null });
  }

  submit(stageId, numTasks, attempt = 0) {
    this.emit({ type: "stageSubmitted", stageId, attempt, numTasks });
  }

  endStage(stageId, failure = null, attempt = 0) {
    this.emit({ type: "stageEnded", stageId, attempt, failure });
  }

  task(stageId, index, executorId = "0", more = {}) {
    const taskId = this.#next.task++;
    const place = { stageId, stageAttempt: 0, index, partition: index, attempt: 0, executorId };
    this.emit({ type: "taskStarted", taskId, ...place, locality: "PROCESS_LOCAL", ...more });
    return taskId;
  }

  endTask(taskId, metrics = {}, outcome = "succeeded") {
    const reason = outcome === "succeeded" ? null : "boom";
    this.emit({ type: "taskEnded", taskId, outcome, reason, metrics: { ...emptyMetrics(), ...metrics } });
  }

  /** A whole job of one stage, with `work(taskId, index)` inside each task. */
  run(runId, numTasks, work = () => {}) {
    const { jobId, stageIds } = this.job(runId, [numTasks]);
    this.submit(stageIds[0], numTasks);
    for (let index = 0; index < numTasks; index++) {
      const taskId = this.task(stageIds[0], index);
      work(taskId, index);
      this.endTask(taskId);
    }
    this.endStage(stageIds[0]);
    this.endJob(jobId);
  }

  compute(block, copy, { executorId = "0", taskId = null } = {}) {
    this.emit({ type: "blockComputed", executorId, block, taskId, rows: 10, duration: 5 });
    this.store(block, copy, { executorId, taskId });
  }

  store(block, copy, { executorId = "0", taskId = null, cause = "computed" } = {}) {
    this.emit({ type: "blockStored", executorId, block, taskId, cause, copy });
  }

  reject(block, { executorId = "0", taskId = null, during = "computed" } = {}) {
    const sizes = { unrolledBytes: 100, requestedBytes: 50, freeBytes: 20 };
    this.emit({ type: "blockRejected", executorId, block, taskId, cause: "nothingToEvict", during, ...sizes });
  }

  read(block, from, { executorId = "0", taskId = null } = {}) {
    this.emit({ type: "blockRead", executorId, block, taskId, from, readerId: executorId, bytes: 1 });
  }

  evict(block, copy, { executorId = "0", taskId = null, by = { kind: "execution", operator: "sort" } } = {}) {
    const cause = { by, taskId, requestedBytes: 300, freeBytes: 100 };
    this.emit({ type: "blockEvicted", executorId, block, taskId, cause, freedBytes: 1, copy });
  }

  remove(block, cause, executorId = "0") {
    this.emit({ type: "blockRemoved", executorId, block, taskId: null, cause, memoryBytes: 0, diskBytes: 0 });
  }

  memory(storage, execution, { executorId = "0", taskId = 0 } = {}) {
    this.emit({
      type: "memoryChanged",
      executorId,
      storage: { onHeap: storage, offHeap: 0 },
      execution: { onHeap: execution, offHeap: 0 },
      holders: execution > 0 ? [{ taskId, operator: "sort", mode: "onHeap", bytes: execution }] : [],
    });
  }

  spill(taskId, memoryBytes, diskBytes, executorId = "0") {
    this.emit({ type: "spilled", executorId, taskId, operator: "sort", memoryBytes, diskBytes });
  }
}
