// Plans of the transformations that bring keys together, by a shuffle unless they already are.
import { illegalArgument } from "../../errors.ts";
import type { Cluster } from "../../scheduler/cluster.ts";
import { type Dependency, oneToOne, type RddNode, wholeShuffle } from "../../scheduler/lineage.ts";
import { rangeBounds } from "../../values/partitioning.ts";
import type { Combining, JoinKind, Operator, ShuffleStep } from "../../values/steps.ts";
import { keywords, partitionCount, sortKeyFunction } from "./arguments.ts";
import { runAction } from "./jobs.ts";
import { derive, samePartitioner } from "./narrow.ts";
import { Captured, type KeyPartitioner, type NodeSpec, Plan, type ValuesNode } from "./plan.ts";

/** Sends each key to a partition, as Scala's Partitioner does. */
export interface Partitioner<K> {
  readonly numPartitions: number;
  getPartition(key: K): number;
}

/** How the user asked for keys to be spread. What is left out follows from the parents. */
export interface Spread {
  readonly count: number | undefined;
  readonly custom: { readonly identity: unknown; readonly partitionOf: Captured } | null;
}

export interface SpreadOptions<K> {
  numPartitions: number;
  /** Any integer, which is taken modulo the number of partitions. */
  partitionFunc: (key: K) => number;
}

export type SpreadArguments<K> =
  | [numPartitions?: number, partitionFunc?: (key: K) => number]
  | [partitioner: Partitioner<K>]
  | [options: Partial<SpreadOptions<K>>]
  | [numPartitions: number, options: Partial<SpreadOptions<K>>];

export function spreadOf(args: readonly unknown[]): Spread {
  const [first] = args;
  if (typeof first === "object" && first !== null && "getPartition" in first) {
    const partitioner = first as Partitioner<unknown>;
    const partitionOf = new Captured((key: unknown) => partitioner.getPartition(key));
    return { count: partitionCount(partitioner.numPartitions), custom: { identity: partitioner, partitionOf } };
  }
  const { numPartitions, partitionFunc } = keywords<SpreadOptions<unknown>>(args, "numPartitions", "partitionFunc");
  return {
    count: numPartitions === undefined ? undefined : partitionCount(numPartitions),
    custom: partitionFunc
      ? { identity: partitionFunc, partitionOf: Captured.function(partitionFunc, "partitionFunc") }
      : null,
  };
}

function defaultCount(cluster: Cluster, parents: readonly ValuesNode[]): number {
  return (
    cluster.conf.current.get("spark.default.parallelism") ?? Math.max(1, ...parents.map((node) => node.numPartitions))
  );
}

/** As Spark's default: a parent's own partitioner, unless it has far too few partitions, or else a hash. */
function choosePartitioner(
  cluster: Cluster,
  { count, custom }: Spread,
  parents: readonly ValuesNode[],
): KeyPartitioner {
  const usual = defaultCount(cluster, parents);
  if (count === undefined && custom === null) {
    const [largest] = parents.flatMap(({ partitioner }) => partitioner ?? []).sort((a, b) => b.count - a.count);
    const most = Math.max(...parents.map((node) => node.numPartitions));
    if (largest && (most < 10 * largest.count || usual <= largest.count)) return largest;
  }
  const chosen = count ?? usual;
  if (custom === null)
    return { count: chosen, identity: "hash", partitioning: () => ({ kind: "hash", count: chosen }) };
  const { identity, partitionOf } = custom;
  return {
    count: chosen,
    identity,
    partitioning: () => ({ kind: "custom", count: chosen, partitionOf: partitionOf.packed }),
  };
}

function shuffle(
  cluster: Cluster,
  name: string,
  parent: ValuesNode,
  to: KeyPartitioner,
  combining?: () => Combining,
): Dependency {
  // A combining task holds its rows in its map already, so only a plain one has a buffer to account for.
  const sorts = !combining && to.count > cluster.conf.current.get("spark.shuffle.sort.bypassMergeThreshold");
  const step = (): ShuffleStep => ({
    kernel: "values",
    partitioning: to.partitioning(),
    combining: combining?.() ?? null,
    sorts,
  });
  return wholeShuffle(cluster.newShuffle({ name, parent, numPartitions: to.count, step }));
}

/** The node after `parent`'s keys are brought to `partitioner`. */
function arrange(
  cluster: Cluster,
  operation: string,
  parent: ValuesNode,
  partitioner: KeyPartitioner,
  operator: (shuffled: boolean) => Operator,
  combining?: () => Combining,
): NodeSpec {
  const shuffled = !samePartitioner(parent.partitioner, partitioner);
  return {
    className: shuffled ? "ShuffledRDD" : "MapPartitionsRDD",
    numPartitions: partitioner.count,
    dependencies: [shuffled ? shuffle(cluster, operation, parent, partitioner, combining) : oneToOne(parent)],
    partitioner,
    operator: () => operator(shuffled),
  };
}

