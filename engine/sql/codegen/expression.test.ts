import { DuckDBInstance } from "@duckdb/node-api";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { installFunctions } from "../functions/install.ts";
import { resolveCall } from "../functions/resolve.ts";
import { literal, newAttribute } from "../tree/builders.ts";
import { DATE, DOUBLE, INTEGER, LONG, STRING, TIMESTAMP, decimal } from "../types/data-type.ts";
import { decimalText, divideHalfUp, parseDecimal, rescale } from "../types/decimal.ts";
import { parseValue } from "../types/parse-value.ts";
import { renderValue } from "../types/render.ts";
import { castSql } from "./cast.ts";
import { expressionSql } from "./expression.ts";
import { literalSql } from "./literal.ts";
import { renderSql } from "./render.ts";

const CONTEXT = { timeZone: "UTC", now: 0n };
const instance = await DuckDBInstance.create(":memory:", { threads: "1" });
const connection = await instance.connect();
installFunctions(connection);
afterAll(() => instance.closeSync());

function call(name, ...given) {
  const { args, type, nullable } = resolveCall(name, given);
  return { kind: "call" as const, name, args, type, nullable };
}

/** The text of `sql` for each row. `columns` names the rows' values, which are given as SQL. */
async function textsOf(sql, type, columns, rows) {
  const values = rows.map((row, index) => `(${index}, ${row.join(", ")})`).join(", ");
  const query = `SELECT ${renderSql(sql, type, CONTEXT)} FROM (VALUES ${values}) t(place, ${columns.join(", ")}) ORDER BY place`;
  return (await connection.runAndReadAll(query)).getRows().flat();
}

const sample = (arbitrary, numRuns) => fc.sample(arbitrary, { seed: 7, numRuns });

test("common expressions compile to plain SQL", () => {
  const price = newAttribute("price", decimal(15, 2));
  const expressions = [
    call("*", price, call("-", literal(1, INTEGER), price)),
    call("<", newAttribute("day", DATE), literal("1998-09-02", STRING)),
    call("like", newAttribute("name", STRING), literal("%green%", STRING)),
    call("year", newAttribute("day", DATE)),
    call("%", newAttribute("id", LONG), literal(7, INTEGER)),
  ];
  for (const expression of expressions) expect(expressionSql(expression, CONTEXT)).not.toMatch(/spark_|CASE|invoke/);
});

test("SQL grows in step with the depth of calls that repeat their argument", async () => {
  const text = newAttribute("text", STRING);
  const nested = (depth) => (depth === 0 ? text : call(depth % 2 ? "upper" : "reverse", nested(depth - 1)));
  const [short, long] = [10, 20].map((depth) => expressionSql(nested(depth), CONTEXT));
  expect(long.length).toBeLessThan(short.length * 2.2);
  expect(await textsOf(short, STRING, [`c${text.id}`], [["'aßc'"]])).toEqual(["CSSA"]);
});

test("decimal arithmetic is exact at every precision, and rounds half away from zero", async () => {
  const type = fc.integer({ min: 1, max: 38 }).chain((digits) => fc.nat(digits).map((scale) => decimal(digits, scale)));
  const valueOf = ({ precision }) =>
    fc
      .integer({ min: 1, max: precision })
      .chain((digits) => fc.bigInt(1n - 10n ** BigInt(digits), 10n ** BigInt(digits) - 1n));
  for (const [operator, left, right] of sample(fc.tuple(fc.constantFrom("+", "-", "*", "/", "%"), type, type), 100)) {
    const operands = [newAttribute("x", left), newAttribute("y", right)];
    const expression = call(operator, ...operands);
    const { precision, scale } = expression.type;
    const exact = (x, y) => {
      const common = Math.max(left.scale, right.scale);
      const [a, b] = [rescale(x, common - left.scale), rescale(y, common - right.scale)];
      if (operator === "*") return rescale(a * b, scale - 2 * common);
      if (operator === "/") return divideHalfUp(rescale(a, scale), b);
      return rescale({ "+": a + b, "-": a - b, "%": a % b }[operator], scale - common);
    };
    const fits = ([x, y]) => y !== 0n && String(exact(x, y)).replace("-", "").length <= precision;
    const pairs = [[0n, 1n], ...sample(fc.tuple(valueOf(left), valueOf(right)), 12).filter(fits)].filter(fits);
    const rows = pairs.map(([x, y]) => [literalSql(x, left), literalSql(y, right)]);
    const columns = operands.map(({ id }) => `c${id}`);
    expect(
      await textsOf(expressionSql(expression, CONTEXT), expression.type, columns, rows),
      JSON.stringify([left, operator, right]),
    ).toEqual(pairs.map(([x, y]) => decimalText(exact(x, y), scale)));
  }
});

test("rounding a double rounds the digits that it prints as", async () => {
  const numbers = sample(fc.integer({ min: -2e6, max: 2e6 }), 300).flatMap((whole) => [whole / 200, whole / 7]);
  const column = newAttribute("x", DOUBLE);
  const sql = expressionSql(call("round", column, literal(2, INTEGER)), CONTEXT);
  const texts = await textsOf(
    sql,
    DOUBLE,
    [`c${column.id}`],
    numbers.map((number) => [literalSql(number, DOUBLE)]),
  );
  const expected = numbers
    .map((number) => parseDecimal(String(number)))
    .map(({ unscaled, scale }) => Number(decimalText(rescale(unscaled, 2 - scale), 2)));
  expect(texts.map(Number)).toEqual(expected);
});

test.for([
  [
    DOUBLE,
    fc.oneof(
      fc.double(),
      fc.integer().map((whole) => whole / 1000),
    ),
  ],
  [DATE, fc.integer({ min: -800_000, max: 3_000_000 })],
  [TIMESTAMP, fc.bigInt(-(10n ** 17n), 3n * 10n ** 17n)],
  [decimal(20, 20), fc.bigInt(1n - 10n ** 20n, 10n ** 20n - 1n)],
])("SQL and JavaScript write %o alike, and read it back", async ([type, arbitrary]) => {
  const values = sample(arbitrary, 150);
  const texts = values.map((value) => renderValue(value, type, CONTEXT));
  expect(texts.map((text) => parseValue(text, type, "UTC"))).toEqual(values);
  const sql = castSql("text", STRING, type, CONTEXT);
  expect(
    await textsOf(
      sql,
      type,
      ["text"],
      texts.map((text) => [literalSql(text, STRING)]),
    ),
  ).toEqual(texts);
});

test("routines see every string of a full vector, wherever its bytes lie", async () => {
  await connection.run(
    "CREATE TABLE texts AS SELECT CASE WHEN range % 11 > 0 THEN repeat('é', range % 40) || range END AS s FROM range(5000)",
  );
  const result = await connection.runAndReadAll(
    "SELECT count(*) FROM texts WHERE spark_text('upper', s) IS DISTINCT FROM upper(s)",
  );
  expect(result.getRows()).toEqual([[0n]]);
});
