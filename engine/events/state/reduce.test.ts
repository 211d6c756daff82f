import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { sumOf } from "../sum.ts";
import { findBlock, initialState, reduce, rowAt, rowsOf, summarize } from "./index.ts";
import { randomStory } from "./testing/random-story.ts";
import { copyOf, rddBlock, Story } from "./testing/story.ts";

const SEEDED = { seed: 2, numRuns: 100 };
const retention = { jobs: 3, stages: 4, tasks: 5, runs: 2, lostExecutors: 1, unpersistedDatasets: 1 };
const cramped = { ...initialState, retention };

function deepFreeze(value) {
  if (typeof value === "object" && value !== null && !Object.isFrozen(value)) {
    Object.values(Object.freeze(value)).forEach(deepFreeze);
  }
  return value;
}

describe("any stream of events", () => {
  const cuts = fc.array(fc.record({ length: fc.nat(25), viaJson: fc.boolean() }), { maxLength: 30, size: "max" });

  it("gives one state however it is batched or sent as JSON, and changes no earlier state or event", () => {
    const property = fc.property(randomStory, cuts, fc.constantFrom(initialState, cramped), (story, batches, start) => {
      const rest = [...deepFreeze(story.events)];
      let state = deepFreeze(start);
      for (const { length, viaJson } of batches) {
        state = reduce(state, rest.splice(0, length));
        state = deepFreeze(viaJson ? JSON.parse(JSON.stringify(state)) : state);
      }
      expect(reduce(state, rest)).toStrictEqual(reduce(start, story.events));
    });
    fc.assert(property, SEEDED);
  });

  it("leaves blocks, datasets and executors agreeing with the copies that exist", () => {
    const property = fc.property(randomStory, ({ events, copies }) => {
      const state = reduce(cramped, events);
      const memoryOf = (held) => sumOf(held, ({ copy }) => copy.memoryBytes ?? 0);
      const diskOf = (held) => sumOf(held, ({ copy }) => copy.diskBytes ?? 0);
      for (const { executorId, block, copy } of copies) {
        expect(findBlock(state, block).copies).toContainEqual(expect.objectContaining({ executorId, ...copy }));
      }
      for (const executor of state.executors) {
        const held = copies.filter(({ executorId }) => executorId === executor.executorId);
        const drawn = [executor.memory, executor.disk].map((lane) => sumOf(rowsOf(lane), ({ bytes }) => bytes));
        expect(drawn).toEqual([memoryOf(held), diskOf(held)]);
        expect([executor.stored.onHeap, executor.diskBytes]).toEqual(drawn);
        expect(executor.rddBlocks).toBe(held.filter(({ block }) => block.kind === "rdd").length);
      }
      for (const dataset of rowsOf(state.datasets)) {
        const held = copies.filter(({ block }) => block.rddId === dataset.rddId);
        expect(dataset.bytes).toEqual({ memory: memoryOf(held), disk: diskOf(held) });
        expect(dataset.numCached).toBe(new Set(held.map(({ block }) => block.partition)).size);
        expect(state.timeline.now.cached[dataset.rddId] ?? 0).toBe(memoryOf(held));
      }
    });
    fc.assert(property, SEEDED);
  });
});

it("keeps the identity of whatever a batch leaves alone", () => {
  const story = new Story();
  story.mark(1, 2);
  story.mark(2, 1);
  story.run("a", 2, (taskId, index) => story.compute(rddBlock(1, index), copyOf(100), { taskId }));
  const before = story.state;
  const seen = story.events.length;
  story.run("b", 1, (taskId) => story.read(rddBlock(1, 0), "memory", { taskId }));
  const after = reduce(before, story.events.slice(seen));

  expect(findBlock(after, rddBlock(1, 0))).not.toBe(findBlock(before, rddBlock(1, 0)));
  expect(findBlock(after, rddBlock(1, 1))).toBe(findBlock(before, rddBlock(1, 1)));
  expect(rowAt(after.datasets, 2)).toBe(rowAt(before.datasets, 2));
  expect(rowAt(after.stages, 0)).toBe(rowAt(before.stages, 0));
  expect(after.executors[1]).toBe(before.executors[1]);
  expect(after.runs[0]).toBe(before.runs[0]);
  expect(after.timeline.spans[0]).toBe(before.timeline.spans[0]);
  expect(reduce(after, [])).toBe(after);
});

