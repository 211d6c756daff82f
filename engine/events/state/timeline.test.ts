import { expect, it } from "vitest";
import { sumOf } from "../sum.ts";
import { copyOf, rddBlock, Story } from "./testing/story.ts";

it("gives each run a span, whose clock stands still between jobs", () => {
  const story = new Story();
  for (const runId of ["a", "a", "b"]) {
    story.run(runId, 1, () => story.wait(100));
    story.wait(3_600_000);
  }
  const durations = [
    { runId: "a", duration: 200 },
    { runId: "b", duration: 100 },
  ];
  expect(story.state.timeline.spans).toMatchObject(durations);
  expect(story.state.runs).toMatchObject(durations);
});

it("coarsens a long run without losing its peak, its evictions or its last value", () => {
  const story = new Story();
  story.mark(1, 1);
  story.run("a", 5000, (taskId, index) => {
    story.wait(7);
    story.memory(0, index === 1234 ? 900 : 10);
    if (index % 100 !== 0) return;
    story.compute(rddBlock(1, 0), copyOf(50), { taskId });
    story.evict(rddBlock(1, 0), null, { taskId });
  });
  const { buckets } = story.state.timeline.spans[0];
  expect(buckets.length).toBeLessThanOrEqual(200);
  expect(buckets.filter(({ peak }) => peak.execution === 900)).toHaveLength(1);
  expect(sumOf(buckets, (bucket) => bucket.evictedNoCopy)).toBe(50);
  expect(buckets.at(-1).last).toMatchObject({ at: 35_000, execution: 10, storage: 0 });
});

it("starts a run from the memory that the last one left, and from no spill", () => {
  const story = new Story();
  story.mark(1, 1);
  story.run("a", 1, (taskId) => {
    story.compute(rddBlock(1, 0), copyOf(100), { taskId });
    story.spill(taskId, 30, 10);
  });
  story.emit({ type: "executorLost", executorId: "1", reason: "killed" });
  story.run("b", 1);
  const spill = { memoryBytes: 0, diskBytes: 0 };
  expect(story.state.timeline.spans[1].first).toMatchObject({ at: 0, capacity: 1000, cached: { 1: 100 }, spill });
});
