import { illegalArgument } from "../../errors.ts";
import type { Cluster } from "../../scheduler/cluster.ts";
import type { RddNode } from "../../scheduler/lineage.ts";
import { describeValue } from "../../values/keys.ts";
import type { JoinKind } from "../../values/steps.ts";
import { type Keywords, keywords, partitionCount, sortKeyFunction } from "./arguments.ts";
import * as compound from "./compound.ts";
import * as narrow from "./narrow.ts";
import { Captured, type Plan } from "./plan.ts";
import { type KeyOf, type MaybeAsync, RddActions, type ValueOf } from "./rdd-actions.ts";
import * as sampling from "./sampling.ts";
import { over } from "./sources.ts";
import * as wide from "./wide.ts";

type Many<U> = MaybeAsync<Iterable<U>> | AsyncIterable<U>;
type Preserves = [preservesPartitioning?: boolean | { preservesPartitioning: boolean }];
type Spread<T> = wide.SpreadArguments<KeyOf<T>>;
type Count = [numPartitions?: number | { numPartitions: number }];
/** Makes TypeScript read `[word, 1]` as a pair and not as an array of strings and numbers. */
type Element = [] | {} | null | undefined;

interface SortOptions<K> {
  ascending: boolean;
  numPartitions: number;
  keyfunc: (key: K) => unknown;
}

/** A partitioned collection of JavaScript values. Pairs are arrays of two, and keys compare by value. */
export class RDD<T = unknown> extends RddActions<T> {
  /** @internal */
  static from<T>(cluster: Cluster, build: () => Promise<RddNode>): RDD<T> {
    return new RDD(over(cluster, build));
  }

  /** `f` may be async. Its promise is then awaited before the next element. */
  map<U extends Element>(f: (element: T) => MaybeAsync<U>, ...args: Preserves): RDD<U> {
    return new RDD(narrow.each(this.plan, "map", f, preserves(args)));
  }

  flatMap<U extends Element>(f: (element: T) => Many<U>, ...args: Preserves): RDD<U> {
    return new RDD(narrow.each(this.plan, "flatMap", f, preserves(args)));
  }

  filter(f: (element: T) => unknown): RDD<T> {
    return new RDD(narrow.each(this.plan, "filter", f, true));
  }

  /** Calls `f` once for each partition. It may return an array, or be a generator, and may be async. */
  mapPartitions<U extends Element>(f: (elements: IterableIterator<T>) => Many<U>, ...args: Preserves): RDD<U> {
    return new RDD(narrow.partitions(this.plan, f, false, preserves(args)));
  }

  mapPartitionsWithIndex<U extends Element>(
    f: (index: number, elements: IterableIterator<T>) => Many<U>,
    ...args: Preserves
  ): RDD<U> {
    return new RDD(narrow.partitions(this.plan, f, true, preserves(args)));
  }

  /** Each partition as one array. */
  glom(): RDD<T[]> {
    return new RDD(narrow.narrow(this.plan, "glom", () => ({ kind: "glom" })));
  }

  keyBy<K extends Element>(f: (element: T) => MaybeAsync<K>): RDD<[K, T]> {
    return new RDD(narrow.each(this.plan, "keyBy", f));
  }

  /** Keeps each element with the chance `fraction`, or with replacement that many times on average. */
  sample(withReplacement: boolean, fraction: number, ...args: sampling.Seed): RDD<T> {
    return new RDD(sampling.sample(this.plan, withReplacement, fraction, args));
  }

  /** As `sample`, with a fraction for each key. */
  sampleByKey(
    withReplacement: boolean,
    fractions: Map<KeyOf<T>, number> | Record<string, number>,
    ...args: sampling.Seed
  ): RDD<T> {
    return new RDD(sampling.sampleByKey(this.plan, withReplacement, fractions, args));
  }

  /** Parts that share no element, in about the proportions of `weights`. */
  randomSplit(weights: readonly number[], ...args: sampling.Seed): RDD<T>[] {
    return sampling.randomSplit(this.plan, weights, args).map((plan) => new RDD(plan));
  }

