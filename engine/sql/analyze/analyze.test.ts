import { describe, expect, test } from "vitest";
import { parseExpression } from "../parse/parse.ts";
import { MAX_CHAIN, MAX_NESTING } from "../parse/parser.ts";
import { sameResult, semanticEquals } from "../tree/canonical.ts";
import { outputOf, schemaOf } from "../tree/output.ts";
import { analyzed, columnNamed, fn } from "../tree/parsed-builders.ts";
import { explainPlan } from "../tree/print-plan.ts";
import { typeName } from "../types/data-type.ts";
import { analyze } from "./analyze.ts";
import { MAX_PLAN_DEPTH } from "./plan-size.ts";
import { analyzeSql, catalog } from "./testing/catalog.ts";

/** The plan's text, with ids numbered in order of appearance. */
function printed(plan) {
  const ids = new Map();
  return explainPlan(plan).replaceAll(/#\d+/g, (id) => ids.get(id) ?? ids.set(id, `#${ids.size}`).get(id));
}

const step = (child, node) => analyze({ ...node, child: analyzed(child) }, catalog);
const col = (plan, name) => columnNamed(name, () => plan);
const dtypes = (plan) => schemaOf(plan).map(({ name, type }) => `${name} ${typeName(type)}`);
const join = (left, right, condition, joinType = "inner") =>
  analyze({ kind: "join", joinType, left: analyzed(left), right: analyzed(right), condition }, catalog);

describe("plans", () => {
  test("a hidden aggregate is computed below HAVING and dropped above it", () => {
    expect(printed(analyzeSql("SELECT id % 2 AS k FROM range(9) GROUP BY k HAVING max(id) > 7")))
      .toMatchInlineSnapshot(`
      "Project [k#0L]
      +- Filter (max(id)#1L > cast(7 as bigint))
         +- Aggregate [(id#2L % cast(2 as bigint))], [(id#2L % cast(2 as bigint)) AS k#0L, max(id#2L) AS max(id)#1L]
            +- Range (0, 9, step=1)
      "
    `);
  });

  test("windows with one partitioning and order share a node", () => {
    const sql = "SELECT rank() OVER w + sum(id * 2) OVER w AS a FROM range(9) WINDOW w AS (ORDER BY id)";
    expect(printed(analyzeSql(sql))).toMatchInlineSnapshot(`
      "Project [(cast(_we0#0 as bigint) + _we1#1L) AS a#2L]
      +- Window [rank() windowspecdefinition(id#3L ASC NULLS FIRST, specifiedwindowframe(RowFrame, unboundedpreceding$(), currentrow$())) AS _we0#0, sum(_w0#4L) windowspecdefinition(id#3L ASC NULLS FIRST, specifiedwindowframe(RangeFrame, unboundedpreceding$(), currentrow$())) AS _we1#1L], [id#3L ASC NULLS FIRST]
         +- Project [id#3L, (id#3L * cast(2 as bigint)) AS _w0#4L]
            +- Range (0, 9, step=1)
      "
    `);
  });

  test("a subquery has ids of its own, and marks those of the outer query", () => {
    const sql = "WITH t AS (FROM range(9)) SELECT * FROM t a WHERE EXISTS (SELECT 1 FROM t WHERE id < a.id)";
    expect(printed(analyzeSql(sql))).toMatchInlineSnapshot(`
      "Project [id#0L]
      +- Filter exists#1 [id#0L]
         :  +- Project [1 AS 1#2]
         :     +- Filter (id#3L < outer(id#0L))
         :        +- SubqueryAlias t
         :           +- Range (0, 9, step=1)
         +- SubqueryAlias a
            +- SubqueryAlias t
               +- Range (0, 9, step=1)
      "
    `);
  });

  test("an expression of a rolled-up key can be null", () => {
    expect(outputOf(analyzeSql("SELECT id + 1 FROM range(3) GROUP BY ROLLUP(id)"))[0].nullable).toBe(true);
  });
});

describe("errors", () => {
  test.each([
    ["SELECT id, nmae FROM staff", "nmae", "[`name`, "],
    ["SELECT * FROM staf", "staf", "Did you mean `staff`?"],
    ["SELECT uper(name) FROM staff", "uper(name)", "Did you mean `upper`?"],
    ["SELECT 1 + (hired * true) FROM staff", "hired * true", "DATATYPE_MISMATCH"],
  ])("%s", (sql, place, advice) => {
    const start = sql.indexOf(place);
    expect(() => analyzeSql(sql)).toThrow(
      expect.objectContaining({
        position: { sql, start, end: start + place.length },
        message: expect.stringContaining(advice),
      }),
    );
  });
});

describe("DataFrame calls", () => {
  const staff = analyzeSql("SELECT id, boss_id FROM staff");
  const bosses = step(staff, { kind: "where", condition: parseExpression("boss_id IS NULL") });

  test("a self-join tells its sides apart by the DataFrame that a column came from", () => {
    const joined = join(staff, bosses, fn("=", col(staff, "boss_id"), col(bosses, "id")), "leftOuter");
    const [id, bossId, rightId] = outputOf(joined);
    expect(new Set(outputOf(joined).map((column) => column.id)).size).toBe(4);
    expect(joined.condition.args.map((arg) => arg.id)).toEqual([bossId.id, rightId.id]);
    const picked = step(joined, { kind: "select", list: [col(bosses, "id"), col(staff, "id")] });
    expect(outputOf(picked)).toEqual([rightId, id]);
  });

  test("a DataFrame joined to itself compares left with right, and is otherwise ambiguous", () => {
    const joined = join(staff, staff, fn("=", col(staff, "id"), col(staff, "id")));
    expect(joined.condition.args.map((arg) => arg.id)).toEqual([outputOf(joined)[0].id, outputOf(joined)[2].id]);
    expect(() => join(staff, staff, fn("<", col(staff, "id"), col(staff, "boss_id")))).toThrow(/AMBIGUOUS_COLUMN_REF/);
  });

  test("a column of another DataFrame is not taken for its namesake", () => {
    const other = analyzeSql("SELECT * FROM range(3)");
    expect(() => step(staff, { kind: "select", list: [col(other, "id")] })).toThrow(/MISSING_ATTRIBUTES/);
  });

  test("a filter can read a column that a select has dropped, and a later select cannot", () => {
    const filtered = step(staff, { kind: "where", condition: parseExpression("pay > 3000") });
    expect(outputOf(filtered)).toEqual(outputOf(staff));
    expect(() => step(filtered, { kind: "select", list: [columnNamed("pay")] })).toThrow(/UNRESOLVED_COLUMN/);
  });

  test("withColumn replaces in place whatever the letter case, and leaves its child untouched", () => {
    const columns = [
      ["extra", parseExpression("id")],
      ["ID", parseExpression("id / 2")],
    ];
    const plan = step(staff, { kind: "withColumns", columns });
    expect(dtypes(plan)).toEqual(["ID double", "boss_id int", "extra int"]);
    expect(plan.child).toBe(staff);
  });

  test("unionByName lines up columns and struct fields, and can fill the gaps", () => {
    const left = analyzed(analyzeSql("SELECT 1 AS a, named_struct('x', 1, 'y', 'p') AS s"));
    const right = analyzed(analyzeSql("SELECT named_struct('z', true, 'x', 2L) AS s, 'q' AS b"));
    const union = { kind: "union", all: true, byName: true, left, right };
    expect(dtypes(analyze({ ...union, allowMissingColumns: true }, catalog))).toEqual([
      "a int",
      "s struct<x:bigint,y:string,z:boolean>",
      "b string",
    ]);
    expect(() => analyze(union, catalog)).toThrow(/UNRESOLVED_COLUMN_AMONG_FIELD_NAMES/);
  });

  test("colRegex takes Java's way to say all but one", () => {
    const list = [{ kind: "star", target: [], pattern: "(id)?+.+" }];
    expect(dtypes(step(staff, { kind: "select", list }))).toEqual(["boss_id int"]);
  });
});

describe("sameResult", () => {
  const base = "SELECT id, pay + 1 AS p FROM staff WHERE id > 2 AND team_id IN (10, 20)";

  test.each([
    ["select ID, 1 + PAY q from staff s where s.team_id in (20, 10) and 2 < id", true],
    ["SELECT * FROM (SELECT id, pay + 1 AS p FROM staff WHERE NOT id <= 2 AND team_id IN (10, 20))", true],
    ["SELECT id AS i, pay + 1 AS p FROM staff WHERE id > 2 AND team_id IN (10, 20)", false],
    ["SELECT id, pay + 1 AS p FROM staff WHERE id > 1 + 1 AND team_id IN (10, 20)", false],
    ["SELECT id, pay + 1 AS p FROM staff WHERE id < 2 AND team_id IN (10, 20)", false],
  ])("%s: %s", (sql, same) => {
    expect(sameResult(analyzeSql(base), analyzeSql(sql))).toBe(same);
  });

  test.each([
    ["x, (SELECT max(x) FROM r WHERE r.x < l.x)", "x, (SELECT max(x) FROM r WHERE l.x < r.x)"],
    ["transform(array(1), a -> transform(array(2), b -> a))", "transform(array(1), a -> transform(array(2), b -> b))"],
    ["rand(1)", "rand(2)"],
    ["0.0D", "-0.0D"],
  ])("%s equals itself but not %s", (one, other) => {
    const [first, again, different] = [one, one, other].map((list) => analyzeSql(`SELECT ${list} FROM l`));
    expect([sameResult(first, again), sameResult(first, different)]).toEqual([true, false]);
  });

  test("semanticEquals ignores the order of operands only where it does not matter", () => {
    const [a, b, c, d] = analyzeSql("SELECT id * boss_id, boss_id * id, id - boss_id, boss_id - id FROM staff").list;
    expect([semanticEquals(a, b), semanticEquals(c, d)]).toEqual([true, false]);
  });
});

test("what the parser lets through is not too deep to analyze", () => {
  const depth = MAX_NESTING - 10;
  expect(dtypes(analyzeSql(`SELECT x${" + x".repeat(MAX_CHAIN)} AS a FROM l GROUP BY x`))).toEqual(["a int"]);
  expect(dtypes(analyzeSql(`${"SELECT x FROM (".repeat(depth)}TABLE l${")".repeat(depth)}`))).toEqual(["x int"]);
  expect(analyzeSql(`TABLE l${" UNION ALL TABLE l".repeat(2000)}`).children).toHaveLength(2001);
});

test("a plan that grows without bound is refused", () => {
  const grow = (times, next) => Array.from({ length: times }).reduce(next, analyzeSql("FROM range(3)"));
  const filtered = (plan) => step(plan, { kind: "where", condition: parseExpression("id > 0") });
  const doubled = (plan) => analyze({ kind: "union", all: true, left: analyzed(plan), right: analyzed(plan) }, catalog);
  expect(grow(MAX_PLAN_DEPTH - 1, filtered).kind).toBe("filter");
  expect(() => grow(MAX_PLAN_DEPTH, filtered)).toThrow(/steps deep.*checkpoint/);
  expect(() => grow(40, doubled)).toThrow(/PLAN_TOO_COMPLEX/);
});
