import { describe, expect, it } from "vitest";
import { LEVELS } from "../level.ts";
import { copyOf, rddBlock, Story } from "../state/testing/story.ts";
import { executors, jobs, stages, storage } from "./index.ts";

describe("jobs and stages", () => {
  it("calls a stage that was never submitted pending until its job ends, and then skipped", () => {
    const story = new Story();
    story.job("a", [4, 1]);
    story.submit(1, 1);
    const taskId = story.task(1, 0);
    expect(stages(story.state).map((stage) => stage.status)).toEqual(["PENDING", "ACTIVE"]);
    expect(jobs(story.state)).toMatchObject([{ status: "RUNNING", numActiveTasks: 1, numSkippedStages: 0 }]);
    expect(jobs(story.state)[0]).not.toHaveProperty("completionTime");

    story.endTask(taskId);
    story.endStage(1);
    story.endJob(0);
    expect(stages(story.state)).toMatchObject([
      { status: "SKIPPED", numTasks: 4, memoryBytesSpilled: 0, tasks: [] },
      { status: "COMPLETE", numTasks: 1, numCompleteTasks: 1 },
    ]);
    expect(jobs(story.state)[0]).toMatchObject({ status: "SUCCEEDED", stageIds: [0, 1], numTasks: 5 });
    expect(jobs(story.state)[0]).toMatchObject({ numSkippedStages: 1, numSkippedTasks: 4, numCompletedStages: 1 });
  });

  it("sums the metrics of a stage's tasks, failed tries included, and lists each try", () => {
    const story = new Story();
    story.job("a", [2]);
    story.submit(0, 2);
    story.endTask(story.task(0, 0), { memoryBytesSpilled: 30, diskBytesSpilled: 10 }, "failed");
    story.endTask(story.task(0, 0, "1", { attempt: 1, locality: "ANY" }), { memoryBytesSpilled: 5 });
    story.endTask(story.task(0, 1), { shuffleLocalBytesRead: 3, shuffleRemoteBytesRead: 4 });
    const [stage] = stages(story.state);
    expect(stage).toMatchObject({ memoryBytesSpilled: 35, diskBytesSpilled: 10, shuffleReadBytes: 7 });
    expect(stage).toMatchObject({ numFailedTasks: 1, numCompleteTasks: 2, numCompletedIndices: 2 });
    expect(stage.tasks).toMatchObject([
      { index: 0, status: "FAILED", errorMessage: "boom", taskMetrics: { diskBytesSpilled: 10 } },
      { index: 0, status: "SUCCESS", attempt: 1, executorId: "1", taskLocality: "ANY" },
      { index: 1, taskMetrics: { shuffleReadMetrics: { localBytesRead: 3, remoteBytesRead: 4 } } },
    ]);
  });

  it("has a row for each attempt of a stage, with its own tasks", () => {
    const story = new Story();
    story.job("a", [3]);
    story.submit(0, 3);
    story.endTask(story.task(0, 0));
    story.endStage(0, "Fetch failed");
    story.submit(0, 2, 1);
    story.task(0, 0, "0", { stageAttempt: 1, partition: 1 });
    expect(stages(story.state)).toMatchObject([
      { attemptId: 0, status: "FAILED", failureReason: "Fetch failed", tasks: [{ partitionId: 0 }] },
      { attemptId: 1, status: "ACTIVE", numTasks: 2, tasks: [{ partitionId: 1, status: "RUNNING" }] },
    ]);
    expect(jobs(story.state)[0]).toMatchObject({ numFailedStages: 1, numActiveStages: 1 });
  });

  it("reports a cancelled job as failed, as Spark does", () => {
    const story = new Story();
    story.endJob(story.job("a", [1]).jobId, "cancelled");
    expect(jobs(story.state)[0].status).toBe("FAILED");
  });
});

describe("storage", () => {
  it("lists a marked dataset that has no blocks", () => {
    const story = new Story();
    story.mark(3, 4, { name: "trips", level: LEVELS.MEMORY_ONLY });
    const storageLevel = "Memory Deserialized 1x Replicated";
    const empty = { numCachedPartitions: 0, memoryUsed: 0, diskUsed: 0, partitions: [] };
    expect(storage(story.state)).toEqual([{ id: 3, name: "trips", numPartitions: 4, storageLevel, ...empty }]);
  });

  it("describes each partition as it is held, summed over its replicas", () => {
    const story = new Story();
    story.mark(1, 3, { level: LEVELS.MEMORY_AND_DISK_2 });
    story.compute(rddBlock(1, 0), copyOf(100), { executorId: "1" });
    story.store(rddBlock(1, 0), copyOf(100), { cause: "replica" });
    story.compute(rddBlock(1, 1), copyOf(100));
    story.evict(rddBlock(1, 1), copyOf(null, 40));
    story.compute(rddBlock(1, 2), copyOf(100));
    story.evict(rddBlock(1, 2), null);
    const [dataset] = storage(story.state);
    expect(dataset).toMatchObject({ numCachedPartitions: 2, memoryUsed: 200, diskUsed: 40 });
    expect(dataset.partitions.map(Object.values)).toEqual([
      ["rdd_1_0", "Memory Deserialized 2x Replicated", 200, 0, ["0", "1"]],
      ["rdd_1_1", "Disk Serialized 1x Replicated", 0, 40, ["0"]],
    ]);
  });
});

it("lists the executors that are alive, with stored blocks but not execution as used memory", () => {
  const story = new Story({ offHeap: 500 });
  story.mark(1, 2);
  story.compute(rddBlock(1, 0), copyOf(100));
  story.compute(rddBlock(1, 1), { ...copyOf(30), mode: "offHeap" });
  story.memory(100, 400);
  story.emit({ type: "executorLost", executorId: "1", reason: "killed" });
  const memoryMetrics = {
    usedOnHeapStorageMemory: 100,
    usedOffHeapStorageMemory: 30,
    totalOnHeapStorageMemory: 1000,
    totalOffHeapStorageMemory: 500,
  };
  expect(executors(story.state)).toMatchObject([
    { id: "0", rddBlocks: 2, memoryUsed: 130, maxMemory: 1500, memoryMetrics },
  ]);
});
