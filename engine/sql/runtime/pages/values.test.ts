import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import * as T from "../../types/data-type.ts";
import type { Operator } from "../steps.ts";
import { Harness, parent, project } from "../testing/harness.ts";
import { runs } from "../testing/tables.ts";
import { decodeFrame, encodeFrame } from "./frame.ts";
import { fromValues } from "./from-values.ts";
import { concatPages, takeRows } from "./rearrange.ts";
import { toValues } from "./to-values.ts";

let harness: Harness;
beforeAll(async () => {
  harness = await Harness.open();
});
afterAll(() => harness.close());

type Typed = [T.DataType, fc.Arbitrary<unknown>];

const long = fc
  .bigInt(-(2n ** 63n), 2n ** 63n - 1n)
  .map((value) => (Number.isSafeInteger(Number(value)) ? Number(value) : value));
const digits = (count: number) => fc.bigInt(1n, 10n ** BigInt(count) - 1n);
const decimalOf = (precision: number): Typed => [
  T.decimal(precision, 1),
  fc
    .tuple(fc.constantFrom("", "-"), digits(precision - 1), fc.nat(9))
    .map(([sign, whole, tenth]) => `${sign}${whole}.${tenth}`),
];
const LEAVES: Typed[] = [
  [T.NULL, fc.constant(null)],
  [T.BOOLEAN, fc.boolean()],
  [T.BYTE, fc.integer({ min: -128, max: 127 })],
  [T.SHORT, fc.integer({ min: -32_768, max: 32_767 })],
  [T.INTEGER, fc.integer()],
  [T.LONG, long],
  [T.FLOAT, fc.float()],
  [T.DOUBLE, fc.double()],
  ...[4, 9, 18, 38].map(decimalOf),
  [T.STRING, fc.string({ maxLength: 30, size: "max" })],
  [T.STRING, fc.string({ unit: "binary" })],
  [T.BINARY, fc.uint8Array({ maxLength: 30, size: "max" })],
  [T.DATE, fc.constantFrom("1970-01-01", "0001-01-01", "2024-02-29")],
  [T.TIMESTAMP, fc.constantFrom("1969-12-31T23:59:59.999999Z", "2024-02-29T12:00:00Z")],
  [
    T.CALENDAR_INTERVAL,
    fc.record({ months: fc.integer(), days: fc.integer(), microseconds: long }, { noNullPrototype: true }),
  ],
];

const { typed } = fc.letrec<{ typed: Typed }>((tie) => ({
  typed: fc
    .oneof(
      { maxDepth: 3 },
      fc.constantFrom(...LEAVES),
      tie("typed").map(([type, value]): Typed => [T.arrayOf(type), fc.array(value, { maxLength: 3 })]),
      tie("typed").map(([type, value]): Typed => [
        T.mapOf(T.STRING, type),
        fc.array(fc.tuple(fc.string(), value), { maxLength: 3 }).map((entries) => new Map(entries)),
      ]),
      fc.array(tie("typed"), { maxLength: 2 }).map((members): Typed => [
        T.structOf(members.map(([type], index) => T.field(`m${index}`, type))),
        fc.record(Object.fromEntries(members.map(([, value], index) => [`m${index}`, value])), {
          noNullPrototype: true,
        }),
      ]),
    )
    .map(([type, value]): Typed => [type, fc.option(value)]),
}));
const column = typed.chain(([type, value]) =>
  fc.tuple(fc.constant(type), fc.array(value, { minLength: 1, maxLength: 12 })),
);

function local(type: T.DataType): Operator {
  return { kind: "local", form: "values", columns: [{ name: "c", type }] };
}

async function through(type: T.DataType, values: unknown[], timeZone = "UTC") {
  const { rows } = await harness.collect(local(type), { data: values.map((value) => [value]), timeZone });
  return rows.flat();
}

test("values of any type pass through DuckDB unchanged", () =>
  fc.assert(
    fc.asyncProperty(column, async ([type, values]) => {
      // Filtering leaves gaps in lists and text, as real queries do.
      const input: Operator = {
        kind: "local",
        form: "values",
        columns: [
          { name: "c", type },
          { name: "n", type: T.INTEGER },
        ],
      };
      const root = project({ kind: "filter", input, condition: "n % 3 <> 1" }, { c: ["c", type] });
      const { rows } = await harness.collect(root, { data: values.map((value, index) => [value, index]) });
      expect(rows.map(([value]) => value)).toEqual(values.filter((_, index) => index % 3 !== 1));
    }),
    runs(150),
  ));

