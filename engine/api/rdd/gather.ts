// The driver's side of the actions that take more than adding up one job's results.
import { readdir, rename } from "node:fs/promises";
import { join } from "node:path";
import { illegalArgument, SparkError } from "../../errors.ts";
import type { Cluster } from "../../scheduler/cluster.ts";
import type { RddNode } from "../../scheduler/lineage.ts";
import { take } from "../../scheduler/take.ts";
import { commitWrite } from "../../sources/commit.ts";
import { localPath } from "../../sources/list-files.ts";
import { KeyIndex } from "../../values/key-index.ts";
import { seededRandom, shuffled } from "../../values/random.ts";
import { mergeMoments, type Moments, noMoments } from "../../values/stats.ts";
import { concat, runAction } from "./jobs.ts";

export function emptyCollection(action: string): SparkError {
  return new SparkError(null, `Cannot ${action}() an empty RDD.`, { name: "UnsupportedOperationException" });
}

export function takeFirst<T>(cluster: Cluster, name: string, node: RddNode, limit: number): Promise<T[]> {
  const settings = cluster.conf.current;
  return take<T>({
    limit,
    numPartitions: node.numPartitions,
    initialPartitions: settings.get("spark.rdd.limit.initialNumPartitions"),
    scaleUpFactor: settings.get("spark.rdd.limit.scaleUpFactor"),
    read: (partitions, wanted) => runAction<T>(cluster, name, node, { kind: "take", limit: wanted }, partitions),
  });
}

/** One entry for each key, by value. `merge` joins a key's later value to its earlier one. */
export function toMap<K, V>(pairs: readonly (readonly [K, V])[], merge: (earlier: V, later: V) => V): Map<K, V> {
  const index = new KeyIndex();
  const values: V[] = [];
  for (const [key, value] of pairs) {
    const place = index.add(key);
    values[place] = place < values.length ? merge(values[place] as V, value) : value;
  }
  return new Map(values.map((value, place) => [index.keys[place] as K, value]));
}

export async function momentsOf(cluster: Cluster, name: string, node: RddNode): Promise<Moments> {
  return concat(await runAction<Moments>(cluster, name, node, { kind: "stats" })).reduce(mergeMoments, noMoments());
}

export async function histogram(
  cluster: Cluster,
  node: RddNode,
  buckets: number | readonly number[],
): Promise<[number[], number[]]> {
  const edges =
    typeof buckets === "number" ? evenEdges(await momentsOf(cluster, "histogram", node), buckets) : [...buckets];
  if (
    typeof buckets !== "number" &&
    (edges.length < 2 || edges.some((edge, at) => !(at === 0 || edge > (edges[at - 1] as number))))
  ) {
    throw illegalArgument("A histogram's buckets must be at least two edges in rising order.");
  }
  const counts = await runAction<number>(cluster, "histogram", node, { kind: "histogram", edges });
  return [edges, edges.slice(1).map((_, bucket) => counts.reduce((sum, each) => sum + (each[bucket] ?? 0), 0))];
}

function evenEdges({ count, min, max }: Moments, buckets: number): number[] {
  if (count === 0 || !Number.isFinite(max - min)) {
    throw illegalArgument(
      "Cannot make even buckets for an RDD that is empty or holds NaN or infinity. Give the edges.",
    );
  }
  return min === max
    ? [min, max]
    : [...Array.from({ length: buckets }, (_, at) => min + (at * (max - min)) / buckets), max];
}

/** Each partition gives a fair sample of its own, and the draws choose among partitions by their sizes. */
export async function takeSample<T>(
  cluster: Cluster,
  node: RddNode,
  withReplacement: boolean,
  size: number,
  seed: number,
): Promise<T[]> {
  const random = seededRandom(seed, -1);
  const results = await runAction<unknown>(cluster, "takeSample", node, { kind: "reservoir", size, seed, keys: false });
  const pools = results.map(([unseen, ...values]) => ({
    unseen: unseen as number,
    values: shuffled(values as T[], random),
  }));
  let unseen = pools.reduce((sum, pool) => sum + pool.unseen, 0);
  const seen: T[] = [];
  const sample: T[] = [];
  while (sample.length < size) {
    const repeatable = withReplacement ? seen.length : 0;
    if (unseen + repeatable === 0) break;
    let draw = Math.floor(random() * (unseen + repeatable));
    const pool = pools.find((each) => (draw -= each.unseen) < 0);
    if (pool !== undefined) {
      pool.unseen--;
      unseen--;
      seen.push(pool.values.pop() as T);
    }
    sample.push(seen.at(pool === undefined ? draw : -1) as T);
  }
  return sample;
}

export async function saveLines(cluster: Cluster, node: RddNode, path: string): Promise<void> {
  const target = localPath(path);
  const written = await commitWrite({
    path: target,
    mode: "ignore",
    ending: "",
    inputs: [],
    run: async (folder) =>
      concat(await runAction<string>(cluster, "saveAsTextFile", node, { kind: "writeLines", folder })),
  });
  if (!written) {
    const message = `Output directory file:${target} already exists. Remove it, or write to another.`;
    throw new SparkError("PATH_ALREADY_EXISTS", message, { name: "FileAlreadyExistsException" });
  }
  // An RDD's files have Hadoop's plain names, without the write's id that a DataFrame's carry.
  for (const name of await readdir(target)) {
    await rename(join(target, name), join(target, name.replace(/^(part-\d+).*/, "$1")));
  }
}

export async function foldAll<T>(values: readonly T[], zero: T, f: (a: T, b: T) => T | Promise<T>): Promise<T> {
  let total = zero;
  for (const value of values) total = await f(total, value);
  return total;
}
