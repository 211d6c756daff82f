// Operators that need JavaScript for each row, and so work on pages.
import { types as is } from "node:util";
import { type Batches, narrow } from "../batch.ts";
import { columnsOf } from "../columns.ts";
import { fromValues } from "../pages/from-values.ts";
import { type Page, type Vector, vectorOf } from "../pages/page.ts";
import { takePages } from "../pages/rearrange.ts";
import { toValues } from "../pages/to-values.ts";
import { XorShiftRandom } from "../random.ts";
import { named, namesOf, select, sqlOf, typesOf } from "../sql.ts";
import type { RowState, Sample, StateColumn, Udf, UdfCall } from "../steps.ts";
import type { Scope } from "./scope.ts";

/** An increasing id has the partition above this many bits. */
const ROW_ID_BITS = 33n;

export function sample({ input, lowerBound, upperBound, withReplacement, seed }: Sample, scope: Scope): Batches {
  const types = typesOf(columnsOf(input));
  const random = new XorShiftRandom(seed + BigInt(scope.split.partition));
  function copies(): number {
    if (withReplacement) return random.nextPoisson(upperBound - lowerBound);
    const draw = random.nextDouble();
    return Number(draw >= lowerBound && draw < upperBound);
  }
  async function* pages(): AsyncIterable<Page> {
    for await (const page of scope.context.readAll(scope.run(input), types)) {
      const rows: number[] = [];
      for (let row = 0; row < page.rows; row++) for (let left = copies(); left > 0; left--) rows.push(row);
      yield* takePages(page, Int32Array.from(rows));
    }
  }
  return scope.context.batchesOf(pages(), types);
}

/** Gives the column's next so many values on each call. */
function stateOf(state: StateColumn, partition: number): (rows: number) => Vector {
  if ("seed" in state) {
    const random = new XorShiftRandom(state.seed + BigInt(partition));
    const next = state.kind === "rand" ? () => random.nextDouble() : () => random.nextGaussian();
    return (rows) => vectorOf(new Float64Array(rows).map(next));
  }
  if (state.kind === "partitionId") return (rows) => vectorOf(new Int32Array(rows).fill(partition));
  let id = BigInt(partition) << ROW_ID_BITS;
  return (rows) => vectorOf(new BigInt64Array(rows).map(() => id++));
}

export async function* rowState(operator: RowState, scope: Scope): Batches {
  const { input, states } = operator;
  const { partition } = scope.split;
  const from = columnsOf(input);
  if (states.every(({ kind }) => kind === "partitionId")) {
    const expressions = [...namesOf(from), ...states.map(() => `${partition}::INTEGER`)];
    for await (const batch of scope.run(input))
      yield narrow(batch, (sql) => select(expressions, named(sql, from)), "exactly");
    return;
  }
  const columns = states.map((state) => stateOf(state, partition));
  async function* pages(): AsyncIterable<Page> {
    for await (const { rows, vectors } of scope.context.readAll(scope.run(input), typesOf(from))) {
      yield { rows, vectors: [...vectors, ...columns.map((next) => next(rows))] };
    }
  }
  yield* scope.context.batchesOf(pages(), typesOf(columnsOf(operator)));
}

type UserFunction = (...args: unknown[]) => unknown;

async function callEach(fn: UserFunction, args: readonly unknown[][], rows: number): Promise<unknown[]> {
  const [first] = args;
  const results: unknown[] = [];
  for (let row = 0; row < rows; row++) {
    const result = args.length === 1 ? fn(first![row]) : fn(...args.map((values) => values[row]));
    results.push(typeof result === "object" && is.isPromise(result) ? await result : result);
  }
  return results;
}

export function udf(operator: Udf, { context, timeZone, run }: Scope): Batches {
  const { input, calls } = operator;
  const from = columnsOf(input);
  const passed = from.map(({ name, type }) => ({ sql: name, type }));
  // An argument that is a column of the input is read only once.
  const computed = calls.flatMap(({ args }) => args).filter(({ sql }) => !namesOf(from).includes(sql));
  const read = [...passed, ...computed];
  const places = sqlOf(read);

  async function resultOf({ args, type }: UdfCall, fn: UserFunction, { rows, vectors }: Page): Promise<Vector> {
    const values = args.map((arg) => toValues(vectors[places.indexOf(arg.sql)]!, arg.type));
    return fromValues(await callEach(fn, values, rows), type, timeZone);
  }
  async function* pages(): AsyncIterable<Page> {
    const functions = await Promise.all(calls.map(({ fn }) => context.task.unpack<UserFunction>(fn)));
    for await (const batch of run(input)) {
      const source = computed.length === 0 ? batch : { sql: select(places, named(batch.sql, from)) };
      for await (const page of context.read(source, typesOf(read))) {
        const vectors = page.vectors.slice(0, from.length);
        for (const [index, call] of calls.entries()) vectors.push(await resultOf(call, functions[index]!, page));
        yield { rows: page.rows, vectors };
      }
    }
  }
  return context.batchesOf(pages(), typesOf(columnsOf(operator)));
}
