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
  const chunks: T[][] = [];
  // In chunks, since a call takes only so many arguments.
  for (let start = 0; start < lists.length; start += 10_000)
    chunks.push(([] as T[]).concat(...lists.slice(start, start + 10_000)));
  return chunks.length <= 1 ? (chunks[0] ?? []) : concat(chunks);
}
