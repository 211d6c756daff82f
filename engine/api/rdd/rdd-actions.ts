import { unpack } from "../../closure/unpack.ts";
import { asPair, compareKeys } from "../../values/keys.ts";
import { router } from "../../values/partitioning.ts";
import { deserialize, serialize } from "../../values/serializer.ts";
import { addExactly } from "../../values/stats.ts";
import type { Action } from "../../values/steps.ts";
import { keywords, seedOrRandom, sortKeyFunction, wholeNumber } from "./arguments.ts";
import { emptyCollection, foldAll, histogram, momentsOf, saveLines, takeFirst, takeSample, toMap } from "./gather.ts";
import { concat, runAction } from "./jobs.ts";
import { Captured } from "./plan.ts";
import { RddBase } from "./rdd-base.ts";
import { StatCounter } from "./stat-counter.ts";

export type MaybeAsync<T> = T | Promise<T>;
export type KeyOf<T> = T extends readonly [infer K, unknown] ? K : T extends readonly (infer K)[] ? K : never;
export type ValueOf<T> = T extends readonly [unknown, infer V] ? V : T extends readonly (infer V)[] ? V : never;
type SortKey<T> = ((element: T) => unknown) | { key: (element: T) => unknown };

/** The methods that run a job. */
export class RddActions<T> extends RddBase {
  /** All elements, on the driver. Their size is limited by `spark.driver.maxResultSize`. */
  collect(): Promise<T[]> {
    return this.job(
      "collect",
      () => ({ kind: "collect" }),
      (values: T[]) => values,
    );
  }

  count(): Promise<number> {
    return this.job(
      "count",
      () => ({ kind: "count" }),
      (counts: number[]) => counts.reduce((a, b) => a + b, 0),
    );
  }

  /** The first `num` elements. It reads one partition, then more as it needs them, a job each round. */
  take(num: number): Promise<T[]> {
    return this.firstOnes("take", num, (values) => values);
  }

  first(): Promise<T> {
    return this.firstOnes("first", 1, (values) => theFirst(values, "first"));
  }

  isEmpty(): Promise<boolean> {
    return this.firstOnes("isEmpty", 1, (values) => values.length === 0);
  }

  /** The elements, fetched a partition and a job at a time. Use it with `for await`. */
  async *toLocalIterator(): AsyncIterableIterator<T> {
    const count = await this.getNumPartitions();
    for (let partition = 0; partition < count; partition++) {
      const read = this.action(
        () => (node) => runAction<T>(this.cluster, "toLocalIterator", node, { kind: "collect" }, [partition]),
      );
      yield* concat(await read);
    }
  }

  /** Calls `f` for each element, on the executors. */
  foreach(f: (element: T) => unknown): Promise<void> {
    return this.job(
      "foreach",
      () => ({ kind: "foreach", f: Captured.function(f, "foreach").packed }),
      () => {},
    );
  }

  /** Calls `f` once for each partition, on the executors. */
  foreachPartition(f: (elements: IterableIterator<T>) => unknown): Promise<void> {
    const action = (): Action => ({ kind: "foreachPartition", f: Captured.function(f, "foreachPartition").packed });
    return this.job("foreachPartition", action, () => {});
  }

  /** Joins the elements by an associative function. */
  reduce(f: (a: T, b: T) => MaybeAsync<T>): Promise<T> {
    const action = (): Action => ({ kind: "reduce", f: Captured.function(f, "reduce").packed });
    return this.job("reduce", action, (values: T[]) => foldAll(values.slice(1), theFirst(values, "reduce"), f));
  }

  /** As `reduce`, starting from a copy of `zeroValue` in each partition and once more on the driver. */
  fold(zeroValue: T, op: (a: T, b: T) => MaybeAsync<T>): Promise<T> {
    return this.aggregate(zeroValue, op, op);
  }

  /** Folds each partition with `seqOp`, and their results with `combOp`. */
  aggregate<U>(
    zeroValue: U,
    seqOp: (total: U, element: T) => MaybeAsync<U>,
    combOp: (a: U, b: U) => MaybeAsync<U>,
  ): Promise<U> {
    const action = (): Action => ({
      kind: "aggregate",
      zero: new Captured(zeroValue).packed,
      add: Captured.function(seqOp, "aggregate").packed,
    });
    return this.job("aggregate", action, async (totals: U[]) => {
      const [zero] = await deserialize(serialize([zeroValue]));
      return foldAll(totals, zero as U, combOp);
    });
  }

  sum(): Promise<T extends bigint ? bigint : number> {
    return this.job(
      "sum",
      () => ({ kind: "sum" }),
      (sums) => sums.reduce(addExactly, 0) as T extends bigint ? bigint : number,
    );
  }

  /** The largest element, or the one with the largest `key`. */
  max(key?: SortKey<T>): Promise<T> {
    return this.best("max", 1, false, key, (values) => theFirst(values, "max"));
  }

  min(key?: SortKey<T>): Promise<T> {
    return this.best("min", 1, true, key, (values) => theFirst(values, "min"));
  }

  /** The `num` largest elements, largest first. */
  top(num: number, key?: SortKey<T>): Promise<T[]> {
    return this.best("top", num, false, key, (values) => values);
  }