  /** Numbers the elements from 0. With several partitions it first runs a job to count them. */
  zipWithIndex(): RDD<[T, number]> {
    return planNow(narrow.zipWithIndex(this.plan));
  }

  /** Gives each element a number of its own, with gaps, and runs no job. */
  zipWithUniqueId(): RDD<[T, number]> {
    return new RDD(narrow.zipWithUniqueId(this.plan));
  }

  /** Pairs elements by position. Both RDDs need the same partitions of the same sizes. */
  zip<U>(other: RDD<U>): RDD<[T, U]> {
    return new RDD(narrow.zip(this.plan, planOf(other)));
  }

  union<U>(other: RDD<U>): RDD<T | U> {
    return new RDD(narrow.union(this.cluster, [this.plan, planOf(other)]));
  }

  cartesian<U>(other: RDD<U>): RDD<[T, U]> {
    return new RDD(narrow.cartesian(this.plan, planOf(other)));
  }

  distinct(...args: Count): RDD<T> {
    return new RDD(compound.distinct(this.plan, wide.spreadOf(args)));
  }

  /** The elements that both have, each once. */
  intersection(other: RDD<T>, ...args: Count): RDD<T> {
    return new RDD(compound.intersection(this.plan, planOf(other), wide.spreadOf(args)));
  }

  /** The elements that `other` lacks, repeats included. */
  subtract(other: RDD<T>, ...args: Count): RDD<T> {
    return new RDD(compound.subtract(this.plan, planOf(other), wide.spreadOf(args)));
  }

  /** Deals the elements evenly into new partitions, by a shuffle. */
  repartition(numPartitions: number): RDD<T> {
    return new RDD(wide.repartition(this.plan, partitionCount(numPartitions)));
  }

  /** Joins neighbouring partitions. Without `shuffle` it cannot add any. */
  coalesce(numPartitions: number, ...args: [shuffle?: boolean | { shuffle: boolean }]): RDD<T> {
    if (keywords<{ shuffle: boolean }>(args, "shuffle").shuffle) return this.repartition(numPartitions);
    return new RDD(narrow.coalesce(this.plan, partitionCount(numPartitions)));
  }

  /** Sorts by `keyfunc`. It first runs a job to sample the keys, so an uncached input is computed twice. */
  sortBy(
    keyfunc: (element: T) => unknown,
    ...args: Keywords<[ascending?: boolean, numPartitions?: number], Omit<SortOptions<never>, "keyfunc">>
  ): RDD<T> {
    const { ascending, numPartitions } = keywords<SortOptions<never>>(args, "ascending", "numPartitions");
    const keyed = narrow.each(this.plan, "keyBy", sortKeyFunction(keyfunc, "sortBy"));
    return planNow(
      wide.sortByKey(keyed, "sortBy", wide.sortOf(ascending, undefined), numPartitions),
    ).values() as RDD<T>;
  }

  groupBy<K extends Element>(f: (element: T) => MaybeAsync<K>, ...args: wide.SpreadArguments<K>): RDD<[K, T[]]> {
    return new RDD(compound.groupByKey(this.keyBy(f).plan, "groupBy", wide.spreadOf(args)));
  }

  /** As `aggregate`, but partitions' results are joined on executors, in a tree of `depth` levels. */
  treeAggregate<U>(
    zeroValue: U,
    seqOp: (total: U, element: T) => MaybeAsync<U>,
    combOp: (a: U, b: U) => MaybeAsync<U>,
    ...args: compound.Depth
  ): Promise<U> {
    return this.action(() => compound.treeAggregate(this.plan, zeroValue, seqOp, combOp, args));
  }

  treeReduce(f: (a: T, b: T) => MaybeAsync<T>, ...args: compound.Depth): Promise<T> {
    return this.action(() => compound.treeReduce(this.plan, f, args));
  }

