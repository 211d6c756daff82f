import { illegalArgument } from "../../errors.ts";
import type { Sampling } from "../../values/steps.ts";
import { fraction, keywords, seedOrRandom } from "./arguments.ts";
import { narrow } from "./narrow.ts";
import { Captured, type Plan } from "./plan.ts";

export type Seed = [seed?: number | { seed: number }];

/** With replacement, a fraction is the number of copies of each element. */
const MOST_COPIES = 10_000;

function seedOf(args: Seed): number {
  return seedOrRandom(keywords<{ seed: number }>(args, "seed").seed);
}

function sampled(parent: Plan, operation: string, sampling: Sampling, seed: number): Plan {
  return narrow(parent, operation, () => ({ kind: "sample", sampling, seed }), { keepsKeys: true });
}

export function sample(parent: Plan, withReplacement: boolean, share: number, args: Seed): Plan {
  if (typeof withReplacement !== "boolean") throw illegalArgument("Call sample(withReplacement, fraction, seed).");
  const sampling: Sampling = withReplacement
    ? { kind: "poisson", mean: fraction(share, MOST_COPIES) }
    : { kind: "between", low: 0, high: fraction(share, 1) };
  return sampled(parent, "sample", sampling, seedOf(args));
}

export function sampleByKey(
  parent: Plan,
  withReplacement: boolean,
  shares: Map<unknown, number> | Record<string, number>,
  args: Seed,
): Plan {
  // An object's keys are all text, so one that reads as a number stands for that number too.
  const entries =
    shares instanceof Map
      ? [...shares]
      : Object.entries(shares).flatMap(([key, share]) => [
          [key, share] as const,
          [String(Number(key)) === key ? Number(key) : key, share] as const,
        ]);
  for (const [, share] of entries) fraction(share, withReplacement ? MOST_COPIES : 1);
  return sampled(
    parent,
    "sampleByKey",
    { kind: "byKey", fractions: new Captured(entries).packed, withReplacement },
    seedOf(args),
  );
}

export function randomSplit(parent: Plan, weights: readonly number[], args: Seed): Plan[] {
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  if (!(total > 0 && total < Infinity) || weights.some((weight) => weight < 0)) {
    throw illegalArgument("The weights of randomSplit must not be negative, and must add up to more than 0.");
  }
  const seed = seedOf(args);
  let passed = 0;
  return weights.map((weight) => {
    const low = passed / total;
    passed += weight;
    return sampled(parent, "randomSplit", { kind: "between", low, high: passed / total }, seed);
  });
}
