import { appendFile, writeFile } from "node:fs/promises";
import { inspect } from "node:util";
import type { KernelOptions, Task } from "../executor/kernel.ts";
import { Backlog } from "./backlog.ts";
import { mapBatches } from "./batches.ts";
import { isPromise, type UserFunction } from "./elements.ts";
import { KeyIndex } from "./key-index.ts";
import { asPair, compareKeys, sameKey } from "./keys.ts";
import { seededRandom } from "./random.ts";
import { addExactly, addValue, asNumber, noMoments } from "./stats.ts";
import type { Action, Batches, Pair } from "./steps.ts";

const NOTHING = Symbol("nothing");

/** What a result task sends to the driver. */
export async function* act(action: Action, input: Batches, task: Task, options: KernelOptions): Batches {
  switch (action.kind) {
    case "collect":
      return yield* input;
    case "take":
      return yield* take(input, action.limit);
    case "count": {
      let count = 0;
      for await (const batch of input) count += batch.length;
      return yield [count];
    }
    case "sum":
      return yield [await fold(input, 0, addExactly as UserFunction, task)];
    case "stats": {
      const moments = noMoments();
      for await (const batch of input) for (const value of batch) addValue(moments, asNumber(value));
      return yield [moments];
    }
    case "countByValue":
      return yield await tally(input);
    case "countByKey":
      return yield await tally(mapBatches(input, (batch) => batch.map((pair) => asPair(pair)[0])));
    case "reduce": {
      const f = await task.unpack<UserFunction>(action.f);
      const result = await fold(input, NOTHING, (total, value) => (total === NOTHING ? value : f(total, value)), task);
      return yield result === NOTHING ? [] : [result];
    }
    case "aggregate":
      return yield [await fold(input, await task.unpack(action.zero), await task.unpack(action.add), task)];
    case "foreach": {
      const f = await task.unpack<UserFunction>(action.f);
      await fold(input, undefined, (_, value) => f(value), task);
      return;
    }
    case "foreachPartition": {
      const f = await task.unpack<UserFunction>(action.f);
      await f((await Backlog.of(input, task, options)).values());
      return;
    }
    case "top":
      return yield await top(
        input,
        action.limit,
        action.ascending,
        action.sortKey && (await task.unpack(action.sortKey)),
      );
    case "lookup": {
      const key = await task.unpack(action.key);
      return yield* mapBatches(input, (batch) =>
        batch.map(asPair).flatMap((pair) => (sameKey(pair[0], key) ? [pair[1]] : [])),
      );
    }
    case "histogram":
      return yield await histogram(input, action.edges);
    case "reservoir": {
      const { size, values } = await reservoir(input, action.size, seededRandom(action.seed, task.partition));
      if (!action.keys) return yield [size, ...values];
      const sortKey = action.keys.sortKey && (await task.unpack<UserFunction>(action.keys.sortKey));
      return yield [size, ...values.map((pair) => (sortKey ? sortKey(asPair(pair)[0]) : asPair(pair)[0]))];
    }
    case "writeLines":
      return yield [await writeLines(input, `${action.folder}/${task.id}`, task)];
  }
}

async function* take(input: Batches, limit: number): Batches {
  let wanted = limit;
  for await (const batch of input) {
    yield batch.slice(0, wanted);
    if ((wanted -= batch.length) <= 0) return;
  }
}

async function fold(input: Batches, zero: unknown, f: UserFunction, task: Task): Promise<unknown> {
  let total = zero;
  for await (const batch of input) {
    for (let index = 0; index < batch.length; index++) {
      total = f(total, batch[index]);
      if (!isPromise(total)) continue;
      total = await total;
      await task.pause();
    }
  }
  return total;
}

async function tally(input: Batches): Promise<Pair[]> {
  const index = new KeyIndex();
  const counts: number[] = [];
  for await (const batch of input) {
    for (const value of batch) {
      const place = index.add(value);
      counts[place] = (counts[place] ?? 0) + 1;
    }
  }
  return index.keys.map((key, place) => [key, counts[place]]);
}

/** The first `limit` in order, each as its sort key and itself. */
async function top(input: Batches, limit: number, ascending: boolean, sortKey: UserFunction | null): Promise<Pair[]> {
  const sign = ascending ? 1 : -1;
  let best: Pair[] = [];
  let worst: Pair | undefined;
  function prune(): void {
    best = best.sort((a, b) => sign * compareKeys(a[0], b[0])).slice(0, limit);
    worst = best[limit - 1];
  }
  for await (const batch of input) {
    for (const value of batch) {
      const key = sortKey ? sortKey(value) : value;
      if (worst === undefined || sign * compareKeys(key, worst[0]) < 0) best.push([key, value]);
    }
    if (best.length >= 2 * limit) prune();
  }
  prune();
  return best;
}

/** A bucket takes in its lower edge, and the last one its upper edge too. */
async function histogram(input: Batches, edges: readonly number[]): Promise<number[]> {
  const counts = edges.slice(1).map(() => 0);
  for await (const batch of input) {
    for (const element of batch) {
      const value = element === null ? NaN : asNumber(element);
      if (!(value >= (edges[0] as number) && value <= (edges.at(-1) as number))) continue;
      let low = 0;
      for (let high = counts.length - 1; low < high;) {
        const middle = (low + high + 1) >> 1;
        if (value >= (edges[middle] as number)) low = middle;
        else high = middle - 1;
      }
      (counts[low] as number)++;
    }
  }
  return counts;
}

async function reservoir(
  input: Batches,
  most: number,
  random: () => number,
): Promise<{ size: number; values: unknown[] }> {
  const values: unknown[] = [];
  let size = 0;
  for await (const batch of input) {
    for (const value of batch) {
      const place = size++ < most ? size - 1 : Math.floor(random() * size);
      if (place < most) values[place] = value;
    }
  }
  return { size, values };
}

async function writeLines(input: Batches, file: string, task: Task): Promise<string> {
  const whole = { depth: null, maxArrayLength: null, maxStringLength: null, breakLength: Infinity, compact: true };
  await writeFile(file, "");
  for await (const batch of input) {
    const text = batch
      .map((value) => `${typeof value === "object" ? inspect(value, whole) : String(value as string)}\n`)
      .join("");
    await appendFile(file, text);
    task.metrics.outputRecords += batch.length;
    task.metrics.outputBytes += Buffer.byteLength(text);
  }
  return file;
}
