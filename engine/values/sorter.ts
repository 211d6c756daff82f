import type { Task } from "../executor/kernel.ts";
import { generate, mapBatches } from "./batches.ts";
import type { UserFunction } from "./elements.ts";
import type { Extent } from "./frames.ts";
import { asPair, compareKeys } from "./keys.ts";
import { mergeRuns, writeRun } from "./merge.ts";
import { sizeOfAll } from "./size.ts";
import { SpillBudget } from "./spill-budget.ts";
import type { Batches, Pair } from "./steps.ts";

/** Sorts pairs by key, or by `sortKey` of the key. Equal keys keep their order, whether or not it spills. */
export function sortPairs(input: Batches, ascending: boolean, sortKey: UserFunction | null, task: Task): Batches {
  if (sortKey === null) return sortByFirst(input, ascending, task);
  const keyed = mapBatches(input, (batch) => batch.map((pair) => [sortKey(asPair(pair)[0]), pair]));
  return mapBatches(sortByFirst(keyed, ascending, task), (batch) => batch.map((pair) => (pair as Pair)[1]));
}

async function* sortByFirst(input: Batches, ascending: boolean, task: Task): Batches {
  const sign = ascending ? 1 : -1;
  const runs: Extent[] = [];
  let keys: unknown[] = [];
  let values: unknown[] = [];
  let bytes = 0;

  /** Hands over the buffer's pairs in order, and starts a new buffer. */
  function drain(): Batches {
    const [heldKeys, heldValues, order] = [keys, values, sortedOrder(keys, sign)];
    [keys, values, bytes] = [[], [], 0];
    return generate(
      order.length,
      (place) => [heldKeys[order[place] as number], heldValues[order[place] as number]],
      task,
    );
  }

  async function spill(): Promise<void> {
    if (keys.length === 0) return;
    const memoryBytes = bytes;
    const run = await writeRun(drain(), task);
    runs.push(run);
    budget.spilled(memoryBytes, run.bytes);
  }

  const budget = new SpillBudget("Sort", task, spill);
  for await (const batch of input) {
    for (const element of batch) {
      const pair = asPair(element);
      keys.push(pair[0]);
      values.push(pair[1]);
    }
    bytes += sizeOfAll(batch);
    if (!(await budget.covers(bytes))) await spill();
  }
  budget.keep(bytes);
  yield* mergeRuns(runs, drain(), (a, b) => sign * compareKeys((a as Pair)[0], (b as Pair)[0]), task);
  budget.keep(0);
}

/** The places of the keys in sorted order. */
function sortedOrder(keys: readonly unknown[], sign: number): ArrayLike<number> {
  if (keys.length > 512 && keys.every((key) => typeof key === "number")) return radixOrder(keys, sign);
  return Array.from(keys.keys()).sort((a, b) => sign * compareKeys(keys[a], keys[b]));
}

const DIGIT_BITS = 11;

/** A stable radix sort of doubles, several times faster than sorting with a comparison. */
function radixOrder(keys: readonly number[], sign: number): Uint32Array {
  const words = orderedBits(keys, sign);
  let order = Uint32Array.from(keys.keys());
  let next = new Uint32Array(keys.length);
  for (const half of [0, 1]) {
    for (let shift = 0; shift < 32; shift += DIGIT_BITS) {
      if (distribute(words, half, shift, order, next)) [order, next] = [next, order];
    }
  }
  return order;
}

/** Each key as two words, low then high, whose unsigned order is the order wanted. */
function orderedBits(keys: readonly number[], sign: number): Uint32Array {
  const doubles = new Float64Array(keys.length);
  const words = new Uint32Array(doubles.buffer);
  for (let index = 0; index < keys.length; index++) {
    const key = keys[index] as number;
    // Adding zero makes −0 equal to 0.
    doubles[index] = key + 0;
    const high = Number.isNaN(key) ? 0x7fffffff : (words[2 * index + 1] as number);
    const low = Number.isNaN(key) ? 0 : (words[2 * index] as number);
    const negative = high >> 31;
    const flip = sign < 0 ? -1 : 0;
    words[2 * index] = low ^ negative ^ flip;
    words[2 * index + 1] = high ^ (negative | 0x80000000) ^ flip;
  }
  return words;
}

/** One pass. Gives false, and moves nothing, where all keys have the same digit. */
function distribute(words: Uint32Array, half: number, shift: number, order: Uint32Array, next: Uint32Array): boolean {
  const mask = (1 << DIGIT_BITS) - 1;
  const starts = new Uint32Array(mask + 2);
  for (let index = 0; index < order.length; index++) {
    (starts[(((words[2 * index + half] as number) >>> shift) & mask) + 1] as number)++;
  }
  if (starts.includes(order.length)) return false;
  for (let digit = 1; digit <= mask; digit++) (starts[digit] as number) += starts[digit - 1] as number;
  for (let place = 0; place < order.length; place++) {
    const index = order[place] as number;
    next[(starts[((words[2 * index + half] as number) >>> shift) & mask] as number)++] = index;
  }
  return true;
}
