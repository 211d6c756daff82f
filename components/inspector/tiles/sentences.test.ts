import { expect, it } from "vitest";
import { findBlock } from "../../../engine/events/state/index.ts";
import { copyOf, rddBlock, Story } from "../../../engine/events/state/testing/story.ts";
import { blockState } from "./block-state.ts";
import { causeSentence } from "./sentences.ts";

const block = rddBlock(1, 0);
const stored = (story) => story.compute(block, copyOf(100));
const evicted = (story) => story.evict(block, copyOf(null, 40), { taskId: 9 });
const displaced = (story) => story.evict(block, null, { by: { kind: "storage", block: rddBlock(2, 3) } });

it.each([
  ["absent", [], "Not computed yet."],
  ["memory", [stored], "Computed in 5 ms and kept in memory."],
  ["disk", [stored, evicted], "Evicted to disk because sort in task 9 needed 300 B more, and only 100 B was free."],
  ["evicted", [stored, displaced], "because riders block 3 needed 300 B more"],
  ["memory", [stored, displaced, stored], "Recomputed in 5 ms"],
  ["both", [stored, evicted, (story) => story.store(block, copyOf(100, 40), { cause: "loadedBack" })], "loaded back"],
  ["disk", [stored, evicted, (story) => story.reject(block, { during: "loadedBack" })], "did not fit back in memory"],
  ["rejected", [(story) => story.reject(block)], "It was not kept."],
  ["disk", [(story) => story.reject(block), (story) => story.compute(block, copyOf(null, 40))], "went to disk instead"],
  ["lost", [stored, (story) => story.remove(block, "executorLost")], "lost with executor 0"],
])("explains a block that is %s (%#)", (expected, steps, sentence) => {
  const story = new Story();
  story.mark(1, 1);
  story.mark(2, 4);
  story.emit({ type: "datasetUpdated", rddId: 2, label: "riders" });
  for (const step of steps) step(story);
  const { state } = story;
  expect(blockState(findBlock(state, block))).toBe(expected);
  expect(causeSentence(state, findBlock(state, block))).toContain(sentence);
});
