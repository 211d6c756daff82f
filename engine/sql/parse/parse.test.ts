import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { SparkError } from "../../errors.ts";
import { intLiteral, literal } from "../tree/builders.ts";
import { explainParsedExpression } from "../tree/print-parsed.ts";
import { STRING, typeName } from "../types/data-type.ts";
import { parseDataType, parseExpression, parseSchema, parseStatement, splitStatements } from "./parse.ts";
import { MAX_CHAIN, MAX_NESTING } from "./parser.ts";

function failure(run) {
  try {
    run();
  } catch (error) {
    return error;
  }
  throw new Error("It parsed.");
}

function culprit(sql) {
  const { position } = failure(() => parseStatement(sql));
  return sql.slice(position.start, position.end);
}

describe("expressions", () => {
  test.each([
    ["a + b * c", "(a + (b * c))"],
    ["a - b - c", "((a - b) - c)"],
    ["a OR b AND NOT c = 1", "(a OR (b AND NOT (c = 1)))"],
    ["a | b & c << 1", "(a | (b & (c << 1)))"],
    ["a -1", "(a - 1)"],
    ["a::array<array<int>> IS NULL", "isnull(cast(a as array<array<int>>))"],
  ])("%s", (sql, tree) => {
    expect(explainParsedExpression(parseExpression(sql), "")).toBe(tree);
  });

  test("any text survives as a string literal and as a quoted name", () => {
    const survives = (text) => {
      expect(parseExpression(`'${text.replaceAll(/['\\]/g, "\\$&")}'`).value).toBe(text);
      expect(parseExpression(`\`${text.replaceAll("`", "``")}\``).parts).toEqual([text]);
    };
    fc.assert(fc.property(fc.string({ unit: fc.constantFrom(..."a'\"`\\;-/*\n%é".split("")) }), survives), { seed: 1 });
  });
});

describe("parameters", () => {
  test("are values, never SQL", () => {
    const { plan } = parseStatement("SELECT :name", { name: literal("1; DROP VIEW v", STRING) });
    expect(plan.list).toMatchObject([{ kind: "literal", value: "1; DROP VIEW v" }]);
  });

  test("by position are taken in the order of the text", () => {
    const { plan } = parseStatement("SELECT ?, '?' LIMIT ?", [intLiteral(1), intLiteral(2)]);
    expect([plan.child.list[0].value, plan.count.value]).toEqual([1, 2]);
  });

  test("can name a table through IDENTIFIER", () => {
    const { plan } = parseStatement("TABLE IDENTIFIER(:t)", { t: literal("global_temp.v", STRING) });
    expect(plan.name).toEqual(["global_temp", "v"]);
  });

  test("must all be bound", () => {
    expect(() => parseStatement("SELECT ?, ?", [intLiteral(1)])).toThrow(/UNBOUND_SQL_PARAMETER.*number 2/);
    expect(() => parseStatement("SELECT :constructor", {})).toThrow(/UNBOUND_SQL_PARAMETER.*constructor/);
  });
});

describe("commands", () => {
  test.each([
    ["CACHE LAZY TABLE t OPTIONS ('storageLevel' 'DISK_ONLY')", { lazy: true, options: { storageLevel: "DISK_ONLY" } }],
    ["cache table t select 1", { kind: "cacheTable", lazy: false, query: { kind: "select" } }],
    ["UNCACHE TABLE IF EXISTS global_temp.t", { ifExists: true, table: { name: ["global_temp", "t"] } }],
    ["CREATE OR REPLACE GLOBAL TEMP VIEW v (a) AS SELECT 1", { global: true, replace: true, query: { names: ["a"] } }],
    [
      "CREATE TEMP VIEW v (a INT) USING csv OPTIONS (path 'p', header true)",
      { options: { path: "p", header: "true" } },
    ],
    ["SET spark.sql.shuffle.partitions = 8;", { kind: "set", key: "spark.sql.shuffle.partitions", value: "8" }],
    ["SET my.key=it's a=b", { key: "my.key", value: "it's a=b" }],
    ["SET TIME ZONE 'Asia/Tokyo'", { key: "spark.sql.session.timeZone", value: "Asia/Tokyo" }],
    ["RESET", { kind: "reset", key: undefined }],
    ["REFRESH '/data/trips'", { kind: "refreshPath", path: "/data/trips" }],
    ["SHOW VIEWS IN global_temp LIKE 't*'", { kind: "showViews", namespace: "global_temp", pattern: "t*" }],
    ["DESC t a", { kind: "describeTable", column: "a" }],
    ["DESCRIBE SELECT 1", { kind: "describeQuery" }],
    ["EXPLAIN FORMATTED SELECT 1", { mode: "formatted", statement: { kind: "query" } }],
  ])("%s", (sql, statement) => {
    expect(parseStatement(sql)).toMatchObject(statement);
  });

  test.each([
    ["CREATE TABLE t (a INT)", "CREATE TABLE"],
    ["INSERT INTO t VALUES (1)", "INSERT"],
    ["SELECT CAST(a AS VARIANT)", "VARIANT"],
    ["SELECT a COLLATE UNICODE", "collations"],
  ])("%s is refused by name", (sql, feature) => {
    const error = failure(() => parseStatement(sql));
    expect(error).toMatchObject({ errorClass: "UNSUPPORTED_FEATURE", message: expect.stringContaining(feature) });
  });

  test("a script is cut only at semicolons outside strings and comments", () => {
    expect(splitStatements("SELECT ';'; -- a;\n;SELECT /* ; */ 2\n")).toEqual([
      { text: "SELECT ';'", start: 0 },
      { text: "SELECT /* ; */ 2", start: 19 },
    ]);
  });
});

test("types and schemas", () => {
  expect(typeName(parseDataType("MAP<string, STRUCT<a: DEC(5,2), `b c` long>>"))).toBe(
    "map<string,struct<a:decimal(5,2),b c:bigint>>",
  );
  expect(parseSchema("a INT NOT NULL, b: string")).toEqual(parseSchema("struct<a: integer not null, b string>"));
});

describe("errors", () => {
  test("point at the token", () => {
    expect(culprit("SELECT a FROM t WHERE a = ) AND b")).toBe(")");
    expect(culprit("SELECT CAST(a AS TEXT) FROM t")).toBe("TEXT");
    expect(culprit("SELECT a, FROM t")).toBe(",");
  });

  test.each([
    (n) => `SELECT ${"(".repeat(n)}1${")".repeat(n)}`,
    (n) => `SELECT ${"NOT ".repeat(n)}a`,
    (n) => `SELECT ${"- ".repeat(n)}a`,
    (n) => `SELECT ${"CASE WHEN a THEN ".repeat(n)}1${" END".repeat(n)}`,
    (n) => `SELECT CAST(a AS ${"ARRAY<".repeat(n)}INT${">".repeat(n)})`,
    (n) => `${"SELECT * FROM (".repeat(n)}TABLE t${")".repeat(n)}`,
  ])("nesting has a limit (%#)", (nest) => {
    expect(parseStatement(nest(MAX_NESTING - 10)).kind).toBe("query");
    expect(() => parseStatement(nest(20_000))).toThrow(/FAILED_TO_PARSE_TOO_COMPLEX/);
  });

  test("chains have a limit, but for AND, OR and UNION ALL", () => {
    expect(() => parseExpression(`a${" + a".repeat(MAX_CHAIN + 1)}`)).toThrow(/FAILED_TO_PARSE_TOO_COMPLEX/);
    expect(parseExpression(`a${" OR a".repeat(20_000)}`).name).toBe("or");
    expect(parseStatement(`SELECT 1${" UNION ALL SELECT 1".repeat(5000)}`).plan.kind).toBe("union");
  });

  test("any run of tokens parses, or fails with a position", () => {
    const words =
      "SELECT FROM WHERE ( ) , . * a 1 1.5L 'x' ` - IN CASE WHEN INTERVAL DAY TO JOIN AS OVER /*+ */ SET |>";
    const parses = (tokens) => {
      try {
        parseStatement(`SELECT ${tokens.join(" ")}`);
      } catch (error) {
        expect(error).toBeInstanceOf(SparkError);
        expect(error.position.end).toBeGreaterThanOrEqual(error.position.start);
      }
    };
    fc.assert(fc.property(fc.array(fc.constantFrom(...words.split(" "))), parses), { seed: 1, numRuns: 3000 });
  });
});
