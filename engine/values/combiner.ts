import type { Packed } from "../closure/sendable.ts";
import type { Task } from "../executor/kernel.ts";
import type { UserFunction } from "./elements.ts";
import { deserialize, isPlain, serialize } from "./serializer.ts";
import type { Combining } from "./steps.ts";

/** How one key's values become one. Any of the three may give a promise. */
export interface Combiner {
  create(value: unknown): unknown;
  add(combined: unknown, value: unknown): unknown;
  merge(combined: unknown, other: unknown): unknown;
  /** Whether it keeps every value, so that its size is that of its input. */
  readonly keepsAll?: true;
}

function append(list: unknown[], values: readonly unknown[]): unknown[] {
  for (const value of values) list.push(value);
  return list;
}

const GROUP: Combiner = {
  keepsAll: true,
  create: (value) => [value],
  add: (list: unknown[], value) => {
    list.push(value);
    return list;
  },
  merge: append,
};

/** Gathers one side's values into that side's list of a cogroup. */
export function sideCombiner(side: number, sides: number): Combiner {
  function add(lists: unknown[][], value: unknown): unknown[][] {
    lists[side]?.push(value);
    return lists;
  }
  function create(value: unknown): unknown[][] {
    const lists: unknown[][] = [];
    for (let index = 0; index < sides; index++) lists.push(index === side ? [value] : []);
    return lists;
  }
  return {
    keepsAll: true,
    add,
    create,
    merge: (lists: unknown[][], others: unknown[][]) => lists.map((list, index) => append(list, others[index] ?? [])),
  };
}

/** For input that is combined already. */
export function merging(combiner: Combiner): Combiner {
  const merge = combiner.merge.bind(combiner);
  return { ...combiner, create: (combined) => combined, add: merge, merge };
}

export async function combinerOf(combining: Combining, task: Task): Promise<Combiner> {
  if (combining.kind === "group") return GROUP;
  const open = (packed: Packed): Promise<UserFunction> => task.unpack<UserFunction>(packed);
  const merge = await open(combining.merge);
  if (combining.kind === "reduce") return { create: (value) => value, add: merge, merge };
  const add = await open(combining.add);
  if (combining.kind === "combine") return { create: await open(combining.create), add, merge };

  // Each key starts from its own copy of the zero, since `add` may change it.
  const zero = await task.unpack(combining.zero);
  if (typeof zero !== "object") return { create: (value) => add(zero, value), add, merge };
  const bytes = serialize([zero]);
  const create = isPlain(bytes)
    ? (value: unknown) => add((deserialize(Buffer.from(bytes)) as unknown[])[0], value)
    : async (value: unknown) => add((await deserialize(Buffer.from(bytes)))[0], value);
  return { create, add, merge };
}
