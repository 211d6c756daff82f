import type { Task } from "../executor/kernel.ts";
import { sizeOfAll } from "./size.ts";
import type { Batches } from "./steps.ts";

const BATCH_BYTES = 512 * 1024;
const BATCH_VALUES = 8192;

/**
 * Collects values into batches. The first holds one value, so that `take(1)` computes little, and
 * each next one up to twice as many, until batches are as large as is useful.
 */
export class Batcher {
  values: unknown[] = [];
  private limit = 1;

  /** Gives whether the batch is full. */
  add(value: unknown): boolean {
    return this.values.push(value) >= this.limit;
  }

  get room(): number {
    return this.limit - this.values.length;
  }

  take(): unknown[] {
    const batch = this.values;
    this.values = [];
    const fitting = Math.round((BATCH_BYTES * batch.length) / Math.max(1, sizeOfAll(batch)));
    this.limit = Math.max(1, Math.min(2 * this.limit, fitting, BATCH_VALUES));
    return batch;
  }
}

export function* batchesOf(values: Iterable<unknown>): Iterable<unknown[]> {
  const batcher = new Batcher();
  for (const value of values) if (batcher.add(value)) yield batcher.take();
  if (batcher.values.length > 0) yield batcher.take();
}

/** Batches of `make(0)` up to `make(count − 1)`. */
export async function* generate(count: number, make: (index: number) => unknown, task: Task): Batches {
  const batcher = new Batcher();
  for (let index = 0; index < count;) {
    index = fill(batcher.values, index, Math.min(count, index + batcher.room), make);
    yield batcher.take();
    await task.pause();
  }
}

function fill(values: unknown[], start: number, end: number, make: (index: number) => unknown): number {
  for (let index = start; index < end; index++) values.push(make(index));
  return end;
}

export async function* paced(batches: Iterable<unknown[]> | Batches, task: Task): Batches {
  for await (const batch of batches) {
    yield batch;
    await task.pause();
  }
}

export async function* mapBatches(batches: Batches, change: (batch: unknown[]) => unknown[]): Batches {
  for await (const batch of batches) {
    const changed = change(batch);
    if (changed.length > 0) yield changed;
  }
}

export async function toArray(batches: Batches): Promise<unknown[]> {
  const all: unknown[] = [];
  for await (const batch of batches) for (const value of batch) all.push(value);
  return all;
}
