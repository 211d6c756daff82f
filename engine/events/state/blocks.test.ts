import { expect, it } from "vitest";
import { findBlock, isListed, rowAt, rowsOf } from "./index.ts";
import { copyOf, rddBlock, Story } from "./testing/story.ts";

const [first, second, third] = [0, 1, 2].map((partition) => rddBlock(1, partition));

function cached() {
  const story = new Story();
  story.mark(1, 3);
  story.run("fill", 3, (taskId, index) => story.compute(rddBlock(1, index), copyOf(100), { taskId }));
  return story;
}

it("charges reads, evictions and recomputation to the run whose task caused them", () => {
  const story = cached();
  story.run("use", 1, (taskId) => {
    story.evict(first, null, { taskId });
    story.evict(second, copyOf(null, 40), { taskId });
    story.compute(first, copyOf(100), { taskId });
    story.read(second, "disk", { taskId });
    story.read(third, "memory", { taskId });
  });
  const [fill, use] = story.state.runs;
  expect(fill.blocks).toMatchObject({ computed: 3, recomputed: 0, evictedToDisk: 0 });
  expect(use.blocks).toMatchObject({ computed: 0, recomputed: 1, memoryReads: 1, diskReads: 1 });
  expect(use.blocks).toMatchObject({ evictedToDisk: 1, evictedNoCopy: 1 });
});

it("does not count a broadcast as a cache hit", () => {
  const story = new Story();
  const block = { kind: "broadcast", broadcastId: 0 };
  story.run("a", 1, (taskId) => {
    story.store(block, copyOf(70), { taskId, cause: "broadcast" });
    story.read(block, "memory", { taskId });
  });
  expect(story.state.runs[0].blocks.memoryReads).toBe(0);
  expect(story.state.executors[0]).toMatchObject({ stored: { onHeap: 70 }, rddBlocks: 0 });
});

it("keeps blocks in arrival order: a read moves nothing, and one that is loaded back comes last", () => {
  const story = cached();
  story.read(second, "memory");
  story.evict(first, copyOf(null, 40));
  story.store(first, copyOf(100, 40), { cause: "loadedBack" });
  const { memory, disk } = story.state.executors[0];
  expect(rowsOf(memory)).toMatchObject([{ block: second, reads: 1 }, { block: third }, { block: first, both: true }]);
  expect(rowsOf(disk)).toMatchObject([{ block: first, bytes: 40, both: true }]);
});

it("remembers the refusal as the reason that a block is on disk", () => {
  const story = new Story();
  story.mark(1, 1);
  story.reject(first, { taskId: 7 });
  story.compute(first, copyOf(null, 40), { taskId: 7 });
  expect(findBlock(story.state, first).cause.type).toBe("blockRejected");
  story.store(first, copyOf(100, 40), { taskId: 8, cause: "loadedBack" });
  expect(findBlock(story.state, first).cause.cause).toBe("loadedBack");
});

it("counts memory as unrolling until its block is stored", () => {
  const story = cached();
  story.memory(450, 0);
  expect(story.state.executors[0].unrolling.onHeap).toBe(150);
  story.compute(rddBlock(1, 3), copyOf(150));
  expect(story.state.executors[0].unrolling.onHeap).toBe(0);
  expect(story.state.timeline.now.storage).toBe(450);
});

it("lists an unpersisted dataset until its last block goes, and starts it afresh when it is marked again", () => {
  const story = cached();
  story.emit({ type: "datasetUnpersisted", rddId: 1 });
  expect(isListed(rowAt(story.state.datasets, 1))).toBe(true);
  for (const block of [first, second, third]) story.remove(block, "unpersisted");
  expect(isListed(rowAt(story.state.datasets, 1))).toBe(false);
  story.mark(1, 3);
  story.compute(first, copyOf(100));
  expect(rowAt(story.state.datasets, 1).counts).toMatchObject({ computed: 1, recomputed: 0 });
});

it("gives marked datasets different swatches, and reuses one that is free", () => {
  const story = new Story();
  for (const rddId of [1, 2, 3]) story.mark(rddId, 1);
  story.emit({ type: "datasetUnpersisted", rddId: 2 });
  for (const rddId of [4, 5]) story.mark(rddId, 1);
  const listed = rowsOf(story.state.datasets).filter(isListed);
  expect(listed.map((dataset) => dataset.swatch)).toEqual([0, 2, 1, 3]);
});

it("keeps a spill file on its executor's disk until its task ends", () => {
  const story = new Story();
  story.run("a", 1, (taskId) => {
    story.spill(taskId, 300, 100);
    expect(story.state.executors[0].spillFiles).toMatchObject([{ taskId, diskBytes: 100 }]);
  });
  expect(story.state.executors[0].spillFiles).toEqual([]);
});
