import { renderToStaticMarkup } from "react-dom/server";
import { expect, it } from "vitest";
import { copyOf, rddBlock, Story } from "../../engine/events/state/testing/story.ts";
import { CellActivity } from "./cell-activity.tsx";

const markup = (story, runId = "a") => renderToStaticMarkup(<CellActivity state={story.state} runId={runId} />);
const text = (story, runId) => markup(story, runId).replaceAll(/(<[^>]*>|\s)+/g, " ");
const values = (story, name) => [...markup(story).matchAll(new RegExp(`data-${name}="(\\w+)"`, "g"))].map((m) => m[1]);

it("draws nothing for a run without jobs", () => {
  expect(markup(new Story())).toBe("");
});

it("has a segment per task, and shows a stage as skipped as soon as its child runs", () => {
  const story = new Story();
  story.job("a", [8, 4]);
  story.submit(1, 4);
  story.endTask(story.task(1, 2));
  story.endTask(story.task(1, 1), {}, "failed");
  story.task(1, 0);
  expect(values(story, "status")).toEqual(["skipped", "active"]);
  expect(values(story, "task")).toEqual(["running", "failed", "succeeded", "waiting"]);
  expect(text(story)).toContain("1 failed 1/4");
});

it("names a stage by the way of its rows, from the cached dataset on", () => {
  const story = new Story();
  story.mark(1, 4);
  story.emit({ type: "datasetUpdated", rddId: 1, label: "trips" });
  story.job("a", [4, 1]);
  story.events.at(-1).stages[0].rdds.unshift({ rddId: 7, operation: "scan cache, aggregate" });
  expect(text(story)).toContain("Stage 0 · trips → aggregate → shuffle 0/4 1 · map → count 0/1");
});

it("shows a retry beside the attempt that failed", () => {
  const story = new Story();
  story.job("a", [4]);
  story.submit(0, 4);
  story.endStage(0, "Fetch failed");
  story.submit(0, 2, 1);
  expect(values(story, "status")).toEqual(["failed", "active"]);
  expect(text(story)).toMatch(/retry 1 .* 0\/2/);
});

it("stays small for thousands of tasks and dozens of stages, and keeps the running stage in view", () => {
  const story = new Story();
  story.job("a", [5000]);
  story.submit(0, 5000);
  story.endTask(story.task(0, 0));
  for (let job = 0; job < 40; job++) story.run("a", 1);
  expect(values(story, "stage")).toEqual(["0", "36", "37", "38", "39", "40"]);
  expect(values(story, "task")).toHaveLength(7);
  expect(text(story)).toContain("41 jobs · 41 stages");
  expect(text(story)).toContain("1/5,000");
});

it("counts reads, recomputation and both of Spark's spill figures", () => {
  const story = new Story();
  story.mark(1, 1);
  story.compute(rddBlock(1, 0), copyOf(100));
  story.run("a", 1, (taskId) => {
    story.evict(rddBlock(1, 0), null, { taskId });
    story.compute(rddBlock(1, 0), copyOf(100), { taskId });
    story.read(rddBlock(1, 0), "memory", { taskId });
    story.spill(taskId, 3 << 20, 300 << 10);
  });
  expect(text(story)).toContain("Read 1 from memory 0 from disk recomputed 1 evicted 1");
  expect(text(story)).toContain("Spill (Memory) 3 MiB Spill (Disk) 300 KiB");
});
