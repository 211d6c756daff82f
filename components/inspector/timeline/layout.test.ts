import { expect, it } from "vitest";
import { copyOf, rddBlock, Story } from "../../../engine/events/state/testing/story.ts";
import { sumOf } from "../../../engine/events/sum.ts";
import { placeMarks } from "./incident-marks.tsx";
import { memoryExtent, placeSpans, sampleAt } from "./layout.ts";

function spansOf(durations, work = () => {}) {
  const story = new Story();
  durations.forEach((duration, index) => {
    story.run(`run${index}`, 1, () => {
      work(story);
      story.wait(duration);
    });
  });
  return story.state.timeline.spans;
}

it("leaves a run of a millisecond readable beside one of an hour", () => {
  const [long, short] = placeSpans(spansOf([3_600_000, 1]), 500);
  expect(short.width).toBeGreaterThanOrEqual(56);
  expect(long.width).toBeGreaterThan(short.width);
  expect(short.x + short.width).toBe(500);
});

it("shows the latest runs that fit", () => {
  const placed = placeSpans(spansOf(Array(20).fill(10)), 300);
  expect(placed.map(({ span }) => span.runId)).toEqual(["run16", "run17", "run18", "run19"]);
});

it("reaches up to all of memory, unless that would press the data flat", () => {
  expect(memoryExtent(spansOf([10], (story) => story.memory(0, 900)))).toBe(2000);
  expect(memoryExtent(spansOf([10], (story) => story.memory(0, 37)))).toBe(40);
});

it("reads off the value that held at a position", () => {
  const spans = spansOf([50], (story) => {
    story.wait(50);
    story.memory(0, 700);
  });
  const [placed] = placeSpans(spans, 400);
  expect([100, 300].map((offset) => sampleAt(placed, offset).execution)).toEqual([0, 700]);
});

it("accounts for every eviction with marks that stay apart and inside the run", () => {
  const [span] = spansOf([0], (story) => {
    for (let partition = 0; partition < 300; partition++) {
      story.wait(partition % 7);
      story.evict(rddBlock(1, partition), partition % 3 === 0 ? null : copyOf(null, 1));
    }
  });
  const marks = placeMarks(span, 200);
  expect(sumOf(marks, (mark) => mark.count)).toBe(300);
  const edges = [0, ...marks.flatMap(({ left, width }) => [left, left + width]), 200];
  expect(edges).toEqual(edges.toSorted((a, b) => a - b));
});
