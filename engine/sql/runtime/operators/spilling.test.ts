import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { arrayOf, DOUBLE, LONG } from "../../types/data-type.ts";
import { columnsOf } from "../columns.ts";
import { typesOf } from "../sql.ts";
import type { Join, JoinType, Operator } from "../steps.ts";
import { ascending, Harness, lines, parent } from "../testing/harness.ts";
import { createTable, keyKind, limits, runs, tableShape } from "../testing/tables.ts";

let harness: Harness;
beforeAll(async () => {
  harness = await Harness.open();
});
afterAll(() => harness.close());

async function expectRows(root: Operator, setting: object, sql: string, { ordered }: { ordered: boolean }) {
  const { rows, metrics } = await harness.collect(root, setting);
  const [actual, expected] = [lines(rows), lines(await harness.plain(sql, typesOf(columnsOf(root))))];
  if (!ordered) for (const texts of [actual, expected]) texts.sort();
  const differs = expected.findIndex((line, index) => line !== actual[index]);
  expect([actual.length, actual[differs]]).toEqual([expected.length, expected[differs]]);
  return metrics.diskBytesSpilled > 0;
}

/** Runs a property, and makes sure that it was tried both with and without spill. */
async function check<T>(cases: fc.Arbitrary<T>, count: number, spills: (value: T) => Promise<boolean>) {
  const seen = new Set<boolean>();
  await fc.assert(
    fc.asyncProperty(cases, async (value) => void seen.add(await spills(value))),
    runs(count),
  );
  expect(seen.size).toBe(2);
}