test("equal rows make equal frames, however they were joined and picked", () => {
  fc.assert(
    fc.property(column, fc.array(fc.nat(), { minLength: 1 }), ([type, values], picks) => {
      const pageOf = (of: unknown[]) => ({ rows: of.length, vectors: [fromValues(of, type, "UTC")] });
      const all = [...values, ...values.toReversed()];
      const rows = Int32Array.from(picks, (pick) => pick % all.length);
      const frame = encodeFrame(takeRows(concatPages([pageOf(values), pageOf(values.toReversed())]), rows));
      const expected = Array.from(rows, (row) => all[row]);
      expect(toValues(decodeFrame(frame, [pageOf(values).vectors[0]!.shape]).vectors[0]!, type)).toEqual(expected);
      expect(frame).toEqual(encodeFrame(pageOf(expected)));
    }),
    runs(200),
  );
});

test("DuckDB and JavaScript mean the same by each value", async () => {
  const sql = `SELECT 9007199254740991, -9007199254740992, -12.50::DECIMAL(25,2), DATE '1969-12-31',
    TIMESTAMP '2024-01-31 12:00:00.123456', TIMESTAMP '2024-01-31 12:00:00', MAP {1: ['a long string, not inline']}`;
  const types = [
    T.LONG,
    T.LONG,
    T.decimal(25, 2),
    T.DATE,
    T.TIMESTAMP,
    T.TIMESTAMP_NTZ,
    T.mapOf(T.INTEGER, T.arrayOf(T.STRING)),
  ];
  expect(await harness.plain(sql, types)).toEqual([
    [
      9007199254740991,
      -9007199254740992n,
      "-12.50",
      "1969-12-31",
      "2024-01-31T12:00:00.123456Z",
      "2024-01-31T12:00:00",
      new Map([[1, ["a long string, not inline"]]]),
    ],
  ]);
});

test("the other forms of a value are accepted", async () => {
  const noon = new Date("2024-01-31T12:00:00.5Z");
  expect(await through(T.TIMESTAMP, [noon, "2024-01-31 13:00:00", undefined], "Europe/Paris")).toEqual([
    "2024-01-31T12:00:00.5Z",
    "2024-01-31T12:00:00Z",
    null,
  ]);
  expect(await through(T.DATE, [noon])).toEqual(["2024-01-31"]);
  expect(await through(T.decimal(5, 2), [1.005, 7n])).toEqual(["1.01", "7.00"]);
  expect(await through(T.STRING, [1.5, true])).toEqual(["1.5", "true"]);
  expect(await through(T.mapOf(T.STRING, T.LONG), [{ a: 1n }])).toEqual([new Map([["a", 1]])]);
  expect(await through(T.structOf([T.field("constructor", T.LONG)]), [[1], {}])).toEqual([
    { constructor: 1 },
    { constructor: null },
  ]);
});

test.each([
  [T.BYTE, 128],
  [T.INTEGER, 1.5],
  [T.INTEGER, "1"],
  [T.LONG, 2n ** 63n],
  [T.LONG, Number.NaN],
  [T.decimal(3, 1), 100],
  [T.DATE, "soon"],
  [T.TIMESTAMP, new Date(Number.NaN)],
  [T.STRING, {}],
  [T.arrayOf(T.STRING), "abc"],
])("%o refuses %o", async (type, value) => {
  await expect(through(type, [value])).rejects.toThrow("CANNOT_ACCEPT_OBJECT_IN_TYPE");
});

test("text of any length and place in memory is copied whole", async () => {
  const sql =
    "SELECT repeat(chr((65 + range % 26)::INT), (range * 7919) % 3000 + CASE WHEN range = 9 THEN 3000000 ELSE 0 END) FROM range(3000) ORDER BY hash(range)";
  const expected = (await harness.query(sql)).flat();
  const columns = [{ name: "c", type: T.STRING }];
  const root: Operator = {
    kind: "filter",
    input: { kind: "tail", input: parent(columns), limit: 3000 },
    condition: "c >= ''",
  };
  const { rows } = await harness.collect(root, { parents: [[{ sql, rows: 3000 }]] });
  expect(rows.filter(([text], row) => text === expected[row]).length).toBe(3000);
});
