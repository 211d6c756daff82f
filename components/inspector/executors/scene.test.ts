import { expect, it } from "vitest";
import { copyOf, rddBlock, Story } from "../../../engine/events/state/testing/story.ts";
import { shelfShrink } from "./geometry.ts";
import { advance, stillScene } from "./scene.ts";

const geometry = { width: 1000, extent: 1000, shelfShrink: 1, laneHeight: 40 };
const [first, second] = [rddBlock(1, 0), rddBlock(1, 1)];

/** The scene after `change`, from a still one with two blocks in memory. */
function after(change, prepare = () => {}) {
  const story = new Story();
  story.mark(1, 40);
  story.compute(first, copyOf(200));
  story.compute(second, copyOf(100));
  prepare(story);
  const before = stillScene(story.state.executors[0], geometry);
  change(story);
  return advance(before, story.state.executors[0], geometry);
}

const piece = (scene, key) => scene.pieces.find((one) => one.key.startsWith(key));

it("grows a stored block from its left edge, and execution from the right", () => {
  const scene = after((story) => {
    story.compute(rddBlock(1, 2), copyOf(100));
    story.memory(400, 250);
  });
  expect(scene.entrances.get("memory rdd_1_2")).toMatchObject({ motion: "grow", from: { x: 300, width: 0 } });
  expect(scene.entrances.get(piece(scene, "execution").key).from).toMatchObject({ x: 1000, width: 0 });
  expect(scene.entrances.has("memory rdd_1_0")).toBe(false);
});

it("slides an evicted block to the shelf, at its size on disk, and closes the gap", () => {
  const scene = after((story) => story.evict(first, copyOf(null, 50)));
  expect(scene.ghosts).toMatchObject([{ from: { y: 0, width: 198 }, to: { y: 44, width: 48 } }]);
  expect(piece(scene, "memory rdd_1_1").x).toBe(0);
});

it("crosses out a block that leaves no copy", () => {
  expect(after((story) => story.evict(second, null)).ghosts).toMatchObject([{ from: { x: 200 }, to: null }]);
});

it("raises a copy of a block that is loaded back, and leaves the file", () => {
  const scene = after(
    (story) => story.store(first, copyOf(200, 50), { cause: "loadedBack" }),
    (story) => story.evict(first, copyOf(null, 50)),
  );
  expect(scene.entrances.get("memory rdd_1_0")).toMatchObject({ motion: "rise", from: { y: 44 } });
  expect(piece(scene, "disk rdd_1_0")).toBeDefined();
});

it("jumps to the latest state in a burst", () => {
  const scene = after((story) => {
    for (let partition = 2; partition < 30; partition++) story.compute(rddBlock(1, partition), copyOf(20));
  });
  expect(scene.pieces).toHaveLength(30);
  expect(scene.entrances.size).toBe(0);
});

it("shrinks the shelves only when what is on one would not fit", () => {
  const shrinkFor = (diskBytes) => shelfShrink([{ diskBytes, spillFiles: [{ diskBytes: 100 }] }], 1000, 1000);
  expect([0, 700, 900, 3000].map(shrinkFor)).toEqual([1, 1, 2, 4]);
});
