import { illegalArgument } from "../../errors.ts";
import { describeValue } from "../../values/keys.ts";

/** Far above real use: each partition costs the driver memory before any task runs. */
const MAX_PARTITIONS = 1_000_000;

/** Arguments in PySpark's order, of which a trailing object may give any by name. */
export type Keywords<List extends unknown[], Named> =
  | List
  | [options: Partial<Named>]
  | [List[0], options: Partial<Named>]
  | [List[0], List[1 & keyof List], options: Partial<Named>];

export function keywords<Named>(args: readonly unknown[], ...names: (keyof Named & string)[]): Partial<Named> {
  const last = args.at(-1);
  const hasOptions = typeof last === "object" && last !== null && Object.getPrototypeOf(last) === Object.prototype;
  const options = hasOptions ? last : {};
  const unknown = Object.keys(options).find((name) => !(names as string[]).includes(name));
  if (unknown !== undefined)
    throw illegalArgument(`Unknown option "${unknown}". The options are: ${names.join(", ")}.`);
  const positional = (hasOptions ? args.slice(0, -1) : args).map((value, index) => [names[index], value ?? undefined]);
  return { ...Object.fromEntries(positional), ...options } as Partial<Named>;
}

export function wholeNumber(value: unknown, name: string, least = 0, most = Number.MAX_SAFE_INTEGER): number {
  if (Number.isSafeInteger(value) && (value as number) >= least && (value as number) <= most) return value as number;
  const from = least === Number.MIN_SAFE_INTEGER ? "" : ` from ${least}`;
  const to = most === Number.MAX_SAFE_INTEGER ? "" : ` to ${most}`;
  throw illegalArgument(`${name} must be a whole number${from}${to}, not ${describeValue(value)}.`);
}

/** JavaScript's own sort takes a comparison, which as a key would give NaN for all and leave them unsorted. */
export function sortKeyFunction<F>(f: F, method: string): F {
  if (typeof f !== "function" || f.length < 2) return f;
  throw illegalArgument(
    `${method} needs a function from one value to its sort key, such as x => x.age, not a comparison of two.`,
  );
}

export function partitionCount(value: unknown): number {
  return wholeNumber(value, "The number of partitions", 1, MAX_PARTITIONS);
}

export function fraction(value: unknown, most: number): number {
  if (typeof value === "number" && value >= 0 && value <= most) return value;
  throw illegalArgument(`A sampling fraction must be from 0 to ${most}, not ${describeValue(value)}.`);
}

export function seedOrRandom(seed: number | undefined): number {
  return seed === undefined
    ? Math.floor(Math.random() * 2 ** 32)
    : wholeNumber(seed, "A seed", Number.MIN_SAFE_INTEGER);
}
