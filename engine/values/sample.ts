import type { Task } from "../executor/kernel.ts";
import { mapBatches } from "./batches.ts";
import { KeyIndex } from "./key-index.ts";
import { asPair, describeValue } from "./keys.ts";
import { poisson, seededRandom } from "./random.ts";
import type { Batches, Pair, Sampling } from "./steps.ts";

/** The seed and the partition decide every draw, so that `randomSplit`'s parts never overlap. */
export async function* sample(
  input: Batches,
  sampling: Sampling,
  seed: number,
  partition: number,
  task: Task,
): Batches {
  const copiesOf = await counter(sampling, seededRandom(seed, partition), task);
  yield* mapBatches(input, (batch) => {
    const kept: unknown[] = [];
    for (const value of batch) for (let copies = copiesOf(value); copies > 0; copies--) kept.push(value);
    return kept;
  });
}

async function counter(sampling: Sampling, random: () => number, task: Task): Promise<(value: unknown) => number> {
  const between = (low: number, high: number): number => {
    const draw = random();
    return Number(draw >= low && draw < high);
  };
  if (sampling.kind === "between") return () => between(sampling.low, sampling.high);
  if (sampling.kind === "poisson") return () => poisson(sampling.mean, random);

  const index = new KeyIndex();
  const fractions: number[] = [];
  for (const [key, fraction] of await task.unpack<Pair[]>(sampling.fractions))
    fractions[index.add(key)] = fraction as number;
  return (value) => {
    const [key] = asPair(value);
    const fraction = fractions[index.find(key)];
    if (fraction === undefined) throw new RangeError(`sampleByKey has no fraction for the key ${describeValue(key)}.`);
    return sampling.withReplacement ? poisson(fraction, random) : between(0, fraction);
  };
}
