import { isDeepStrictEqual } from "node:util";
import type { Value } from "../../types/value.ts";
import { giving } from "./routine.ts";

/** The count, the mean, and the sums of the second, third and fourth powers of distances from the mean. */
type Moments = readonly [n: number, mean: number, m2: number, m3: number, m4: number];

const NO_MOMENTS: Moments = [0, 0, 0, 0, 0];

/** Below these estimates, for 4 to 18 index bits, HyperLogLog++ counts empty registers instead. */
const LINEAR_LIMITS = [10, 20, 40, 80, 220, 400, 900, 1800, 3100, 6500, 15_500, 20_000, 50_000, 120_000, 350_000];
export const MIN_INDEX_BITS = 4;
const MAX_RANK = 64;

/** Pébay's pairwise update, which does not cancel as sums of raw powers do. */
function mergeMoments([n1, mean1, a2, a3, a4]: Moments, [n2, mean2, b2, b3, b4]: Moments): Moments {
  const n = n1 + n2;
  const delta = mean2 - mean1;
  const step = n === 0 ? 0 : delta / n;
  return [
    n,
    mean1 + step * n2,
    a2 + b2 + delta * step * n1 * n2,
    a3 + b3 + step * step * delta * n1 * n2 * (n1 - n2) + 3 * step * (n1 * b2 - n2 * a2),
    a4 +
      b4 +
      step ** 3 * delta * n1 * n2 * (n1 * n1 - n1 * n2 + n2 * n2) +
      6 * step * step * (n1 * n1 * b2 + n2 * n2 * a2) +
      4 * step * (n1 * b3 - n2 * a3),
  ];
}

/** The place, from 1, of the entry in which the running total of counts reaches the rank. */
function placeOfRank(counts: readonly bigint[], rank: number): number {
  let total = 0;
  return counts.findIndex((count) => (total += Number(count)) >= rank) + 1 || counts.length;
}

/** The entries are sorted values with counts, and may repeat a value. Of tied values, the first wins. */
function placeOfMode(entries: readonly (readonly [Value, bigint])[]): number {
  let best = { place: 0, total: 0n };
  let total = 0n;
  for (const [index, [value, count]] of entries.entries()) {
    total = count + (isDeepStrictEqual(value, entries[index - 1]?.[0]) ? total : 0n);
    if (total > best.total) best = { place: index + 1, total };
  }
  return best.place;
}

/** Each mark is a register's index times 64, plus a rank that was seen in it. */
function distinctEstimate(marks: readonly number[], indexBits: number): number {
  const size = 2 ** indexBits;
  const registers = new Uint8Array(size);
  for (const mark of marks) registers[mark >> 6] = Math.max(registers[mark >> 6] ?? 0, mark % MAX_RANK);
  const empty = registers.reduce((count, rank) => count + (rank === 0 ? 1 : 0), 0);
  const linear = size * Math.log(size / empty);
  if (linear <= (LINEAR_LIMITS[indexBits - MIN_INDEX_BITS] ?? size * 2.5)) return Math.round(linear);
  const alpha = [0.673, 0.697, 0.709][indexBits - MIN_INDEX_BITS] ?? 0.7213 / (1 + 1.079 / size);
  const filled = registers.reduce((sum, rank) => sum + (rank === 0 ? 0 : 2 ** -rank), 0);
  const raw = (alpha * size * size) / (filled + empty);
  // In between, Spark subtracts a bias from measured tables. Ertl's estimator needs none, and is as accurate.
  return Math.round(raw >= 5 * size ? raw : (alpha * size * size) / (filled + size * ertlSigma(empty / size)));
}

function ertlSigma(share: number): number {
  let sum = share;
  for (let power = share * share, weight = 1; power * weight > Number.EPSILON * sum; power *= power, weight *= 2)
    sum += power * weight;
  return sum;
}

function registerMark(hash: bigint, indexBits: number): number {
  const rest = BigInt.asUintN(64, (hash << BigInt(indexBits)) | (1n << BigInt(indexBits - 1)));
  const high = Number(rest >> 32n);
  const zeros = high === 0 ? 32 + Math.clz32(Number(rest)) : Math.clz32(high);
  return Number(BigInt.asUintN(64, hash) >> BigInt(64 - indexBits)) * MAX_RANK + zeros + 1;
}

export const STATISTICS_ROUTINES = {
  momentsOf: giving("texts", (values: readonly number[]) =>
    values.reduce<Moments>((sum, value) => mergeMoments(sum, [1, value, 0, 0, 0]), NO_MOMENTS).map(String),
  ),
  mergeMoments: giving("texts", (parts: readonly Moments[]) => parts.reduce(mergeMoments, NO_MOMENTS).map(String)),
  placeOfRank: giving("long", placeOfRank),
  placeOfMode: giving("long", placeOfMode),
  registerMark: giving("integer", registerMark),
  distinctEstimate: giving("long", distinctEstimate),
};
