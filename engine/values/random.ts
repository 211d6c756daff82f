import { mix } from "./keys.ts";

/** Uniform numbers from 0 up to 1. The same seed and stream give the same numbers, so a recomputation agrees. */
export function seededRandom(seed: number, stream: number): () => number {
  let state = mix(mix(seed | 0) ^ mix(Math.floor(seed / 2 ** 32) + 1)) ^ mix(stream + 0x632be5ab);
  const stride = mix(state + 1) | 1;
  return () => (mix((state = (state + stride) | 0)) >>> 0) / 2 ** 32;
}

/** A Poisson count, as the number of arrivals in `mean` units of time. */
export function poisson(mean: number, random: () => number): number {
  let count = 0;
  for (let time = -Math.log(1 - random()); time < mean; time -= Math.log(1 - random())) count++;
  return count;
}

export function shuffled<T>(values: readonly T[], random: () => number): T[] {
  const ranked = values.map((value) => ({ value, rank: random() }));
  return ranked.sort((a, b) => a.rank - b.rank).map(({ value }) => value);
}
