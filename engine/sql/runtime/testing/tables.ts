// Random tables with skew, nulls and nested types, and random ways to run over them.
import fc from "fast-check";
import {
  arrayOf,
  type DataType,
  decimal,
  DOUBLE,
  field,
  INTEGER,
  LONG,
  mapOf,
  STRING,
  structOf,
} from "../../types/data-type.ts";
import { duckType } from "../../types/duck-type.ts";
import type { Batch } from "../batch.ts";
import type { Column } from "../steps.ts";
import type { Harness } from "./harness.ts";

const PAIR = structOf([field("a", INTEGER), field("b", STRING)]);

/** Each makes a value of its type from the number `n`, and different ones from different numbers. */
const KEYS: [DataType, string][] = [
  [LONG, "n - 5"],
  [INTEGER, "5 - n"],
  [DOUBLE, "CASE n WHEN 1 THEN 'nan'::DOUBLE ELSE n / 4 - 1 END"],
  [STRING, "repeat('é', n % 11) || n"],
  [decimal(30, 2), "n * 1000000000000000000::HUGEINT"],
  [arrayOf(LONG), "[n % 3, n]"],
  [PAIR, "{f0: n % 2, f1: 'a longer piece of text ' || n}"],
];

const PAYLOADS: [DataType, string][] = [
  [STRING, "nullif(repeat('ab', n % 19), 'ab')"],
  [
    arrayOf(arrayOf(STRING)),
    "CASE WHEN n % 7 > 0 THEN list_transform(range(n % 4), lambda i: [repeat('x', i * 9), NULL]) END",
  ],
  [
    mapOf(STRING, PAIR),
    "CASE WHEN n % 5 > 0 THEN MAP {'k' || n: CASE WHEN n % 3 > 0 THEN {f0: n, f1: md5(n::VARCHAR)} END} END",
  ],
];

export const keyKind = fc.constantFrom(...KEYS);

export const tableShape = fc.record({
  rows: fc.constantFrom(0, 1, 40, 700, 2500, 5000),
  keys: fc.constantFrom(1, 7, 300, 100_000),
  /** The share of rows, in percent, that have one key, and that have none. */
  hot: fc.constantFrom(0, 0, 60),
  nulls: fc.constantFrom(0, 10),
  payload: fc.constantFrom(...PAYLOADS),
  seed: fc.nat(1000),
  batches: fc.integer({ min: 1, max: 3 }),
  bounded: fc.boolean(),
});

export const limits = fc.record({
  memory: fc.constantFrom(0, 30_000, 200_000, Infinity),
  batchBytes: fc.constantFrom(40_000, 100_000, 2 ** 22),
});

export type TableShape = typeof tableShape extends fc.Arbitrary<infer Shape> ? Shape : never;

/** Makes the table `name`, with the columns name_id, name_key and name_payload. */
export async function createTable(
  harness: Harness,
  name: string,
  shape: TableShape,
  [keyType, key]: [DataType, string],
) {
  const { rows, keys, hot, nulls, seed, payload } = shape;
  const columns: Column[] = [
    { name: `${name}_id`, type: LONG },
    { name: `${name}_key`, type: keyType },
    { name: `${name}_payload`, type: payload[0] },
  ];
  const draw = (salt: number, below: number) => `(hash(range * 1009 + ${seed * 3 + salt}) % ${below})::BIGINT`;
  await harness.query(`
    CREATE OR REPLACE TABLE ${name} AS
    SELECT id AS ${name}_id, (CASE WHEN n IS NOT NULL THEN ${key} END)::${duckType(keyType)} AS ${name}_key, payload AS ${name}_payload
    FROM (SELECT n AS id, drawn, (${payload[1]})::${duckType(payload[0])} AS payload FROM (
      SELECT range AS n, CASE WHEN ${draw(0, 100)} < ${nulls} THEN NULL WHEN ${draw(1, 100)} < ${hot} THEN 0 ELSE ${draw(2, keys)} END AS drawn
      FROM range(${rows}))) t(id, n, payload)`);
  const between = (start: number, end: number) => `FROM ${name} WHERE rowid >= ${start} AND rowid < ${end}`;
  const batches = Array.from({ length: rows === 0 ? 0 : shape.batches }, (_, index): Batch => {
    const [start, end] = [index, index + 1].map((cut) => Math.floor((cut * rows) / shape.batches)) as [number, number];
    const batch = { sql: between(start, end), rows: Infinity, last: index === shape.batches - 1 };
    if (!shape.bounded) return batch;
    if (seed % 3 === 0) return { ...batch, rows: end - start, isCheap: true };
    return { ...batch, rows: end - start, exact: true, slice: (from, to) => between(start + from, start + to) };
  });
  return { columns, batches };
}

/** FC_RUNS=500 makes the property tests search longer, from a new seed. */
export function runs(usual: number) {
  const { FC_RUNS } = process.env;
  return FC_RUNS === undefined
    ? { seed: 20_270_102, numRuns: usual, endOnFailure: true }
    : { numRuns: Number(FC_RUNS), endOnFailure: true };
}
