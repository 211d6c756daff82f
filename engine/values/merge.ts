import type { Task } from "../executor/kernel.ts";
import { Batcher } from "./batches.ts";
import { type Extent, FrameWriter, readExtents, toFrame } from "./frames.ts";
import type { Batches } from "./steps.ts";

export type Compare = (a: unknown, b: unknown) => number;

/** Each open run holds a batch in memory, so more than this many are merged in passes. */
const MOST_RUNS = 48;

/** Writes batches to a new temporary file. */
export async function writeRun(batches: Batches, task: Task): Promise<Extent> {
  const writer = new FrameWriter(task.tempFile(".spill"));
  for await (const batch of batches) {
    writer.add(toFrame(batch));
    await task.pause();
  }
  writer.flush();
  return writer.since(0);
}

/** Merges sorted runs, and after them `last`. Of equal values, those of an earlier run come first. */
export async function* mergeRuns(runs: readonly Extent[], last: Batches | null, compare: Compare, task: Task): Batches {
  const open = (extents: readonly Extent[]): Batches[] => extents.map((run) => readExtents([run]));
  let remaining = runs;
  while (remaining.length > MOST_RUNS) {
    const merged: Extent[] = [];
    for (let start = 0; start < remaining.length; start += MOST_RUNS) {
      merged.push(await writeRun(mergeAll(open(remaining.slice(start, start + MOST_RUNS)), compare), task));
    }
    remaining = merged;
  }
  for await (const batch of mergeAll([...open(remaining), ...(last ? [last] : [])], compare)) {
    yield batch;
    await task.pause();
  }
}

async function* mergeAll(inputs: readonly Batches[], compare: Compare): Batches {
  if (inputs.length <= 1) return yield* inputs[0] ?? [];
  const half = inputs.length >> 1;
  const left = new Cursor(mergeAll(inputs.slice(0, half), compare));
  const right = new Cursor(mergeAll(inputs.slice(half), compare));
  const batcher = new Batcher();
  while ((await left.hasMore()) && (await right.hasMore())) {
    if (mergeSome(left, right, batcher, compare)) yield batcher.take();
  }
  if (batcher.values.length > 0) yield batcher.take();
  for (const side of [left, right]) while (await side.hasMore()) yield side.takeUpTo(Infinity);
}

/** Stops when a side's batch is used up, or the output is full, which it then says. */
function mergeSome(left: Cursor, right: Cursor, batcher: Batcher, compare: Compare): boolean {
  while (left.index < left.batch.length && right.index < right.batch.length) {
    const side = compare(left.batch[left.index], right.batch[right.index]) <= 0 ? left : right;
    if (batcher.add(side.batch[side.index++])) return true;
  }
  return false;
}

/** A place in a stream of batches. */
export class Cursor {
  batch: unknown[] = [];
  index = 0;
  private readonly rest: AsyncIterator<unknown[]>;

  constructor(batches: Batches) {
    this.rest = batches[Symbol.asyncIterator]();
  }

  async hasMore(): Promise<boolean> {
    while (this.index === this.batch.length) {
      const next = await this.rest.next();
      if (next.done) return false;
      this.batch = next.value;
      this.index = 0;
    }
    return true;
  }

  takeUpTo(count: number): unknown[] {
    const taken = this.batch.slice(this.index, this.index + count);
    this.index += taken.length;
    return taken;
  }
}