describe("history", () => {
  it("drops the oldest ended jobs with their stages, counts them, and keeps the run's totals", () => {
    const story = new Story();
    story.job("slow", [1]);
    for (let job = 0; job < 10; job++) story.run("loop", 1);
    const state = reduce(cramped, story.events);
    expect(rowsOf(state.jobs).map((job) => job.jobId)).toEqual([0, 9, 10]);
    expect(state.trimmed).toMatchObject({ jobs: 8, stages: 8 });
    expect(state.runs[1]).toMatchObject({ numJobs: 10, numStages: 10, stageIds: [9, 10] });
  });

  it("drops the oldest tasks, and keeps their stage's counts", () => {
    const story = new Story();
    story.run("a", 1000);
    const state = reduce({ ...initialState, retention: { ...retention, tasks: 300 } }, story.events);
    expect(state.endedTasks.size).toBeLessThanOrEqual(300);
    expect(state.endedTasks.size + state.trimmed.tasks).toBe(1000);
    expect(rowAt(state.endedTasks, 999)).toBeDefined();
    expect(rowAt(state.stages, 0).attempts[0]).toMatchObject({ done: 1000, progress: { size: 0 } });
  });

  it("stops growing in a loop that caches, unpersists and runs for ever", () => {
    const story = new Story();
    const sizeAfter = (from, to) => {
      for (let id = from; id < to; id++) {
        story.mark(id, 1);
        story.run(`run${id}`, 1, (taskId) => story.compute(rddBlock(id, 0), copyOf(10), { taskId }));
        story.emit({ type: "datasetUnpersisted", rddId: id });
        story.remove(rddBlock(id, 0), "unpersisted");
      }
      return JSON.stringify(reduce(cramped, story.events)).length;
    };
    const early = sizeAfter(0, 200);
    expect(sizeAfter(200, 1000)).toBeLessThan(early * 1.2);
  });
});

describe("an application", () => {
  it("takes its running work and its blocks with it when it ends", () => {
    const story = new Story();
    story.mark(1, 1);
    story.compute(rddBlock(1, 0), copyOf(100, 40));
    story.job("a", [2, 1]);
    story.submit(0, 2);
    story.task(0, 0);
    expect(summarize(story.state)).toBe("1 of 2 cores busy · 100 B cached in memory, 40 B on disk");

    story.emit({ type: "applicationEnded" });
    const { state } = story;
    expect(summarize(state)).toBe("No executors");
    expect(rowAt(state.jobs, 0).status).toBe("cancelled");
    expect(rowAt(state.stages, 0).attempts[0]).toMatchObject({ status: "failed", tasks: { running: 0, killed: 1 } });
    expect(rowAt(state.stages, 1).unsubmitted).toBe("abandoned");
    expect(rowAt(state.datasets, 1)).toMatchObject({ marked: false, numCached: 0 });
  });

  it("starts afresh but for earlier runs' totals, which never point at the new stages", () => {
    const [first, second] = [new Story(), new Story({ executors: 1 })];
    first.run("a", 1, (taskId) => first.spill(taskId, 30, 10));
    second.run("b", 3);
    const state = reduce(first.state, second.events);
    expect(summarize(state)).toBe("1 core · nothing cached");
    expect(state.runs).toMatchObject([
      { runId: "a", numStages: 1, stageIds: [], spill: { memoryBytes: 30, diskBytes: 10 } },
      { runId: "b", stageIds: [0] },
    ]);
  });
});
