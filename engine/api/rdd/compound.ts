// Plans that are made of other plans.
import { keywords, wholeNumber } from "./arguments.ts";
import { emptyCollection, foldAll } from "./gather.ts";
import { concat, runAction } from "./jobs.ts";
import { narrow, partitions } from "./narrow.ts";
import { Captured, type Plan, type ValuesNode } from "./plan.ts";
import { cogroup, combineByKey, type Spread } from "./wide.ts";

type Join<T> = (a: T, b: T) => T | Promise<T>;
export type Depth = [depth?: number | { depth: number }];

function asKeys(parent: Plan): Plan {
  return narrow(parent, "map", () => ({ kind: "asKeys" }));
}

function keysOf(parent: Plan, operation: string): Plan {
  return narrow(parent, operation, () => ({ kind: "keys" }));
}

export function reduceByKey(parent: Plan, operation: string, f: unknown, spread: Spread): Plan {
  const merge = Captured.function(f, operation);
  return combineByKey(parent, operation, spread, [merge], () => ({ kind: "reduce", merge: merge.packed }));
}

export function aggregateByKey(
  parent: Plan,
  operation: string,
  parts: [zero: unknown, add: unknown, merge: unknown],
  spread: Spread,
): Plan {
  const zero = new Captured(parts[0]);
  const add = Captured.function(parts[1], operation);
  const merge = Captured.function(parts[2], operation);
  return combineByKey(parent, operation, spread, [zero, add, merge], () => ({
    kind: "aggregate",
    zero: zero.packed,
    add: add.packed,
    merge: merge.packed,
  }));
}

export function groupByKey(parent: Plan, operation: string, spread: Spread): Plan {
  return combineByKey(parent, operation, spread, [], () => ({ kind: "group" }));
}

export function distinct(parent: Plan, spread: Spread): Plan {
  return keysOf(
    reduceByKey(asKeys(parent), "distinct", (first: unknown) => first, spread),
    "distinct",
  );
}

export function intersection(left: Plan, right: Plan, spread: Spread): Plan {
  return cogroup(asKeys(left), [asKeys(right)], "intersection", spread, "intersect");
}

export function subtract(left: Plan, right: Plan, spread: Spread): Plan {
  return keysOf(cogroup(asKeys(left), [asKeys(right)], "subtract", spread, "subtract"), "subtract");
}

export function treeAggregate<T, U>(
  parent: Plan,
  zero: U,
  add: (total: U, element: T) => U | Promise<U>,
  merge: Join<U>,
  args: Depth,
): (node: ValuesNode) => Promise<U> {
  async function foldPartition(elements: Iterable<T>): Promise<U[]> {
    let total = zero;
    for (const element of elements) {
      const next = add(total, element);
      total = next instanceof Promise ? await next : next;
    }
    return [total];
  }
  const totals = reduceInTree(partitions(parent, foldPartition, false, false), "treeAggregate", merge, args);
  return async (node) => (node.numPartitions === 0 ? zero : ((await totals(node))[0] as U));
}

export function treeReduce<T>(parent: Plan, f: Join<T>, args: Depth): (node: ValuesNode) => Promise<T> {
  const totals = reduceInTree(parent, "treeReduce", f, args);
  return async (node) => {
    const results = await totals(node);
    if (results.length === 0) throw emptyCollection("treeReduce");
    return results[0] as T;
  };
}

/** Adds a shuffle for each level that leaves the driver less to join than it costs, as Spark does. Gives one value or none. */
function reduceInTree<T>(leaves: Plan, name: string, f: Join<T>, args: Depth): (node: ValuesNode) => Promise<T[]> {
  const depth = wholeNumber(keywords<{ depth: number }>(args, "depth").depth ?? 2, "depth", 1);
  const reduce = Captured.function(f, name).packed;
  leaves.capture();
  return async ({ numPartitions }) => {
    const scale = Math.max(2, Math.ceil(numPartitions ** (1 / depth)));
    let level = leaves;
    for (let count = numPartitions; count > scale + Math.ceil(count / scale);) {
      count = Math.floor(count / scale);
      const keyed = partitions(level, keyByPartition(count), true, false);
      level = narrow(reduceByKey(keyed, name, f, { count, custom: null }), name, () => ({ kind: "values" }));
    }
    const totals = concat(await runAction<T>(leaves.cluster, name, await level.node(), { kind: "reduce", f: reduce }));
    return totals.length === 0 ? [] : [await foldAll(totals.slice(1), totals[0] as T, f)];
  };
}

function keyByPartition(count: number): (index: number, elements: Iterable<unknown>) => Iterable<unknown> {
  return function* (index, elements) {
    for (const element of elements) yield [index % count, element];
  };
}
