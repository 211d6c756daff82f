import { once } from "node:events";
import { afterAll, describe, expect, test } from "vitest";
import { startDriver } from "./testing/driver.ts";

const { run, value, start, sql, preview, events, folder, stop } = await startDriver();
afterAll(stop);

describe("functions in tasks", () => {
  test("carry the notebook's variables, helpers, classes and imports", async () => {
    folder.write("twice.ts", "const BY: number = 2; export const twice = (n: number) => (n ? n * BY : 0)");
    await value(`import { twice } from "./twice.ts"; import { basename } from "node:path"
      const scale = (n: number) => { let sum = 0; for (let i = 0; i < n && true; i++) sum += later; return sum }
      class Meter { constructor(readonly n: number) {} }`);
    await value("const later = 10");
    const job = `await sc.parallelize([1, 2], 2).map((n) => new Meter(twice(scale(n)) + +basename("a/1"))).collect()`;
    expect(await value(job)).toBe("[ Meter { n: 21 }, Meter { n: 41 } ]");
  });

  test("carry the `this` of the method that made them", async () => {
    await value("class Shift { by = 5; apply(rdd) { return rdd.map((n) => n + this.by) } }");
    expect(await value("await new Shift().apply(sc.parallelize([1])).collect()")).toBe("[ 6 ]");
  });

  test.each(["local[3]", "local-cluster[2,1,1024]"])("count every add from a class on %s", async (master) => {
    const other = await startDriver({ "spark.master": master });
    const total = await other.value(`const adds = sc.accumulator(0), step = sc.broadcast(1)
      class Probe { async touch(n) { await new Promise((r) => setTimeout(r, n % 3)); adds.add(step.value) } }
      await sc.range(0, 12, 1, 6).foreach((n) => new Probe().touch(n))
      await sc.parallelize([new Probe()], 1).foreach((probe) => probe.touch(0))
      await sc.range(0, 12, 1, 1).map((n) => [n, new Probe()]).partitionBy(4).foreach(([n, probe]) => probe.touch(n))
      adds.value`);
    await other.stop();
    expect(total).toBe("25");
  });

  test("can import for themselves", async () => {
    const job = `await sc.parallelize([4]).map(async (n) => (await import("./twice.ts")).twice(n)).collect()`;
    expect(await value(job)).toBe("[ 8 ]");
  });

  test("fail at their own line and column", async () => {
    const { errors } = await run(`const rdd = sc.range(0, 4)
await rdd.map((n: any): number => n >= 0 && n.a.b).count()`);
    expect(errors).toMatchObject([{ position: { line: 2, column: 49 } }]);
    expect(errors[0].message).toContain("Cannot read properties of undefined");
  });

  test.each(["spark", "sc", "F", "display"])("cannot use `%s`", async (name) => {
    const job = `await sc.range(0, 4).map(() => typeof ${name}).count()`;
    await expect(value(job)).rejects.toThrow(`Task not serializable: \`${name}\` cannot be sent.`);
  });
});

describe("work that a cell does not await", () => {
  test("prints in its own cell", async () => {
    expect((await run("spark.range(1).show(); const done = 1")).printed).toContain("|  0|");
  });

  test("fails its own cell, once, at its line", async () => {
    const { outcome, errors } = await run(`const bad = spark.range(1).select("nope")\nbad.show(); bad.count(); 1`);
    expect([outcome, errors]).toMatchObject([
      "failed",
      [{ errorClass: "UNRESOLVED_COLUMN.WITH_SUGGESTION", position: { line: 1 } }],
    ]);
  });

  test("points into SQL that is written in the cell", async () => {
    const { errors } = await run("spark.sql(`SELECT 1,\r\n  nope`).show()");
    expect(errors).toMatchObject([{ position: { line: 2, column: 3 } }]);
  });

  test("does not fail a cell that caught the failure", async () => {
    const source = `try { await spark.range(1).select("nope").filter("true").count() } catch { console.log("caught") }`;
    expect(await run(source)).toMatchObject({ outcome: "succeeded", printed: "caught\n" });
  });
});

describe("a DataFrame", () => {
  test("shows its schema without a job, and its rows on request", async () => {
    const { outputs, runId } = await run("spark.range(2)");
    expect(outputs).toMatchObject([{ kind: "schema", columns: [{ name: "id", type: "bigint" }] }]);
    expect(events.filter((event) => event.runId === runId && event.type === "jobStarted")).toEqual([]);
    const table = [{ kind: "table", rows: [["0"], ["1"]] }];
    expect((await preview(outputs[0].handle)).outputs).toMatchObject(table);
    expect((await run("display(spark.range(2))")).outputs).toMatchObject(table);
  });

  test("is known by its variable, as an RDD is", async () => {
    await value("const evens = spark.range(4).cache(); await evens.count()");
    await value("let odds; odds = sc.range(0, 4).cache(); await odds.count()");
    expect(JSON.stringify(events)).toMatch(/"evens".*"odds"/);
  });
});

describe("a SQL cell", () => {
  test("shows each result, and nothing for a command", async () => {
    const { outputs } = await sql("CREATE TEMP VIEW v AS SELECT ';' AS a; -- ; \nSELECT * FROM v;; SELECT NULL AS b");
    expect(outputs.map(({ rows }) => rows)).toEqual([[[";"]], [[null]]]);
  });

  test.each([
    ["SELECT 1;\nSELECT id,\n  nope FROM range(1); SELECT 2", 3, 3],
    ["SELECT 1;\n SELECT 1 FROM FROM FROM FROM", 2, expect.any(Number)],
  ])("stops at the error in %j", async (source, line, column) => {
    expect((await sql(source)).outputs).toMatchObject([{ kind: "table" }, { position: { line, column } }]);
  });
});

describe("the driver", () => {
  test("stops a job, and runs the next", async () => {
    const running = start("await sc.range(0, 2).map((n) => { console.log(n); while (true) {} }).count()");
    await expect.poll(() => events.at(-1)?.type, { timeout: 20_000 }).toBe("taskStarted");
    expect((await running.cancel()).outcome).toBe("cancelled");
    expect(await value("await sc.range(0, 5).count()")).toBe("5");
  });

  test("has `spark` and `sc` follow a new session", async () => {
    await value(`await spark.stop(); SparkSession.builder.master("local[3]").getOrCreate(); 0`);
    expect(await value("[sc.defaultParallelism, await spark.range(3).count()]")).toBe("[ 3, 3 ]");
  });

  test("says why it cannot start", async () => {
    const { greeting, child, folder } = await startDriver({ "spark.executor.memory": "lots" });
    expect(greeting).toMatchObject({ type: "startFailed", message: expect.stringContaining("spark.executor.memory") });
    child.disconnect();
    await once(child, "exit");
    folder.remove();
  });
});
