import fc from "fast-check";
import { blockName } from "../../events.ts";
import { copyOf, rddBlock, Story } from "./story.ts";

const small = (count) => fc.nat(count - 1);

/** Acts on a story, and on a plain record of the copies that executors hold. */
const STEPS = {
  wait: ({ story }, { size }) => story.wait(size),
  mark: ({ story }, { block }) => story.mark(block.rddId ?? 0, 300),
  unpersist: ({ story }, { block }) => story.emit({ type: "datasetUnpersisted", rddId: block.rddId ?? 0 }),
  store({ story, copies, tasks }, { block, executorId, size, choice }) {
    const copy = [copyOf(size), copyOf(null, size), copyOf(size, size + 1)][choice];
    story.compute(block, copy, { executorId, taskId: tasks.at(-1) ?? null });
    copies.set(`${executorId} ${blockName(block)}`, { executorId, block, copy });
  },
  touch({ story, copies, tasks }, { size, choice }) {
    const [key, held] = [...copies][size % copies.size] ?? [];
    if (!held) return;
    const { block, executorId, copy } = held;
    const where = { executorId, taskId: tasks[0] ?? null };
    if (choice === 0) return story.read(block, copy.memoryBytes === null ? "disk" : "memory", where);
    held.copy = choice === 1 && size % 2 === 0 ? copyOf(null, size) : null;
    if (choice === 1) story.evict(block, held.copy, where);
    else story.remove(block, size % 2 === 0 ? "unpersisted" : "fileLost", executorId);
    if (held.copy === null) copies.delete(key);
  },
  memory: ({ story }, { executorId, size, choice }) => story.memory(size * choice, size, { executorId }),
  job({ story, jobs }, { choice, size }) {
    const job = story.job([null, "a", `run${size}`][choice], [2, 100].slice(size % 2));
    story.submit(job.stageIds.at(-1), 100);
    jobs.push(job);
  },
  task({ story, jobs, tasks }, { executorId, size }) {
    if (jobs.length > 0) tasks.push(story.task(jobs.at(-1).stageIds.at(-1), size % 100, executorId));
  },
  spill({ story, tasks }, { executorId, size }) {
    if (tasks.length > 0) story.spill(tasks[0], size * 2, size, executorId);
  },
  endTask({ story, tasks }, { size, choice }) {
    if (tasks.length > 0) story.endTask(tasks.shift(), { inputBytes: size }, choice === 0 ? "failed" : "succeeded");
  },
  endJob({ story, jobs }) {
    if (jobs.length === 0) return;
    const { jobId, stageIds } = jobs.shift();
    story.endStage(stageIds.at(-1));
    story.endJob(jobId);
  },
};

const step = fc.record({
  name: fc.constantFrom(...Object.keys(STEPS), "store", "touch"),
  block: fc.oneof(
    { weight: 5, arbitrary: fc.tuple(small(3), fc.constantFrom(0, 1, 2, 200)).map((id) => rddBlock(...id)) },
    { weight: 1, arbitrary: small(2).map((broadcastId) => ({ kind: "broadcast", broadcastId })) },
  ),
  executorId: fc.constantFrom("0", "1"),
  size: fc.integer({ min: 1, max: 500 }),
  choice: small(3),
});

/** A random stream of events, with the copies that exist at its end. */
export const randomStory = fc.array(step, { maxLength: 150, size: "max" }).map((steps) => {
  const world = { story: new Story(), copies: new Map(), jobs: [], tasks: [] };
  for (const one of steps) STEPS[one.name](world, one);
  return { events: world.story.events, copies: [...world.copies.values()] };
});