export function partitionBy(parent: Plan, operation: string, spread: Spread, sort?: Sort): Plan {
  const { cluster } = parent;
  return derive(parent, operation, [spread.custom?.partitionOf ?? null, sort?.sortKey ?? null], (node) =>
    arrange(cluster, operation, node, choosePartitioner(cluster, spread, [node]), () =>
      sort ? sortOperator(sort) : { kind: "read" },
    ),
  );
}

export function combineByKey(
  parent: Plan,
  operation: string,
  spread: Spread,
  captures: Captured[],
  combining: () => Combining,
): Plan {
  const { cluster } = parent;
  // Grouping makes nothing smaller, so Spark leaves it to the reduce side.
  const mapSide = captures.length > 0 ? combining : undefined;
  const operator = (shuffled: boolean): Operator => ({
    kind: "combine",
    combining: combining(),
    merging: shuffled && !!mapSide,
  });
  return derive(parent, operation, [...captures, spread.custom?.partitionOf ?? null], (node) =>
    arrange(cluster, operation, node, choosePartitioner(cluster, spread, [node]), operator, mapSide),
  );
}

export function cogroup(
  first: Plan,
  others: readonly Plan[],
  operation: string,
  spread: Spread,
  join?: JoinKind,
): Plan {
  const { cluster } = first;
  function build(nodes: ValuesNode[]): NodeSpec {
    const partitioner = choosePartitioner(cluster, spread, join === "subtract" ? nodes.slice(0, 1) : nodes);
    return {
      className: join === "subtract" ? "SubtractedRDD" : "CoGroupedRDD",
      numPartitions: partitioner.count,
      dependencies: nodes.map((node) =>
        samePartitioner(node.partitioner, partitioner)
          ? oneToOne(node)
          : shuffle(cluster, operation, node, partitioner),
      ),
      partitioner: join === "intersect" ? null : partitioner,
      operator: () => (join ? { kind: "join", join } : { kind: "cogroup" }),
    };
  }
  return new Plan(cluster, {
    operation,
    parents: [first, ...others],
    captures: [spread.custom?.partitionOf ?? null],
    build,
  });
}

export function repartition(parent: Plan, count: number): Plan {
  const { cluster } = parent;
  return derive(parent, "repartition", [], (node) => {
    const partitioning = { kind: "roundRobin", count, sortFirst: mayReorder(node) } as const;
    const roundRobin: KeyPartitioner = { count, identity: {}, partitioning: () => partitioning };
    return { ...arrange(cluster, "repartition", node, roundRobin, () => ({ kind: "read" })), partitioner: null };
  });
}

/** An RDD's own steps keep their order when computed again, but a DataFrame's aggregate or join that spills does not. */
function mayReorder(last: RddNode): boolean {
  const nodes = new Set([last]);
  for (const { dependencies } of nodes) {
    for (const dependency of dependencies) {
      if (dependency.kind === "shuffle" && dependency.shuffle.parent.format.kernel === "columns") return true;
      nodes.add(dependency.kind === "narrow" ? dependency.parent : dependency.shuffle.parent);
    }
  }
  return false;
}

export interface Sort {
  readonly ascending: boolean;
  readonly sortKey: Captured | null;
}

export function sortOf(ascending: unknown, keyfunc: unknown): Sort {
  if (ascending !== undefined && typeof ascending !== "boolean")
    throw illegalArgument("ascending must be true or false.");
  return {
    ascending: ascending ?? true,
    sortKey: keyfunc === undefined ? null : Captured.function(sortKeyFunction(keyfunc, "keyfunc"), "keyfunc"),
  };
}

function sortOperator({ ascending, sortKey }: Sort): Operator {
  return { kind: "sort", ascending, sortKey: sortKey?.packed ?? null };
}

/** Samples the keys, by a job, to cut them into ranges of about equal size. */
export function sortByKey(parent: Plan, operation: string, sort: Sort, wanted: number | undefined): Plan {
  const { cluster } = parent;
  const asked = wanted === undefined ? undefined : partitionCount(wanted);
  return derive(parent, operation, [sort.sortKey], async (node) => {
    const count = asked ?? Math.max(1, node.numPartitions);
    const sortKey = sort.sortKey?.packed ?? null;
    const size = Math.ceil((3 * Math.min(20 * count, 1e6)) / Math.max(1, node.numPartitions));
    const action = { kind: "reservoir", size, seed: 0, keys: { sortKey } } as const;
    const samples = count > 1 ? await runAction<unknown>(cluster, operation, node, action) : [];
    const keys = rangeBounds(
      samples.map(([total, ...found]) => ({ size: total as number, keys: found })),
      count,
    );
    const bounds = new Captured(keys).packed;
    const partitioning = { kind: "range", count: keys.length + 1, bounds, ascending: sort.ascending, sortKey } as const;
    const partitioner = { count: partitioning.count, identity: partitioning, partitioning: () => partitioning };
    return arrange(cluster, operation, node, partitioner, () => sortOperator(sort));
  });
}
