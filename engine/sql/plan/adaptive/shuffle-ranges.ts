// The arithmetic of merging small shuffle partitions and cutting large ones.
import type { ShuffleIndex } from "../../../scheduler/lineage.ts";

/** From `start` up to `end`. */
export type Run = [start: number, end: number];

export function sum(sizes: Iterable<number>): number {
  let total = 0;
  for (const size of sizes) total += size;
  return total;
}

export function partitionSizes(indexes: readonly ShuffleIndex[]): number[] {
  const sizes = Array.from(indexes[0]?.bytes ?? [], () => 0);
  for (const { bytes } of indexes) for (const [partition, size] of bytes.entries()) sizes[partition]! += size;
  return sizes;
}

export function median(sizes: readonly number[]): number {
  const sorted = sizes.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return Math.max(1, (sorted[Math.floor(middle)]! + sorted[Math.ceil(middle)]!) / 2);
}

/** Joins neighbours up to `target`. A run below `least` then goes to its smaller neighbour, and an empty one is dropped. */
export function mergeRuns(sizes: readonly number[], target: number, least: number): Run[] {
  const runs: { start: number; end: number; size: number }[] = [];
  let open = { start: 0, end: 0, size: 0 };
  const close = (): void => {
    const previous = runs.at(-1);
    if (open.size < least && previous !== undefined) {
      previous.end = open.end;
      previous.size += open.size;
    } else if (open.size > 0) {
      runs.push(open);
    }
    open = { start: open.end, end: open.end, size: 0 };
  };
  for (const size of sizes) {
    const canEnd = open.size >= least || (runs.at(-1)?.size ?? Infinity) < size;
    if (open.end > open.start && open.size + size > target && canEnd) close();
    open.end++;
    open.size += size;
  }
  close();
  return runs.map(({ start, end }) => [start, end]);
}

const SMALL_PIECE = 0.2;
const TOLERATED_EXCESS = 1.2;

/** Cuts one partition between map tasks, whose shares of it are `sizes`, into pieces of about `target`. */
export function cutRuns(sizes: readonly number[], target: number): Run[] {
  const greedy: { start: number; end: number; size: number }[] = [];
  for (const [map, size] of sizes.entries()) {
    const last = greedy.at(-1);
    if (last === undefined || last.size + size > target) greedy.push({ start: map, end: map + 1, size });
    else Object.assign(last, { end: map + 1, size: last.size + size });
  }
  const pieces: typeof greedy = [];
  for (const piece of greedy) {
    const last = pieces.at(-1);
    const joins =
      last !== undefined &&
      (last.size + piece.size < target * TOLERATED_EXCESS || Math.min(last.size, piece.size) < target * SMALL_PIECE);
    if (joins) Object.assign(last, { end: piece.end, size: last.size + piece.size });
    else pieces.push(piece);
  }
  return pieces.map(({ start, end }) => [start, end]);
}
