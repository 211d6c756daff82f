import type { Cluster } from "../../scheduler/cluster.ts";
import type { RddNode } from "../../scheduler/lineage.ts";
import { deserialize } from "../../values/serializer.ts";
import type { Action, ActionStep } from "../../values/steps.ts";

/** Runs one job, and gives each partition's list of values. */
export async function runAction<T>(
  cluster: Cluster,
  name: string,
  node: RddNode,
  action: Action,
  partitions?: readonly number[],
): Promise<T[][]> {
  const step: ActionStep = { kernel: "values", ...action };
  const results = await cluster.runJob<Uint8Array[]>({ name, node, action: step, ...(partitions && { partitions }) });
  const lists: T[][] = [];
  for (const batches of results)
    lists.push(concat(await Promise.all(batches.map(async (bytes) => deserialize(bytes)))) as T[]);
  return lists;
}

/** As `flat()`, which is many times slower on millions of values. */
export function concat<T>(lists: readonly (readonly T[])[]): T[] {
  const all: T[] = [];
  for (const list of lists) for (const value of list) all.push(value);
  return all;
}
