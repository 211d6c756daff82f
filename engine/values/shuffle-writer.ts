import { inspect } from "node:util";
import type { KernelOptions, Task } from "../executor/kernel.ts";
import type { ShuffleIndex } from "../scheduler/lineage.ts";
import { mapBatches } from "./batches.ts";
import { combinerOf } from "./combiner.ts";
import { CombiningMap } from "./combining-map.ts";
import { type Extent, FrameWriter, readFrames, toFrame } from "./frames.ts";
import { canonical } from "./keys.ts";
import { router } from "./partitioning.ts";
import { sizeOfAll } from "./size.ts";
import { sortPairs } from "./sorter.ts";
import { SpillBudget } from "./spill-budget.ts";
import type { Batches, Pair, ShuffleStep } from "./steps.ts";

/** Values wait as objects until there is about this much for each partition, which makes frames worth compressing. */
const FRAME_BYTES = 256 * 1024;

/** One reduce partition's output so far: in earlier files, in frames, and as objects. */
interface Bucket {
  readonly extents: Extent[];
  frames: Buffer[];
  values: unknown[];
}

/** Writes a map task's one file, with each reduce partition's frames together. */
export async function writeShuffle(
  step: ShuffleStep,
  input: Batches,
  file: string,
  task: Task,
  { heapBytes, batchBytes }: KernelOptions,
): Promise<ShuffleIndex> {
  let elements = input;
  if (step.combining !== null) {
    const map = new CombiningMap(await combinerOf(step.combining, task), { operator: "Aggregate", task, heapBytes });
    await map.addAll(input);
    elements = map.results();
  }
  if (step.partitioning.kind === "roundRobin" && step.partitioning.sortFirst) elements = inFixedOrder(elements, task);

  const { count } = step.partitioning;
  const route = await router(step.partitioning, task.partition, (packed) => task.unpack(packed));
  const output = new Buckets(count, task);
  const budget = step.sorts ? new SpillBudget("Shuffle sort", task, spill) : null;
  async function spill(): Promise<void> {
    const memoryBytes = output.frameBytes + output.valueBytes;
    if (memoryBytes > 0) budget?.spilled(memoryBytes, output.writeAside());
  }

  for await (const batch of elements) {
    output.add(batch, route);
    if (output.valueBytes > Math.min(batchBytes, count * FRAME_BYTES)) output.makeFrames();
    if (budget === null) {
      // Spark's unsorted writer fills a file for each partition and joins them, which is no spill.
      if (output.frameBytes > batchBytes) output.writeAside();
    } else if (!(await budget.covers(output.frameBytes + output.valueBytes))) {
      await spill();
    }
    await task.pause();
  }
  const index = await output.finish(file);
  budget?.keep(0);
  return index;
}

/** Dealing goes by position, so a task that ran again in another order would lose some elements and repeat others. */
function inFixedOrder(input: Batches, task: Task): Batches {
  const keyed = mapBatches(input, (batch) => batch.map((element) => [orderKey(element), element]));
  return mapBatches(sortPairs(keyed, true, null, task), (batch) => batch.map((pair) => (pair as Pair)[1]));
}

function orderKey(element: unknown): string {
  try {
    return canonical(element);
  } catch {
    // Any value may be repartitioned, even one that could not be a key.
    return inspect(element, { depth: 8, sorted: true });
  }
}

class Buckets {
  valueBytes = 0;
  frameBytes = 0;
  private readonly buckets: Bucket[];
  private readonly rows: Float64Array;

  constructor(
    count: number,
    private readonly task: Task,
  ) {
    this.buckets = Array.from({ length: count }, () => ({ extents: [], frames: [], values: [] }));
    this.rows = new Float64Array(count);
  }

  add(batch: readonly unknown[], route: (element: unknown) => number): void {
    for (const element of batch) (this.buckets[route(element)] as Bucket).values.push(element);
    this.valueBytes += sizeOfAll(batch);
  }

  makeFrames(): void {
    for (const [partition, bucket] of this.buckets.entries()) {
      if (bucket.values.length === 0) continue;
      const frame = toFrame(bucket.values);
      (this.rows[partition] as number) += bucket.values.length;
      this.frameBytes += frame.length;
      bucket.frames.push(frame);
      bucket.values = [];
    }
    this.valueBytes = 0;
  }

  /** Moves everything to a temporary file, and gives that file's size. */
  writeAside(): number {
    this.makeFrames();
    const writer = new FrameWriter(this.task.tempFile(".shuffle"));
    for (const bucket of this.buckets) {
      const start = writer.size;
      for (const frame of bucket.frames.splice(0)) writer.add(frame);
      if (writer.size > start) bucket.extents.push(writer.since(start));
    }
    writer.flush();
    this.frameBytes = 0;
    return writer.size;
  }

  async finish(file: string): Promise<ShuffleIndex> {
    this.makeFrames();
    const writer = new FrameWriter(file);
    const bytes = new Float64Array(this.buckets.length);
    for (const [partition, { extents, frames }] of this.buckets.entries()) {
      const start = writer.size;
      for (const extent of extents) for (const frame of readFrames(extent)) writer.add(frame);
      for (const frame of frames) writer.add(frame);
      bytes[partition] = writer.size - start;
      if (extents.length > 0) await this.task.pause();
    }
    writer.flush();
    return { rows: this.rows, bytes };
  }
}
