import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { SparkSession } from "../../api/index.ts";
import { describeLevel } from "../../events/level.ts";
import { recorded } from "../../testing/recorded.ts";

const folder = mkdtempSync(join(tmpdir(), "spillway-test-"));
const start = () => SparkSession.builder.master("local[1]").config("spark.sql.warehouse.dir", folder).getOrCreate();
let spark = start();
afterAll(async () => {
  await spark.stop();
  rmSync(folder, { recursive: true });
});

const run = (sql) => spark.sql(sql).collect();
const failsWith = (work, errorClass) => expect(work).rejects.toMatchObject({ errorClass });

test("uncache-table-cascade", async () => {
  const { observed } = recorded("uncache-table-cascade");
  await spark.range(10).write.saveAsTable("real_table");
  for (const sql of ["UNCACHE TABLE real_table", "DROP TABLE real_table"]) {
    await run("CACHE TABLE real_table");
    const child = spark.table("real_table").filter("id > 5").cache();
    expect(await child.count()).toBe(4);
    expect(await spark.status.storage()).toHaveLength(2);
    await run(sql);
    const stored = await spark.status.storage();
    expect({ child: describeLevel(await child.storageLevel()), "storage rows": stored.length }).toEqual(observed[sql]);
  }
  expect(existsSync(join(folder, "real_table"))).toBe(false);
  await failsWith(run("UNCACHE TABLE nowhere"), "TABLE_OR_VIEW_NOT_FOUND");
  expect(await run("UNCACHE TABLE IF EXISTS nowhere")).toEqual(observed["unknown table, IF EXISTS"].result);
});

test("a table is found again after a restart, and DROP VIEW leaves it", async () => {
  await spark.range(3).write.saveAsTable("default.Kept");
  await spark.stop();
  spark = start();
  expect(await run("SHOW TABLES")).toEqual([{ namespace: "default", tableName: "kept", isTemporary: false }]);
  expect(await run("SHOW VIEWS")).toEqual([]);
  expect(await spark.catalog.listTables()).toEqual([await spark.catalog.getTable("KEPT")]);
  await failsWith(run("DROP VIEW kept"), "WRONG_COMMAND_FOR_OBJECT_TYPE");
  expect(await spark.table("spark_catalog.default.kept").count()).toBe(3);
  await run("DROP TABLE kept");
  expect(await spark.catalog.tableExists("kept")).toBe(false);
});

test("each save mode reaches the table's cache, and a view of the same name", async () => {
  const save = (columns, mode) => spark.sql(`SELECT ${columns}`).write.mode(mode).saveAsTable("t");
  await save("1 AS a, 10 AS b", "error");
  await run("CACHE TABLE t");
  await run("CREATE TEMP VIEW t AS SELECT sum(a) AS a FROM t");
  await failsWith(save("2 AS a", "error"), "TABLE_OR_VIEW_ALREADY_EXISTS");
  await failsWith(save("'x' AS a, 1 AS b", "append"), "UNSUPPORTED_FEATURE");
  await save("2 AS a", "ignore");
  await save("20 AS b, 2 AS a", "append");
  expect([await run("TABLE t"), await spark.catalog.isCached("default.t")]).toEqual([[{ a: 3 }], true]);
  await save("7 AS a", "overwrite");
  expect([await run("TABLE t"), await spark.catalog.isCached("default.t")]).toEqual([[{ a: 7 }], false]);
});

test("a folder that is not a table is never replaced or deleted", async () => {
  mkdirSync(join(folder, "mine"), { recursive: true });
  writeFileSync(join(folder, "mine", "notes.txt"), "keep");
  const overwrite = (name) => spark.range(1).write.saveAsTable(name, { mode: "overwrite" });
  await failsWith(overwrite("mine"), "LOCATION_ALREADY_EXISTS");
  await failsWith(overwrite("`../up`"), "INVALID_SCHEMA_OR_RELATION_NAME");
  await failsWith(run("DROP TABLE mine"), "TABLE_OR_VIEW_NOT_FOUND");
  expect(readdirSync(join(folder, "mine"))).toEqual(["notes.txt"]);
});
