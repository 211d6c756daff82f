// Random queries must give plain DuckDB's rows, whichever way they are planned.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DuckDBInstance } from "@duckdb/node-api";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { sessionsForFile } from "../../testing/session.ts";

const RUNS = Number(process.env.RANDOM_QUERIES ?? 8);
const SEED = Number(process.env.RANDOM_SEED ?? 1);
const TABLES = { t0: 60, t1: 25, t2: 8 };

const newSession = sessionsForFile();
const folder = mkdtempSync(join(tmpdir(), "spillway-test-"));
afterAll(() => rmSync(folder, { recursive: true }));

const duck = await (await DuckDBInstance.create()).connect();
for (const [name, rows] of Object.entries(TABLES)) {
  // Both columns have nulls and repeats, and one key has half of the rows.
  const k = `CASE WHEN i % 2 = 0 THEN 3 ELSE nullif(hash(i, '${name}') % 9, 0) END::INT AS k`;
  const v = `nullif(hash('${name}', i) % 6, 0)::INT AS v`;
  await duck.run(`CREATE TABLE ${name} AS SELECT ${k}, ${v} FROM range(${rows}) r(i)`);
  await duck.run(
    `COPY (SELECT *, rowid % 3 AS p FROM ${name}) TO '${folder}/${name}' (FORMAT parquet, PARTITION_BY p)`,
  );
}

const oneOf = (...texts) => fc.constantFrom(...texts);
const onA = oneOf("a.v > 2", "a.k <> 3", "a.v IS NULL", "a.k IN (1, 2, 5)", "a.k = 3 OR a.v = 1", "a.k > 99");
const onBoth = oneOf(
  "a.k = b.k",
  "a.k = b.k",
  "a.k = b.v AND a.v = b.k",
  "a.k = b.k AND a.v < b.v",
  "a.k = b.k AND b.v > 2",
  "a.k = b.k AND a.v = 1",
  "a.k IS NOT DISTINCT FROM b.k",
  "a.k + 1 = b.v",
  "a.v > b.k + 2",
  "(a.k = b.k AND a.v = 1) OR (a.k = b.k AND b.v = 2)",
);

/** Each relation has the columns k and v. */
const { relation } = fc.letrec((tie) => {
  const inner = tie("relation");
  const shaped = (parts, text) => fc.tuple(...parts).map((values) => `(${text(...values)})`);
  return {
    relation: fc.oneof(
      { maxDepth: 3, depthSize: "large" },
      oneOf(...Object.keys(TABLES)),
      shaped([inner, onA], (a, where) => `SELECT k, v FROM ${a} a WHERE ${where}`),
      shaped([inner], (a) => `SELECT v AS k, k % 4 AS v FROM ${a} a`),
      shaped(
        [
          inner,
          oneOf("max(v)", "count(v)", "count(DISTINCT v)", "count(DISTINCT v) + sum(DISTINCT v % 2)"),
          oneOf("", "HAVING count(*) > 1"),
        ],
        (a, value, having) => `SELECT k, CAST(${value} AS INT) AS v FROM ${a} a GROUP BY k ${having}`,
      ),
      shaped(
        [inner],
        (a) => `SELECT k, CAST(rank() OVER (PARTITION BY k ORDER BY v NULLS LAST) AS INT) AS v FROM ${a} a`,
      ),
      shaped([inner], (a) => `SELECT k, v FROM ${a} a ORDER BY v NULLS LAST, k NULLS LAST LIMIT 9 OFFSET 2`),
      shaped(
        [inner, inner, oneOf("UNION", "UNION ALL", "EXCEPT", "EXCEPT ALL", "INTERSECT", "INTERSECT ALL")],
        (a, b, operator) => `SELECT k, v FROM ${a} a ${operator} SELECT k, v FROM ${b} b`,
      ),
      {
        weight: 4,
        arbitrary: shaped(
          [inner, inner, oneOf("INNER", "INNER", "LEFT", "RIGHT", "FULL"), onBoth, oneOf("a.k, b.v", "b.k, a.v")],
          (a, b, type, on, list) => `SELECT ${list} FROM ${a} a ${type} JOIN ${b} b ON ${on}`,
        ),
      },
      shaped(
        [inner, inner, oneOf("", "NOT", "a.v = 1 OR"), onBoth],
        (a, b, prefix, on) => `SELECT k, v FROM ${a} a WHERE ${prefix} EXISTS (SELECT 1 FROM ${b} b WHERE ${on})`,
      ),
      shaped(
        [inner, inner, oneOf("IN", "NOT IN"), oneOf("true", "b.v = a.v", "b.k IS NOT NULL")],
        (a, b, operator, on) => `SELECT k, v FROM ${a} a WHERE k ${operator} (SELECT b.k FROM ${b} b WHERE ${on})`,
      ),
      shaped(
        [inner, inner, oneOf("count(*)", "max(b.v)"), fc.oneof(onBoth, oneOf("true"))],
        (a, b, value, on) => `SELECT k, CAST((SELECT ${value} FROM ${b} b WHERE ${on}) AS INT) AS v FROM ${a} a`,
      ),
    ),
  };
});

const PLANS = {
  "broadcast joins": {},
  "shuffled joins, not adaptive": { autoBroadcastJoinThreshold: "-1", "adaptive.enabled": "false" },
  "skew splitting": {
    autoBroadcastJoinThreshold: "-1",
    "adaptive.skewJoin.skewedPartitionThresholdInBytes": "1",
    "adaptive.skewJoin.skewedPartitionFactor": "1",
    "adaptive.advisoryPartitionSizeInBytes": "1",
    "adaptive.coalescePartitions.minPartitionSize": "100",
  },
  "runtime filters and late broadcasts": {
    autoBroadcastJoinThreshold: "-1",
    "adaptive.autoBroadcastJoinThreshold": "400",
    "adaptive.nonEmptyPartitionRatioForBroadcastJoin": "0",
  },
};

test.each(Object.keys(PLANS).map((name, index) => [name, index]))(
  "%s",
  { timeout: 4000 * RUNS },
  async (name, index) => {
    const { spark } = await newSession({ "spark.sql.shuffle.partitions": "3" });
    for (const [key, value] of Object.entries(PLANS[name])) spark.conf.set(`spark.sql.${key}`, value);
    spark.conf.set("spark.spillway.runtimeFilter.minScanSize", "1");
    for (const table of Object.keys(TABLES))
      await spark.read.parquet(`${folder}/${table}`).drop("p").createOrReplaceTempView(table);
    for (const from of fc.sample(relation, { seed: SEED + index, numRuns: RUNS })) {
      const sql = `SELECT k, v FROM ${from} z`;
      const expected = (await duck.runAndReadAll(sql)).getRowObjectsJS();
      const sorted = (rows) => rows.map(({ k, v }) => `${k} ${v}`).sort();
      const actual = await spark.sql(sql).collect().then(sorted, String);
      expect(actual, sql).toEqual(sorted(expected));
    }
  },
);
