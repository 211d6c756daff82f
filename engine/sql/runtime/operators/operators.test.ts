import { afterAll, beforeAll, expect, test } from "vitest";
import { arrayOf, DOUBLE, field, INTEGER, LONG, STRING, structOf } from "../../types/data-type.ts";
import { bucketOf } from "../sql.ts";
import type { Operator } from "../steps.ts";
import { ascending, Harness, parent, project, range, type Setting } from "../testing/harness.ts";

let harness: Harness;
beforeAll(async () => {
  harness = await Harness.open();
});
afterAll(() => harness.close());

const rowsOf = async (root: Operator, setting?: Setting) => (await harness.collect(root, setting)).rows;
const ID = [{ name: "id", type: LONG }];
const threeBatches = {
  parents: [[0, 3000, 6000].map((start) => ({ sql: `FROM range(${start}, ${start + 3000})`, rows: Infinity }))],
};

test("a range is cut as Spark cuts it, up to the last BIGINT", async () => {
  const down: Operator = { kind: "range", name: "id", start: 10n, end: -11n, step: -3n, slices: 3 };
  const parts = [];
  for (const partition of [0, 1, 2]) parts.push((await rowsOf(down, { partition })).flat());
  expect(parts).toEqual([
    [10, 7],
    [4, 1],
    [-2, -5, -8],
  ]);
  const top = 2n ** 63n - 1n;
  expect(await rowsOf({ ...down, start: top - 3n, end: top, step: 2n, slices: 1 })).toEqual([[top - 3n], [top - 1n]]);
});

test("rows can have no columns, or the same one twice", async () => {
  const none = project(range(5), {});
  expect(await rowsOf({ kind: "limit", input: { kind: "tail", input: none, limit: 3 }, offset: 1, limit: 9 })).toEqual([
    [],
    [],
  ]);
  expect(await rowsOf({ kind: "aggregate", input: none, keys: [], aggregates: [] })).toEqual([[]]);
  const twice: Operator = { kind: "local", form: "sql", columns: [...ID, ...ID] };
  expect(
    await rowsOf(
      { kind: "filter", input: twice, condition: "id > 1" },
      {
        data: [
          ["1", "1"],
          ["2", "2"],
        ],
      },
    ),
  ).toEqual([[2, 2]]);
});

test("generate and expand keep each row's results together", async () => {
  const input: Operator = {
    kind: "generate",
    input: range(3),
    columns: [{ name: "n", type: LONG, sql: "unnest(range(id + 1))" }],
  };
  const columns = [
    { name: "a", type: LONG },
    { name: "g", type: INTEGER },
  ];
  const rows = await rowsOf({
    kind: "expand",
    input,
    projections: [
      ["n", "0"],
      ["NULL", "1"],
    ],
    columns,
  });
  expect(rows).toEqual(
    [0, 0, 1, 0, 1, 2].flatMap((n) => [
      [n, 0],
      [null, 1],
    ]),
  );
});

test("an aggregate in slices counts each expanded row once", async () => {
  const input: Operator = { kind: "expand", input: range(1000), projections: [["0"], ["1"], ["2"]], columns: ID };
  const aggregates = [{ name: "n", type: LONG, sql: "count(*)", merge: "sum(n)" }];
  const rows = await rowsOf(
    { kind: "aggregate", input, keys: [{ ...ID[0]!, sql: "id" }], aggregates },
    { batchBytes: 5000 },
  );
  expect(rows.sort(([a], [b]) => Number(a) - Number(b))).toEqual([
    [0, 1000],
    [1, 1000],
    [2, 1000],
  ]);
});

test("limit, tail and top-N reach across batches", async () => {
  const input = parent(ID);
  expect((await rowsOf({ kind: "limit", input, offset: 2999, limit: 3 }, threeBatches)).flat()).toEqual([
    2999, 3000, 3001,
  ]);
  expect((await rowsOf({ kind: "limit", input, offset: 8998, limit: null }, threeBatches)).flat()).toEqual([
    8998, 8999,
  ]);
  expect((await rowsOf({ kind: "tail", input, limit: 2 }, threeBatches)).flat()).toEqual([8998, 8999]);
  expect(await rowsOf({ kind: "tail", input, limit: 0 }, threeBatches)).toEqual([]);
  const top: Operator = { kind: "topN", input, order: [ascending("id % 2500", LONG)], limit: 5 };
  for (const batchBytes of [16, 2 ** 20]) {
    expect((await rowsOf(top, { ...threeBatches, batchBytes })).flat()).toEqual([0, 2500, 5000, 7500, 1]);
  }
});

