// The operations that call a user's function once for each element. An async one is awaited before the next call.
import type { Task } from "../executor/kernel.ts";
import { Batcher } from "./batches.ts";
import { asPair, describeValue } from "./keys.ts";
import type { Batches, ElementOperation, Pair } from "./steps.ts";

export type UserFunction = (...values: unknown[]) => unknown;

const DROP = Symbol("drop");

interface Operation {
  /** Whether the function sees only a pair's value. */
  readonly onValues?: true;
  /** Whether the function gives any number of results. */
  readonly flat?: true;
  output(element: unknown, result: unknown): unknown;
}

const OPERATIONS: Record<ElementOperation, Operation> = {
  map: { output: (_, result) => result },
  filter: { output: (element, keep) => (keep ? element : DROP) },
  keyBy: { output: (element, key) => [key, element] },
  mapValues: { onValues: true, output: (pair, value) => [(pair as Pair)[0], value] },
  flatMap: { flat: true, output: (_, result) => result },
  flatMapValues: { onValues: true, flat: true, output: (pair, value) => [(pair as Pair)[0], value] },
};

/** Called for every element. `instanceof` alone is slow on numbers and strings. */
export function isPromise(value: unknown): value is Promise<unknown> {
  return typeof value === "object" && value instanceof Promise;
}

function isAsyncIterable(value: unknown): value is AsyncIterable<unknown> {
  return typeof value === "object" && value !== null && Symbol.asyncIterator in value;
}

function asIterable(value: unknown, operation: string): Iterable<unknown> {
  if (typeof (value as Partial<Iterable<unknown>> | null)?.[Symbol.iterator] === "function")
    return value as Iterable<unknown>;
  throw new TypeError(
    `The function given to ${operation} must return an array or other iterable, not ${describeValue(value)}.`,
  );
}

export async function* eachElement(input: Batches, name: ElementOperation, f: UserFunction, task: Task): Batches {
  const operation = OPERATIONS[name];
  const { onValues, flat } = operation;
  const batcher = new Batcher();
  for await (const batch of input) {
    for (let index = 0; index < batch.length; index++) {
      const element = batch[index];
      let result = f(onValues ? asPair(element)[1] : element);
      if (isPromise(result)) {
        result = await result;
        await task.pause();
      }
      if (!flat) {
        const output = operation.output(element, result);
        if (output !== DROP && batcher.add(output)) yield batcher.take();
      } else if (Array.isArray(result)) {
        for (let place = 0; place < result.length; place++) {
          if (batcher.add(operation.output(element, result[place]))) yield batcher.take();
        }
      } else {
        yield* spread(result, name, (item) => operation.output(element, item), batcher, task);
      }
    }
    if (batcher.values.length > 0) yield batcher.take();
    await task.pause();
  }
}

/** Adds all that a function returned, which may be endless or async, and gives the batches that it fills. */
export async function* spread(
  result: unknown,
  operation: string,
  output: (item: unknown) => unknown,
  batcher: Batcher,
  task: Task,
): Batches {
  if (isAsyncIterable(result)) {
    for await (const item of result) {
      if (batcher.add(output(item))) yield batcher.take();
      await task.pause();
    }
    return;
  }
  for (const item of asIterable(result, operation)) {
    if (!batcher.add(output(item))) continue;
    yield batcher.take();
    await task.pause();
  }
}