  /** The `num` smallest elements, smallest first. */
  takeOrdered(num: number, key?: SortKey<T>): Promise<T[]> {
    return this.best("takeOrdered", num, true, key, (values) => values);
  }

  /** Exactly `num` elements at random, or all of them if there are fewer and none may repeat. */
  takeSample(withReplacement: boolean, num: number, ...args: [seed?: number | { seed: number }]): Promise<T[]> {
    return this.action(() => {
      const seed = seedOrRandom(keywords<{ seed: number }>(args, "seed").seed);
      const size = wholeNumber(num, "num");
      return (node) => takeSample<T>(this.cluster, node, withReplacement, size, seed);
    });
  }

  /** Count, mean, deviation and extremes, in one pass. */
  stats(): Promise<StatCounter> {
    return this.statistic("stats", (stats) => stats);
  }

  mean(): Promise<number> {
    return this.statistic("mean", (stats) => stats.mean());
  }

  variance(): Promise<number> {
    return this.statistic("variance", (stats) => stats.variance());
  }

  sampleVariance(): Promise<number> {
    return this.statistic("sampleVariance", (stats) => stats.sampleVariance());
  }

  stdev(): Promise<number> {
    return this.statistic("stdev", (stats) => stats.stdev());
  }

  sampleStdev(): Promise<number> {
    return this.statistic("sampleStdev", (stats) => stats.sampleStdev());
  }

  /** The edges and the counts of so many even buckets, or of the buckets between the given edges. */
  histogram(buckets: number | readonly number[]): Promise<[edges: number[], counts: number[]]> {
    return this.action(() => {
      if (!Array.isArray(buckets)) wholeNumber(buckets, "buckets", 1, 1_000_000);
      return (node) => histogram(this.cluster, node, buckets);
    });
  }

  countByValue(): Promise<Map<T, number>> {
    return this.job(
      "countByValue",
      () => ({ kind: "countByValue" }),
      (counts: [T, number][]) => toMap(counts, (a, b) => a + b),
    );
  }

  countByKey(): Promise<Map<KeyOf<T>, number>> {
    return this.job(
      "countByKey",
      () => ({ kind: "countByKey" }),
      (counts: [KeyOf<T>, number][]) => toMap(counts, (a, b) => a + b),
    );
  }

  /** The pairs as a Map, in which a key's last value wins. */
  collectAsMap(): Promise<Map<KeyOf<T>, ValueOf<T>>> {
    const asMap = (pairs: unknown[]): Map<KeyOf<T>, ValueOf<T>> =>
      toMap(pairs.map(asPair) as [KeyOf<T>, ValueOf<T>][], (_, later) => later);
    return this.job("collectAsMap", () => ({ kind: "collect" }), asMap);
  }

  /** The values of one key. If the RDD has a partitioner, only that key's partition is read. */
  lookup(key: KeyOf<T>): Promise<ValueOf<T>[]> {
    return this.action(() => {
      const action: Action = { kind: "lookup", key: new Captured(key).packed };
      return async (node) => {
        // A partition function that uses a shared variable runs only in tasks, so then all partitions are read.
        const onDriver =
          node.partitioner && router(node.partitioner.partitioning(), 0, (packed) => unpack(packed, refuse) as never);
        const route = await onDriver?.catch(() => null);
        return concat(
          await runAction<ValueOf<T>>(this.cluster, "lookup", node, action, route ? [route([key, null])] : undefined),
        );
      };
    });
  }

  /** Writes a new folder with a file for each partition and a line for each element. */
  saveAsTextFile(path: string): Promise<void> {
    return this.action(() => (node) => saveLines(this.cluster, node, path));
  }

  private job<Part, Result>(
    name: string,
    action: () => Action,
    finish: (parts: Part[]) => MaybeAsync<Result>,
  ): Promise<Result> {
    return this.action(() => {
      const step = action();
      return async (node) => finish(concat(await runAction<Part>(this.cluster, name, node, step)));
    });
  }

  private firstOnes<Result>(name: string, num: number, finish: (values: T[]) => Result): Promise<Result> {
    return this.action(
      () => async (node) => finish(await takeFirst<T>(this.cluster, name, node, wholeNumber(num, "num"))),
    );
  }

  private statistic<Result>(name: string, pick: (stats: StatCounter) => Result): Promise<Result> {
    return this.action(() => async (node) => pick(new StatCounter(await momentsOf(this.cluster, name, node))));
  }

  private best<Result>(
    name: string,
    num: number,
    ascending: boolean,
    by: unknown,
    finish: (values: T[]) => Result,
  ): Promise<Result> {
    function action(): Action {
      const { key } = keywords<{ key: unknown }>([by], "key");
      const sortKey = key === undefined ? null : Captured.function(sortKeyFunction(key, name), name).packed;
      return { kind: "top", limit: wholeNumber(num, "num"), ascending, sortKey };
    }
    return this.job(name, action, (keyed: [unknown, T][]) => {
      keyed.sort((a, b) => (ascending ? 1 : -1) * compareKeys(a[0], b[0]));
      return finish(keyed.slice(0, num).map(([, value]) => value));
    });
  }
}

function refuse(): never {
  throw new Error("Shared variables are revived only in tasks.");
}

function theFirst<T>(values: readonly T[], action: string): T {
  if (values.length === 0) throw emptyCollection(action);
  return values[0] as T;
}