test("a null inside a sort key is its smallest value", async () => {
  const sortOf = async (type: never, values: unknown[], descending: boolean) => {
    const input: Operator = { kind: "local", form: "values", columns: [{ name: "c", type }] };
    const order = [{ sql: "c", type, descending, nullsFirst: !descending }];
    return (await rowsOf({ kind: "sort", input, order }, { data: values.map((value) => [value]) })).map(
      ([value]) => value,
    );
  };
  const lists = [null, [], [null], [1], [1, null], [1, 0]];
  expect(await sortOf(arrayOf(LONG) as never, lists.toReversed(), false)).toEqual(lists);
  const structs = [{ a: [1] }, { a: [null] }, { a: null }, null];
  expect(await sortOf(structOf([field("a", arrayOf(LONG))]) as never, structs.toReversed(), true)).toEqual(structs);
});

test("join keys that hold nulls are equal, as NaN and the zeros are", async () => {
  const pairs = [
    [arrayOf(LONG), [1, null], [1, null]],
    [structOf([field("a", LONG), field("b", STRING)]), { a: 1, b: null }, { a: 1, b: null }],
    [DOUBLE, Number.NaN, Number.NaN],
    [DOUBLE, 0, -0],
  ] as const;
  for (const [type, left, right] of pairs) {
    const side = (name: string, dependency: number): Operator => ({
      kind: "values",
      dependency,
      columns: [{ name, type }],
      fields: [name],
    });
    const keys = [{ left: "l", right: "r", type, nullSafe: false }];
    for (const joinType of ["inner", "leftSemi"] as const) {
      const root: Operator = {
        kind: "join",
        type: joinType,
        left: side("l", 0),
        right: side("r", 1),
        keys,
        condition: null,
        build: "right",
      };
      expect(await rowsOf(root, { parents: [[[{ l: left }]], [[{ r: right }]]] })).toHaveLength(1);
    }
  }
});

test("an aggregate asks for memory by its groups, not by its rows", async () => {
  const aggregates = [{ name: "n", type: LONG, sql: "count(*)", merge: "sum(n)" }];
  const run = (groups: number) => {
    const keys = [{ name: "k", type: LONG, sql: `id % ${groups}` }];
    return harness.act(
      { kind: "aggregate", input: range(400_000), keys, aggregates },
      { kind: "count" },
      { memory: 2 ** 23, batchBytes: 2 ** 20 },
    );
  };
  const [few, some, many] = [await run(100), await run(40_000), await run(400_000)];
  expect([few, some, many].map(({ result, metrics }) => [result, metrics.diskBytesSpilled > 0])).toEqual([
    [100, false],
    [40_000, false],
    [400_000, true],
  ]);
  expect(few.metrics.peakExecutionMemory).toBeLessThan(2 ** 16);
});

test("the groups of a shuffle's partition are not taken for fewer than they are", async () => {
  const input: Operator = { kind: "filter", input: range(400_000), condition: `${bucketOf(["id"], 4, 0)} = 0` };
  const root: Operator = { kind: "aggregate", input, keys: [{ name: "k", type: LONG, sql: "id" }], aggregates: [] };
  const { result, metrics } = await harness.act<number>(root, { kind: "count" }, { batchBytes: 2 ** 20 });
  expect(metrics.peakExecutionMemory).toBeGreaterThan(16 * result);
});

test("a pipeline of 500 projections runs", async () => {
  const root = Array.from({ length: 500 }).reduce<Operator>(
    (input) => project(input, { id: ["id + 1", LONG] }),
    range(1),
  );
  expect(await rowsOf(root)).toEqual([[500]]);
});