  keys(): RDD<KeyOf<T>> {
    return new RDD(narrow.narrow(this.plan, "keys", () => ({ kind: "keys" })));
  }

  values(): RDD<ValueOf<T>> {
    return new RDD(narrow.narrow(this.plan, "values", () => ({ kind: "values" })));
  }

  /** Changes only the values, so that the partitioner still holds. */
  mapValues<U extends Element>(f: (value: ValueOf<T>) => MaybeAsync<U>): RDD<[KeyOf<T>, U]> {
    return new RDD(narrow.each(this.plan, "mapValues", f, true));
  }

  flatMapValues<U extends Element>(f: (value: ValueOf<T>) => Many<U>): RDD<[KeyOf<T>, U]> {
    return new RDD(narrow.each(this.plan, "flatMapValues", f, true));
  }

  /** Spreads pairs by key: by hash, by a function, or by an object with `numPartitions` and `getPartition`. */
  partitionBy(...args: Spread<T>): RDD<T> {
    return new RDD(wide.partitionBy(this.plan, "partitionBy", wide.spreadOf(args)));
  }

  /** Joins each key's values, before the shuffle and after it. */
  reduceByKey(
    func: (a: ValueOf<T>, b: ValueOf<T>) => MaybeAsync<ValueOf<T>>,
    ...args: Spread<T>
  ): RDD<[KeyOf<T>, ValueOf<T>]> {
    return new RDD(compound.reduceByKey(this.plan, "reduceByKey", func, wide.spreadOf(args)));
  }

  foldByKey(
    zeroValue: ValueOf<T>,
    func: (a: ValueOf<T>, b: ValueOf<T>) => MaybeAsync<ValueOf<T>>,
    ...args: Spread<T>
  ): RDD<[KeyOf<T>, ValueOf<T>]> {
    return new RDD(compound.aggregateByKey(this.plan, "foldByKey", [zeroValue, func, func], wide.spreadOf(args)));
  }

  aggregateByKey<U extends Element>(
    zeroValue: U,
    seqFunc: (total: U, value: ValueOf<T>) => MaybeAsync<U>,
    combFunc: (a: U, b: U) => MaybeAsync<U>,
    ...args: Spread<T>
  ): RDD<[KeyOf<T>, U]> {
    return new RDD(
      compound.aggregateByKey(this.plan, "aggregateByKey", [zeroValue, seqFunc, combFunc], wide.spreadOf(args)),
    );
  }

  combineByKey<U extends Element>(
    createCombiner: (value: ValueOf<T>) => MaybeAsync<U>,
    mergeValue: (combined: U, value: ValueOf<T>) => MaybeAsync<U>,
    mergeCombiners: (a: U, b: U) => MaybeAsync<U>,
    ...args: Spread<T>
  ): RDD<[KeyOf<T>, U]> {
    const create = Captured.function(createCombiner, "combineByKey");
    const add = Captured.function(mergeValue, "combineByKey");
    const merge = Captured.function(mergeCombiners, "combineByKey");
    return new RDD(
      wide.combineByKey(this.plan, "combineByKey", wide.spreadOf(args), [create, add, merge], () => ({
        kind: "combine",
        create: create.packed,
        add: add.packed,
        merge: merge.packed,
      })),
    );
  }

  /** Each key with all its values. They all cross the shuffle, and one key's must fit in memory. */
  groupByKey(...args: Spread<T>): RDD<[KeyOf<T>, ValueOf<T>[]]> {
    return new RDD(compound.groupByKey(this.plan, "groupByKey", wide.spreadOf(args)));
  }

  sortByKey(
    ...args: Keywords<
      [ascending?: boolean, numPartitions?: number, keyfunc?: (key: KeyOf<T>) => unknown],
      SortOptions<KeyOf<T>>
    >
  ): RDD<T> {
    const { ascending, numPartitions, keyfunc } = keywords<SortOptions<never>>(
      args,
      "ascending",
      "numPartitions",
      "keyfunc",
    );
    return planNow(wide.sortByKey(this.plan, "sortByKey", wide.sortOf(ascending, keyfunc), numPartitions));
  }

