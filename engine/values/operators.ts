import { SparkError } from "../errors.ts";
import type { KernelOptions, Split, Task } from "../executor/kernel.ts";
import type { FilePiece } from "../sources/splits.ts";
import { Backlog } from "./backlog.ts";
import { Batcher, mapBatches, paced, toArray } from "./batches.ts";
import { combinerOf, merging, sideCombiner } from "./combiner.ts";
import { CombiningMap } from "./combining-map.ts";
import { eachElement, spread, type UserFunction } from "./elements.ts";
import { readExtents } from "./frames.ts";
import { joinGroups } from "./joins.ts";
import { asPair } from "./keys.ts";
import { Cursor } from "./merge.ts";
import { sample } from "./sample.ts";
import { sortPairs } from "./sorter.ts";
import { collection, lines, range, type RangeSplit, wholeFiles } from "./sources.ts";
import type { Batches, Operator } from "./steps.ts";

/** One partition of one RDD. */
export async function* compute(step: Operator, split: Split, task: Task, options: KernelOptions): Batches {
  const input = (dependency = 0): Batches => inputOf(split, dependency, task);
  const { heapBytes } = options;
  switch (step.kind) {
    case "collection":
      return yield* collection(split.data as Uint8Array[], task);
    case "range":
      return yield* range(split.data as RangeSplit, task);
    case "lines":
      return yield* lines(split.data as FilePiece, task);
    case "wholeFiles":
      return yield* wholeFiles(split.data as FilePiece[], task);
    case "read":
      return yield* input();
    case "each":
      return yield* eachElement(input(), step.operation, await task.unpack(step.f), task);
    case "partitions": {
      const f = await task.unpack<UserFunction>(step.f);
      const values = (await Backlog.of(input(), task, options)).values();
      const result = await (step.withIndex ? f(split.partition, values) : f(values));
      const batcher = new Batcher();
      yield* spread(result, "mapPartitions", (item) => item, batcher, task);
      if (batcher.values.length > 0) yield batcher.take();
      return;
    }
    case "keys":
      return yield* mapBatches(input(), (batch) => batch.map((pair) => asPair(pair)[0]));
    case "values":
      return yield* mapBatches(input(), (batch) => batch.map((pair) => asPair(pair)[1]));
    case "asKeys":
      return yield* mapBatches(input(), (batch) => batch.map((value) => [value, 0]));
    case "glom":
      return yield [await toArray(input())];
    case "number": {
      const [first, stride] = split.data as [number, number];
      let count = 0;
      return yield* mapBatches(input(), (batch) => batch.map((value) => [value, first + stride * count++]));
    }
    case "zip":
      return yield* zip(new Cursor(input(0)), new Cursor(input(1)));
    case "cartesian":
      return yield* cartesian(input(0), await Backlog.of(input(1), task, options), task);
    case "sample":
      return yield* sample(input(), step.sampling, step.seed, split.partition, task);
    case "sort":
      return yield* sortPairs(input(), step.ascending, step.sortKey && (await task.unpack(step.sortKey)), task);
    case "combine": {
      const combiner = await combinerOf(step.combining, task);
      const operator = step.combining.kind === "group" ? "Group" : "Aggregate";
      const map = new CombiningMap(step.merging ? merging(combiner) : combiner, { operator, task, heapBytes });
      await map.addAll(input());
      return yield* map.results();
    }
    case "cogroup":
    case "join": {
      const sides = split.dependencies;
      const operator = step.kind === "join" ? "Join" : "Group";
      const map = new CombiningMap(sideCombiner(0, sides), { operator, task, heapBytes });
      for (let side = 0; side < sides; side++) await map.addAll(input(side), sideCombiner(side, sides));
      return yield* step.kind === "join" ? joinGroups(map.results(), step.join, task) : map.results();
    }
  }
}

async function* inputOf(split: Split, dependency: number, task: Task): Batches {
  if (split.isShuffle(dependency)) {
    const extents = split
      .segments(dependency)
      .map(({ file, byteOffset, bytes }) => ({ file, start: byteOffset, bytes }));
    return yield* paced(readExtents(extents), task);
  }
  for (const open of split.parents<unknown[]>(dependency)) yield* open();
}

async function* zip(left: Cursor, right: Cursor): Batches {
  for (;;) {
    const [hasLeft, hasRight] = [await left.hasMore(), await right.hasMore()];
    if (hasLeft !== hasRight) {
      throw new SparkError(null, "Can only zip RDDs with same number of elements in each partition.");
    }
    if (!hasLeft) return;
    const lefts = left.takeUpTo(right.batch.length - right.index);
    const rights = right.takeUpTo(lefts.length);
    yield lefts.map((value, index) => [value, rights[index]]);
  }
}

async function* cartesian(lefts: Batches, rights: Backlog, task: Task): Batches {
  const batcher = new Batcher();
  for await (const batch of lefts) {
    for (const left of batch) {
      for (const right of rights.values()) {
        if (!batcher.add([left, right])) continue;
        yield batcher.take();
        await task.pause();
      }
    }
  }
  if (batcher.values.length > 0) yield batcher.take();
}