describe("under any grant, an operator gives the rows of one plain statement", () => {
  test("sort, which is stable", () =>
    check(
      fc.tuple(tableShape, keyKind, limits, fc.boolean(), fc.boolean()),
      25,
      async ([shape, key, limit, descending, nullsFirst]) => {
        const { columns, batches } = await createTable(harness, "t", shape, key);
        const root: Operator = {
          kind: "sort",
          input: parent(columns),
          order: [{ sql: "t_key", type: key[0], descending, nullsFirst }],
        };
        const sql = `FROM t ORDER BY t_key ${descending ? "DESC" : "ASC"} NULLS ${nullsFirst ? "FIRST" : "LAST"}, t_id`;
        return expectRows(root, { ...limit, parents: [batches] }, sql, { ordered: true });
      },
    ));

  test("aggregate, with or without keys and merging", () =>
    check(
      fc.tuple(tableShape, keyKind, limits, fc.nat(4), fc.nat(2)),
      35,
      async ([shape, key, limit, keyed, mergeable]) => {
        const { columns, batches } = await createTable(harness, "t", shape, key);
        const aggregates = [
          { name: "n", type: LONG, sql: "count(*)", merge: "sum(n)" },
          { name: "t_payload", type: shape.payload[0], sql: "first(t_payload)", merge: "first(t_payload)" },
          { name: "ids", type: arrayOf(LONG), sql: "list(t_id)", merge: "flatten(list(ids))" },
          ...(mergeable > 0 ? [] : [{ name: "m", type: DOUBLE, sql: "median(t_id)", merge: null }]),
        ];
        const keys = keyed > 0 ? [{ name: "k", type: key[0], sql: "t_key" }] : [];
        const sql = `SELECT ${[...keys, ...aggregates].map((column) => column.sql).join()} FROM t GROUP BY ALL`;
        const root: Operator = { kind: "aggregate", input: parent(columns), keys, aggregates };
        return expectRows(root, { ...limit, parents: [batches] }, sql, { ordered: false });
      },
    ));

  test("window", () =>
    check(fc.tuple(tableShape, keyKind, limits, fc.nat(4)), 15, async ([shape, key, limit, keyed]) => {
      const { columns, batches } = await createTable(harness, "t", shape, key);
      const over = `OVER (${keyed > 0 ? "PARTITION BY t_key" : ""} ORDER BY -t_id)`;
      const root: Operator = {
        kind: "window",
        input: parent(columns),
        partitionBy: keyed > 0 ? [{ sql: "t_key", type: key[0] }] : [],
        order: [ascending("-t_id", LONG)],
        functions: [
          { name: "total", type: LONG, sql: `sum(t_id) ${over}` },
          { name: "before", type: shape.payload[0], sql: `lag(t_payload) ${over}` },
        ],
      };
      const order = `${keyed > 0 ? "t_key NULLS FIRST," : ""} t_id DESC`;
      const sql = `SELECT *, sum(t_id) ${over}, lag(t_payload) ${over} FROM t ORDER BY ${order}`;
      return expectRows(root, { ...limit, parents: [batches] }, sql, { ordered: true });
    }));

  test("two operators in one task", () =>
    check(fc.tuple(tableShape, keyKind, limits), 12, async ([shape, key, limit]) => {
      const { columns, batches } = await createTable(harness, "t", shape, key);
      const input: Operator = { kind: "sort", input: parent(columns), order: [ascending("-t_id", LONG)] };
      const keys = [{ name: "k", type: key[0], sql: "t_key" }];
      const aggregates = [{ name: "top", type: LONG, sql: "first(t_id)", merge: "first(top)" }];
      const root: Operator = {
        kind: "sort",
        input: { kind: "aggregate", input, keys, aggregates },
        order: [ascending("top", LONG)],
      };
      return expectRows(
        root,
        { ...limit, parents: [batches] },
        "SELECT t_key, max(t_id) FROM t GROUP BY 1 ORDER BY 2",
        { ordered: true },
      );
    }));

  const PLAIN_JOINS: Record<JoinType, (on: string) => string> = {
    inner: (on) => `FROM l JOIN r ON ${on}`,
    leftOuter: (on) => `FROM l LEFT JOIN r ON ${on}`,
    rightOuter: (on) => `FROM l RIGHT JOIN r ON ${on}`,
    fullOuter: (on) => `FROM l FULL JOIN r ON ${on}`,
    leftSemi: (on) => `FROM l WHERE l_id IN (SELECT l_id FROM l JOIN r ON ${on})`,
    leftAnti: (on) => `FROM l WHERE l_id NOT IN (SELECT l_id FROM l JOIN r ON ${on})`,
    existence: (on) => `SELECT *, l_id IN (SELECT l_id FROM l JOIN r ON ${on}) FROM l`,
    nullAwareAnti: () =>
      "FROM l WHERE l_id NOT IN (SELECT l_id FROM l JOIN r ON l_key = r_key OR l_key IS NULL OR r_key IS NULL)",
  };
  const joinSide = tableShape.map((shape) => ({ ...shape, rows: Math.min(shape.rows, 2500) }));
  const joinWay = fc.record({
    build: fc.constantFrom("left" as const, "right" as const),
    match: fc.constantFrom("equal", "equal", "nullSafe", "none"),
    conditional: fc.boolean(),
    broadcast: fc.constantFrom(false, false, false, true),
    memory: fc.constantFrom(0, 0, 60_000, Infinity),
  });

  test.each(Object.keys(PLAIN_JOINS) as JoinType[])("%s join", (type) =>
    check(fc.tuple(joinSide, joinSide, keyKind, joinWay), 10, async ([leftShape, rightShape, key, way]) => {
      const isNotIn = type === "nullAwareAnti";
      const match = isNotIn ? "equal" : way.match;
      const left = await createTable(harness, "l", leftShape, key);
      const right = await createTable(harness, "r", rightShape, key);
      const equality = { equal: "l_key = r_key", nullSafe: "l_key IS NOT DISTINCT FROM r_key", none: "true" }[match]!;
      // A condition keeps the pairs of a hot key few.
      const [[pairs]] = (await harness.query(`SELECT count(*) FROM l JOIN r ON ${equality}`)) as [[bigint]];
      const needsCondition = way.conditional || (pairs > 5000n && /inner|Outer/.test(type));
      const condition = needsCondition && !isNotIn ? `(l_id * 31 + r_id) % ${pairs / 1500n + 2n} = 0` : null;
      const inputs = { left: parent(left.columns, 0), right: parent(right.columns, 1) };
      const built = { left, right }[way.build];
      if (way.broadcast) inputs[way.build] = { kind: "broadcast", data: { id: 0 } as never, columns: built.columns };
      const keys =
        match === "none" ? [] : [{ left: "l_key", right: "r_key", type: key[0], nullSafe: match === "nullSafe" }];
      const root: Join = { kind: "join", type, ...inputs, keys, condition, build: way.build };
      const broadcasts = [
        {
          sql: `FROM ${way.build[0]}`,
          rows: { left: leftShape, right: rightShape }[way.build].rows,
          last: leftShape.bounded,
        },
      ];
      const setting = { memory: way.memory, batchBytes: 50_000, parents: [left.batches, right.batches], broadcasts };
      return expectRows(root, setting, PLAIN_JOINS[type](`${equality} AND ${condition ?? "true"}`), { ordered: false });
    }),
  );
});
