import { randomInt } from "node:crypto";
import { illegalArgument } from "../../errors.ts";
import type { Query } from "../../sql/session/query.ts";
import type { ParsedPlan } from "../../sql/tree/parsed-plan.ts";
import { isOrderable } from "../../sql/types/data-type.ts";
import { keywords } from "./arguments.ts";

export type Seed = number | bigint;

export interface SampleOptions {
  readonly withReplacement?: boolean;
  readonly fraction?: number;
  readonly seed?: Seed;
}

export function seedOf(seed: Seed | undefined): bigint {
  return BigInt(seed ?? randomInt(2 ** 47));
}

export function samplePlan(child: ParsedPlan, args: readonly unknown[]): ParsedPlan {
  const positional = typeof args[0] === "number" ? [false, ...args.slice(0, 2)] : args;
  const {
    withReplacement = false,
    fraction,
    seed,
  } = keywords<SampleOptions>(["withReplacement", "fraction", "seed"], ...positional);
  if (typeof fraction !== "number" || !(fraction >= 0 && (withReplacement || fraction <= 1))) {
    throw illegalArgument(
      `Sampling fraction (${fraction}) must be on interval [0, 1], or nonnegative with replacement.`,
    );
  }
  return { kind: "sample", lowerBound: 0, upperBound: fraction, withReplacement, seed: seedOf(seed), child };
}

/** Each part's share of the range from 0 to 1. */
export function splitBounds(weights: readonly number[]): [lower: number, upper: number][] {
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  if (!(total > 0) || weights.some((weight) => weight < 0)) {
    throw illegalArgument(`Weights must be nonnegative, with a positive sum, but got [${weights.join(", ")}].`);
  }
  let passed = 0;
  return weights.map((weight) => [passed, (passed += weight / total)]);
}

/** Partitions are sorted first, so that every part draws the same number for the same row. */
export function splitPlan(input: Query, [lowerBound, upperBound]: readonly [number, number], seed: bigint): ParsedPlan {
  const order = input.output.filter(({ type }) => isOrderable(type));
  const child: ParsedPlan =
    order.length > 0 ? { kind: "orderBy", order, global: false, child: input.asChild } : input.asChild;
  return { kind: "sample", lowerBound, upperBound, withReplacement: false, seed, child };
}
