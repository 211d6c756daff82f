import { describeValue } from "./keys.ts";

/** Count, mean and squared deviations, kept in a form that loses no precision when merged. */
export interface Moments {
  count: number;
  mean: number;
  squares: number;
  min: number;
  max: number;
}

export function noMoments(): Moments {
  return { count: 0, mean: 0, squares: 0, min: Infinity, max: -Infinity };
}

export function asNumber(value: unknown): number {
  if (typeof value === "number" || typeof value === "bigint") return Number(value);
  throw new TypeError(`This action needs numbers, but an element is ${describeValue(value)}.`);
}

export function addValue(moments: Moments, value: number): void {
  const delta = value - moments.mean;
  moments.mean += delta / ++moments.count;
  moments.squares += delta * (value - moments.mean);
  moments.min = Math.min(moments.min, value);
  moments.max = Math.max(moments.max, value);
}

export function mergeMoments(a: Moments, b: Moments): Moments {
  if (a.count === 0 || b.count === 0) return a.count === 0 ? b : a;
  const count = a.count + b.count;
  const delta = b.mean - a.mean;
  return {
    count,
    mean: a.mean + (delta * b.count) / count,
    squares: a.squares + b.squares + (delta * delta * a.count * b.count) / count,
    min: Math.min(a.min, b.min),
    max: Math.max(a.max, b.max),
  };
}

/** Adds numbers, or bigints. A BIGINT column gives both kinds, so whole numbers join a bigint sum. */
export function addExactly(total: number | bigint, term: unknown): number | bigint {
  if (typeof term !== "bigint" && typeof total === "number") return total + asNumber(term);
  const terms = [total, typeof term === "bigint" ? term : asNumber(term)] as const;
  const whole = terms.every((each) => typeof each === "bigint" || Number.isInteger(each));
  return whole ? BigInt(terms[0]) + BigInt(terms[1]) : Number(terms[0]) + Number(terms[1]);
}
