import type { Dependency, RddNode } from "./lineage.ts";

/** Where slice `index` of `count` begins among `total` items, as Spark cuts them. */
export function sliceStart(index: number, count: number, total: number): number {
  return Number((BigInt(index) * BigInt(total)) / BigInt(count));
}

/** Neighbouring partitions in at most `wanted` groups. */
export function coalesce(parent: RddNode, wanted: number): { numPartitions: number; dependency: Dependency } {
  const numPartitions = Math.min(wanted, parent.numPartitions);
  function partitionsOf(partition: number): number[] {
    const start = sliceStart(partition, numPartitions, parent.numPartitions);
    const end = sliceStart(partition + 1, numPartitions, parent.numPartitions);
    return Array.from({ length: end - start }, (_, index) => start + index);
  }
  return { numPartitions, dependency: { kind: "narrow", parent, partitionsOf } };
}