test("seeded numbers and ids are Spark's", async () => {
  const states = [
    { kind: "rand", name: "a", seed: 42n },
    { kind: "randn", name: "b", seed: 42n },
  ] as const;
  const [first] = await rowsOf({ kind: "rowState", input: range(1), states });
  expect(first).toEqual([0, 0.619189370225301, 2.384479054241165]);
  const ids = [
    { kind: "increasingId", name: "a" },
    { kind: "partitionId", name: "b" },
  ] as const;
  const rows = await rowsOf({ kind: "rowState", input: parent(ID), states: ids }, { ...threeBatches, partition: 2 });
  expect(rows.at(-1)).toEqual([8999, 2 * 2 ** 33 + 8999, 2]);
});

test("samples of one seed divide the rows, and replacement repeats them", async () => {
  const sample = async (lowerBound: number, upperBound: number, withReplacement = false) =>
    (await rowsOf({ kind: "sample", input: range(5000), lowerBound, upperBound, withReplacement, seed: 7n })).flat();
  const [low, high] = [await sample(0, 0.3), await sample(0.3, 1)];
  expect(low.length / 5000).toBeCloseTo(0.3, 1);
  expect([low.length + high.length, new Set([...low, ...high]).size]).toEqual([5000, 5000]);
  expect((await sample(0, 2, true)).length / 5000).toBeCloseTo(2, 1);
});

test("a UDF gets each row's arguments, and may be async or throw", async () => {
  const args = [
    { sql: "id", type: LONG },
    { sql: "id / 2", type: DOUBLE },
  ];
  const call = (fn: unknown): Operator => ({
    kind: "udf",
    input: range(3000),
    calls: [{ name: "u", type: STRING, fn: { packed: fn }, args }],
  });
  expect((await rowsOf(call(async (id: number, half: number) => `${id}:${half}`))).at(-1)).toEqual([
    2999,
    "2999:1499.5",
  ]);
  await expect(rowsOf(call(() => JSON.parse("{")))).rejects.toThrow(SyntaxError);
});

test("JavaScript rows are arrays, objects or one column's values", async () => {
  const pair: Operator = {
    kind: "values",
    dependency: 0,
    columns: [...ID, { name: "s", type: STRING }],
    fields: ["n", "text"],
  };
  expect(await rowsOf(pair, { parents: [[[[1, "a"]], [{ text: "b", n: 2 }]]] })).toEqual([
    [1, "a"],
    [2, "b"],
  ]);
  await expect(rowsOf(pair, { parents: [[[[1]]]] })).rejects.toThrow("FIELD_STRUCT_LENGTH_MISMATCH");
  expect(await rowsOf({ ...pair, columns: ID, fields: ["n"] }, { parents: [[[1, [2], { n: 3 }, null]]] })).toEqual([
    [1],
    [2],
    [3],
    [null],
  ]);
});

test("noop computes the columns that count leaves out", async () => {
  const root = project(range(5000), { c: ["CASE WHEN id = 4999 THEN error('computed') ELSE id END", LONG] });
  await expect(harness.act(root, { kind: "noop" })).rejects.toThrow("computed");
  expect((await harness.act(root, { kind: "count" })).result).toBe(5000);
});

test("a group that cannot be spilled fails past the heap, and says so", async () => {
  const aggregates = [{ name: "m", type: DOUBLE, sql: "median(id)", merge: null }];
  const root: Operator = { kind: "aggregate", input: range(50_000), keys: [], aggregates };
  await expect(rowsOf(root, { memory: 0, batchBytes: 50_000, heapBytes: 100_000 })).rejects.toThrow(
    /One group .* cannot be spilled/,
  );
});

test("a window over one oversized key runs in a DuckDB of its own", async () => {
  const input = project(range(250_000), { id: ["id", LONG], s: ["repeat('x', 400) || id", STRING] });
  const functions = [{ name: "n", type: LONG, sql: "row_number() OVER (ORDER BY -id)" }];
  const window: Operator = { kind: "window", input, partitionBy: [], order: [ascending("-id", LONG)], functions };
  const root: Operator = { kind: "filter", input: window, condition: "id + n = 250000 AND s = repeat('x', 400) || id" };
  const { result, metrics } = await harness.act(root, { kind: "count" }, { memory: 2 ** 23 });
  expect(result).toBe(250_000);
  expect(metrics.diskBytesSpilled).toBeGreaterThan(2 ** 24);
});