  /** `partitionBy`, with each partition sorted by key. */
  repartitionAndSortWithinPartitions(
    ...args:
      | Keywords<
          [
            numPartitions?: number,
            partitionFunc?: (key: KeyOf<T>) => number,
            ascending?: boolean,
            keyfunc?: (key: KeyOf<T>) => unknown,
          ],
          SortOptions<KeyOf<T>> & wide.SpreadOptions<KeyOf<T>>
        >
      | [partitioner: wide.Partitioner<KeyOf<T>>]
  ): RDD<T> {
    const names = ["numPartitions", "partitionFunc", "ascending", "keyfunc"] as const;
    const isPartitioner = "getPartition" in Object(args[0]);
    const { ascending, keyfunc, ...spread } = keywords<SortOptions<never> & wide.SpreadOptions<never>>(
      isPartitioner ? [] : args,
      ...names,
    );
    const operation = "repartitionAndSortWithinPartitions";
    return new RDD(
      wide.partitionBy(
        this.plan,
        operation,
        wide.spreadOf(isPartitioner ? args : [spread]),
        wide.sortOf(ascending, keyfunc),
      ),
    );
  }

  join<U>(other: RDD<U>, ...args: Spread<T>): RDD<[KeyOf<T>, [ValueOf<T>, ValueOf<U>]]> {
    return this.joined("join", "inner", other, args);
  }

  leftOuterJoin<U>(other: RDD<U>, ...args: Spread<T>): RDD<[KeyOf<T>, [ValueOf<T>, ValueOf<U> | null]]> {
    return this.joined("leftOuterJoin", "left", other, args);
  }

  rightOuterJoin<U>(other: RDD<U>, ...args: Spread<T>): RDD<[KeyOf<T>, [ValueOf<T> | null, ValueOf<U>]]> {
    return this.joined("rightOuterJoin", "right", other, args);
  }

  fullOuterJoin<U>(other: RDD<U>, ...args: Spread<T>): RDD<[KeyOf<T>, [ValueOf<T> | null, ValueOf<U> | null]]> {
    return this.joined("fullOuterJoin", "full", other, args);
  }

  /** The pairs whose key `other` lacks. */
  subtractByKey<U>(other: RDD<U>, ...args: Spread<T>): RDD<T> {
    return this.joined("subtractByKey", "subtract", other, args);
  }

  /** Each key of either RDD, with its values in both. */
  cogroup<U>(other: RDD<U>, ...args: Spread<T>): RDD<[KeyOf<T>, [ValueOf<T>[], ValueOf<U>[]]]> {
    return new RDD(wide.cogroup(this.plan, [planOf(other)], "cogroup", wide.spreadOf(args)));
  }

  /** `cogroup` for any number of RDDs. */
  groupWith(...others: RDD[]): RDD<[KeyOf<T>, unknown[][]]> {
    return new RDD(wide.cogroup(this.plan, others.map(planOf), "groupWith", wide.spreadOf([])));
  }

  private joined<Result>(operation: string, kind: JoinKind, other: unknown, args: readonly unknown[]): RDD<Result> {
    return new RDD(wide.cogroup(this.plan, [planOf(other)], operation, wide.spreadOf(args), kind));
  }
}

/** @internal */
export function planOf(rdd: unknown): Plan {
  if (rdd instanceof RDD) return rdd.plan;
  throw illegalArgument(`Expected an RDD, but got ${describeValue(rdd)}.`);
}

function preserves(args: Preserves): boolean {
  return keywords<{ preservesPartitioning: boolean }>(args, "preservesPartitioning").preservesPartitioning ?? false;
}

/** Queues the job that a plan needs at the call, as Spark runs it. If it fails, the action that follows says why. */
function planNow<T>(plan: Plan): RDD<T> {
  const rdd = new RDD<T>(plan);
  plan.capture();
  void plan.cluster.queue.query(() => plan.node().catch(() => {}));
  return rdd;
}
