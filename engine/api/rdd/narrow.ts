// Plans of the transformations that need no shuffle.
import { illegalArgument } from "../../errors.ts";
import { CONCAT } from "../../executor/any-kernel.ts";
import type { Cluster } from "../../scheduler/cluster.ts";
import { coalesce as groupPartitions } from "../../scheduler/coalesce.ts";
import { type Dependency, oneToOne, type RddNode } from "../../scheduler/lineage.ts";
import type { ElementOperation, Operator } from "../../values/steps.ts";
import { runAction } from "./jobs.ts";
import { Captured, type KeyPartitioner, type NodeSpec, Plan, type Recipe, type ValuesNode } from "./plan.ts";

export function samePartitioner(a: KeyPartitioner | null, b: KeyPartitioner | null): boolean {
  return a !== null && b !== null && a.count === b.count && a.identity === b.identity;
}

/** A plan with one parent. */
export function derive(
  parent: Plan,
  operation: string,
  captures: Recipe["captures"],
  build: (parent: ValuesNode) => NodeSpec | Promise<NodeSpec>,
): Plan {
  return new Plan(parent.cluster, {
    operation,
    captures,
    parents: [parent],
    build: ([node]) => build(node as ValuesNode),
  });
}

function perPartition(node: ValuesNode, operator: () => Operator, keepsKeys: boolean): NodeSpec {
  const { numPartitions } = node;
  const partitioner = keepsKeys ? node.partitioner : null;
  return { className: "MapPartitionsRDD", numPartitions, dependencies: [oneToOne(node)], partitioner, operator };
}

/** `keepsKeys` says that each key stays in its partition, so that the partitioner still holds. */
export function narrow(
  parent: Plan,
  operation: string,
  operator: () => Operator,
  { keepsKeys = false, captures = [] }: { keepsKeys?: boolean; captures?: Recipe["captures"] } = {},
): Plan {
  return derive(parent, operation, captures, (node) => perPartition(node, operator, keepsKeys));
}

export function each(parent: Plan, operation: ElementOperation, f: unknown, keepsKeys = false): Plan {
  const captured = Captured.function(f, operation);
  return narrow(parent, operation, () => ({ kind: "each", operation, f: captured.packed }), {
    keepsKeys,
    captures: [captured],
  });
}

export function partitions(parent: Plan, f: unknown, withIndex: boolean, keepsKeys: boolean): Plan {
  const operation = withIndex ? "mapPartitionsWithIndex" : "mapPartitions";
  const captured = Captured.function(f, operation);
  return narrow(parent, operation, () => ({ kind: "partitions", f: captured.packed, withIndex }), {
    keepsKeys,
    captures: [captured],
  });
}

export function coalesce(parent: Plan, count: number): Plan {
  return derive(parent, "coalesce", [], (node) => {
    const { numPartitions, dependency } = groupPartitions(node, count);
    return { className: "CoalescedRDD", numPartitions, dependencies: [dependency], operator: () => CONCAT };
  });
}

export function union(cluster: Cluster, parents: readonly Plan[]): Plan {
  function build(nodes: ValuesNode[]): NodeSpec {
    const partitioner = nodes[0]?.partitioner ?? null;
    const operator = (): typeof CONCAT => CONCAT;
    if (partitioner && nodes.every((node) => samePartitioner(node.partitioner, partitioner))) {
      const className = "PartitionerAwareUnionRDD";
      return { className, numPartitions: partitioner.count, dependencies: nodes.map(oneToOne), partitioner, operator };
    }
    let numPartitions = 0;
    const dependencies = nodes.map((parent): Dependency => {
      const first = numPartitions;
      numPartitions += parent.numPartitions;
      return {
        kind: "narrow",
        parent,
        partitionsOf: (at) => (at >= first && at < first + parent.numPartitions ? [at - first] : []),
      };
    });
    return { className: "UnionRDD", numPartitions, dependencies, operator };
  }
  return new Plan(cluster, { operation: "union", parents, build });
}

function ofTwo(left: Plan, right: Plan, operation: string, build: (left: RddNode, right: RddNode) => NodeSpec): Plan {
  return new Plan(left.cluster, {
    operation,
    parents: [left, right],
    build: ([a, b]) => build(a as RddNode, b as RddNode),
  });
}

export function cartesian(left: Plan, right: Plan): Plan {
  return ofTwo(left, right, "cartesian", (a, b) => ({
    className: "CartesianRDD",
    numPartitions: a.numPartitions * b.numPartitions,
    dependencies: [
      { kind: "narrow", parent: a, partitionsOf: (at) => [Math.floor(at / b.numPartitions)] },
      { kind: "narrow", parent: b, partitionsOf: (at) => [at % b.numPartitions] },
    ],
    operator: () => ({ kind: "cartesian" }),
  }));
}

export function zip(left: Plan, right: Plan): Plan {
  return ofTwo(left, right, "zip", (a, b) => {
    if (a.numPartitions !== b.numPartitions) {
      throw illegalArgument(
        `Can't zip RDDs with unequal numbers of partitions: ${a.numPartitions} and ${b.numPartitions}.`,
      );
    }
    const dependencies = [oneToOne(a), oneToOne(b)];
    return {
      className: "ZippedPartitionsRDD2",
      numPartitions: a.numPartitions,
      dependencies,
      operator: () => ({ kind: "zip" }),
    };
  });
}

/** Counts all partitions but the last, by a job, to learn where each starts. */
export function zipWithIndex(parent: Plan): Plan {
  return derive(parent, "zipWithIndex", [], async (node) => {
    const earlier = Array.from({ length: Math.max(0, node.numPartitions - 1) }, (_, partition) => partition);
    const counts =
      earlier.length > 0
        ? await runAction<number>(parent.cluster, "zipWithIndex", node, { kind: "count" }, earlier)
        : [];
    let total = 0;
    const starts = [0, ...counts.map(([count = 0]) => (total += count))];
    const spec = perPartition(node, () => ({ kind: "number" }), false);
    return { ...spec, className: "ZippedWithIndexRDD", splitData: (at) => [starts[at], 1] };
  });
}

export function zipWithUniqueId(parent: Plan): Plan {
  return derive(parent, "zipWithUniqueId", [], (node) => {
    const { numPartitions } = node;
    return { ...perPartition(node, () => ({ kind: "number" }), false), splitData: (at) => [at, numPartitions] };
  });
}
