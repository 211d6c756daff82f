import type { Packed } from "../closure/sendable.ts";
import type { UserFunction } from "./elements.ts";
import { asPair, compareKeys, describeValue, hashCode } from "./keys.ts";
import { seededRandom } from "./random.ts";
import type { Partitioning } from "./steps.ts";

/** Gives the function from an element of map partition `mapIndex` to its reduce partition. */
export async function router(
  partitioning: Partitioning,
  mapIndex: number,
  unpack: <T>(packed: Packed) => Promise<T>,
): Promise<(element: unknown) => number> {
  const { count } = partitioning;
  const modulo = (number: number): number => {
    const rest = number % count;
    return rest < 0 ? rest + count : rest;
  };
  switch (partitioning.kind) {
    case "hash":
      return (pair) => modulo(hashCode(asPair(pair)[0]));
    case "roundRobin": {
      let position = Math.floor(seededRandom(0, mapIndex)() * count);
      return () => position++ % count;
    }
    case "custom": {
      const partitionOf = await unpack<UserFunction>(partitioning.partitionOf);
      return (pair) => {
        const [key] = asPair(pair);
        const partition = partitionOf(key);
        if (Number.isInteger(partition)) return modulo(partition as number);
        const gave = `${describeValue(partition)} for the key ${describeValue(key)}`;
        throw new TypeError(`A partition function must give an integer, but gave ${gave}.`);
      };
    }
    case "range": {
      const bounds = await unpack<unknown[]>(partitioning.bounds);
      const sortKey = partitioning.sortKey && (await unpack<UserFunction>(partitioning.sortKey));
      return (pair) => {
        const [key] = asPair(pair);
        const below = boundsBelow(bounds, sortKey ? sortKey(key) : key);
        return partitioning.ascending ? below : bounds.length - below;
      };
    }
  }
}

function boundsBelow(bounds: readonly unknown[], key: unknown): number {
  let low = 0;
  for (let high = bounds.length; low < high;) {
    const middle = (low + high) >> 1;
    if (compareKeys(key, bounds[middle]) > 0) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Up to `count − 1` distinct keys that cut the samples, weighted by their partitions' sizes, into even parts. */
export function rangeBounds(samples: readonly { size: number; keys: readonly unknown[] }[], count: number): unknown[] {
  const weighted = samples.flatMap(({ size, keys }) => keys.map((key) => ({ key, weight: size / keys.length })));
  weighted.sort((a, b) => compareKeys(a.key, b.key));
  const step = samples.reduce((sum, { size }) => sum + size, 0) / count;
  const bounds: unknown[] = [];
  let passed = 0;
  for (const { key, weight } of weighted) {
    passed += weight;
    const isDue = bounds.length < count - 1 && passed >= step * (bounds.length + 1);
    if (isDue && (bounds.length === 0 || compareKeys(key, bounds.at(-1)) > 0)) bounds.push(key);
  }
  return bounds;
}
