import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { makeFolder } from "../../engine/cells/testing/driver.ts";

const folder = makeFolder();
afterAll(folder.remove);

function start(file, text, ...options) {
  if (text !== null) folder.write(file, text);
  const temporary = makeFolder();
  const child = spawn(process.execPath, [join(import.meta.dirname, "../../dist/cli.js"), "run", file, ...options], {
    cwd: folder.path,
    env: { ...process.env, TMPDIR: temporary.path, FORCE_COLOR: undefined },
  });
  const written = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].on("data", (chunk) => (written[name] += chunk));
  const ended = once(child, "close").then(([code]) => {
    const left = readdirSync(temporary.path);
    temporary.remove();
    return { code, ...written, left };
  });
  return { child, ended };
}
const run = (...inputs) => start(...inputs).ended;

function notebook(cells) {
  const cell = (source) => ({ cell_type: "code", source, metadata: {}, outputs: [], execution_count: null });
  return JSON.stringify({ nbformat: 4, nbformat_minor: 4, metadata: {}, cells: cells.map(cell) });
}

describe("a script", () => {
  test("writes only what it prints, under its own settings and the command's", async () => {
    folder.write("sub/rate.ts", "export const rate: number = 3;");
    folder.write("here.txt", "a\nb\n");
    const script = `#!/usr/bin/env node
      import { SparkSession } from "spillway";
      import { rate } from "./rate.ts";
      const spark = SparkSession.builder.master("local[3]").getOrCreate();
      const sum = await sc.range(0, 4).map((n) => n * rate).sum();
      console.log(sc.defaultParallelism, sum, await sc.textFile("here.txt").count());
      console.log(await spark.conf.get("spark.sql.shuffle.partitions"));
      "not shown";`;
    const result = await run("sub/job.ts", script, "--conf", "spark.sql.shuffle.partitions=5");
    expect(result).toEqual({ code: 0, stdout: "3 18 2\n5\n", stderr: "", left: [] });
  });

  test("runs on until nothing is left to do", async () => {
    const script = "setTimeout(async () => { console.log(await sc.range(0, 3).count()); process.exitCode = 4 }, 20);";
    expect(await run("late.ts", script)).toMatchObject({ code: 4, stdout: "3\n" });
  });

  test("names the place of its error", async () => {
    expect(await run("bad.ts", "console.log(1);\nconst n: number = nope;")).toMatchObject({
      code: 1,
      stdout: "1\n",
      stderr: "bad.ts:2:19: ReferenceError: nope is not defined\n  const n: number = nope;\n                    ^\n",
    });
  });

  test.each([
    ["gone.ts", null, "gone.ts does not exist."],
    ["job.py", "", "job.py is not a .ts, .sql or .ipynb file."],
    ["torn.ipynb", "{", "torn.ipynb "],
    ["stuck.ts", "await new Promise(() => {})", "can never happen"],
    ["timer.ts", "setInterval(() => { throw new Error('tick') })", "timer.ts:1:27: Error: tick"],
  ])("%s fails with its cause", async (file, text, cause) => {
    expect(await run(file, text)).toEqual({ code: 1, stdout: "", stderr: expect.stringContaining(cause), left: [] });
  });

  test("ends on Ctrl-C, even in a loop, and leaves no scratch", async () => {
    const script = `await sc.range(0, 9).repartition(2).count(); console.log("go"); /(a+)+$/.test("a".repeat(99) + "!")`;
    const { child, ended } = start("spin.ts", script);
    await once(child.stdout, "data");
    child.kill("SIGINT");
    expect(await ended).toMatchObject({ code: 130, stderr: "", left: [] });
  });

  test.each([1, 2_000_000])("ends quietly when its reader goes, from lines of %i characters", async (length) => {
    // The long line fills the pipe before the reader can go.
    const { child, ended } = start("yes.ts", `while (true) console.log("y".repeat(${length}))`);
    onTestFinished(() => void child.kill("SIGKILL"));
    await once(child.stdout, "data");
    child.stdout.destroy();
    expect(await ended).toMatchObject({ code: 141, stderr: "", left: [] });
  });
});

test("a SQL file prints tables, and stops at an error", async () => {
  expect(await run("q.sql", "\uFEFFSELECT 1 AS a, NULL AS b;\r\nSELECT nope;\r\nSELECT 2")).toMatchObject({
    code: 1,
    stdout: "+---+----+\n|  a|   b|\n+---+----+\n|  1|NULL|\n+---+----+\n\n",
    stderr: expect.stringMatching(/^q.sql:2:8: AnalysisException: \[UNRESOLVED_COLUMN/),
  });
});

test("a notebook runs in its own folder, and shows its cells' values", async () => {
  folder.write("books/three.txt", "a\nb\nc\n");
  const cells = [`const n = await sc.textFile("three.txt").count()`, "n", "spark.range(n)", "n.a.b", "'never'"];
  expect(await run("books/a.ipynb", notebook(cells))).toMatchObject({
    code: 1,
    stdout: "3\nDataFrame[id: bigint]\n",
    stderr: expect.stringMatching(/^books\/a.ipynb, Cell 4:1:5: TypeError/),
  });
});
