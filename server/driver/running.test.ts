import { readdirSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { type CellSpec, notebookText, Served } from "../testing/served.ts";
import { TestTab } from "../testing/test-tab.ts";

const served = new Served({ "first.ipynb": notebookText([]) });
beforeAll(() => served.start());
afterAll(() => served.dispose());

function open(name: string, cells: CellSpec[], conf?) {
  served.write(name, notebookText(cells, conf));
  return TestTab.open(served, name);
}

function isAlive(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

it("runs cells in order in the notebook's folder, and drops those behind a failure", async () => {
  const cells: CellSpec[] = ["const n = 20", ["markdown", "# Hi"], "console.log(process.cwd())", "n.no.such", "n"];
  const tab = await open("sub/order.ipynb", cells);
  await tab.run("c1", "c2", "c3", "c4", "c5");
  expect(tab.state.cells.map(({ executionCount, run }) => [executionCount, run?.status])).toEqual([
    [1, "succeeded"],
    [null, undefined],
    [2, "succeeded"],
    [3, "failed"],
    [null, undefined],
  ]);
  expect(tab.text("c3")).toBe(`${path.join(served.folder, "sub")}\n`);
});

it("goes on without a tab, and gives a later one each line once", async () => {
  const loop = "for (let i = 0; i < 200; i++) { console.log(i); await new Promise((go) => setTimeout(go, 3)); }";
  const first = await open("lines.ipynb", [loop]);
  first.send({ type: "run", cellIds: ["c1"] });
  await first.until(() => first.text("c1").includes("5\n"));
  first.socket.terminate();
  const second = await TestTab.open(served, "lines.ipynb");
  await second.idle();
  expect(second.text("c1")).toBe(Array.from({ length: 200 }, (_, i) => `${i}\n`).join(""));
});

it("shows an endless cell's text without colour codes, stops it and the queue, and keeps variables", async () => {
  const tab = await open("stop.ipynb", [
    "const kept = 7",
    'console.log("\\x1b[1min\\x1b[0m"); while (true) {}',
    "kept",
  ]);
  tab.send({ type: "run", cellIds: ["c1", "c2", "c3"] });
  await tab.until(() => tab.text("c2") === "in\n");
  tab.send({ type: "stop" });
  await tab.idle();
  expect([tab.cell("c2").run?.status, tab.cell("c3").run]).toEqual(["cancelled", null]);
  await tab.run("c3");
  expect(tab.text("c3")).toBe("7");
});

it("says that a driver has crashed, and runs the next cell on a new one", async () => {
  const tab = await open("crash.ipynb", ["const lost = 1", 'process.kill(process.pid, "SIGKILL")', "typeof lost"]);
  await tab.run("c1", "c2", "c3");
  expect(tab.cell("c2").run?.status).toBe("failed");
  expect(tab.text("c2")).toMatch(/The driver .* variables and cached data are gone/);
  await tab.run("c3");
  expect(tab.text("c3")).toContain("undefined");
});

it("names a setting that keeps the driver from starting, and starts once it is mended", async () => {
  const tab = await open("conf.ipynb", ["1 + 1"], { "spark.executor.memory": "lots" });
  await tab.until(({ driver }) => driver.kind === "failed");
  expect(tab.state.driver).toMatchObject({ message: expect.stringContaining("spark.executor.memory") });
  const conf = { "spark.executor.memory": "450m", "spark.executor.instances": "1" };
  tab.send({ type: "restart", conf });
  await tab.run("c1");
  await tab.until(({ save }) => save.kind === "saved");
  expect(served.saved("conf.ipynb")).toMatchObject({ conf, cells: [{ outputs: [{ kind: "value", text: "2" }] }] });
});

it("leaves no driver or scratch file, whether it is stopped or killed", async () => {
  const source = "await sc.range(0, 100, 1, 2).persist(StorageLevel.DISK_ONLY).count(); process.pid";
  const own = new Served({ "a.ipynb": notebookText([source]) });
  onTestFinished(() => own.dispose());
  async function startDriver() {
    const tab = await TestTab.open(await own.start(), "a.ipynb");
    await tab.run("c1");
    expect(readdirSync(own.temp, { recursive: true }).length).toBeGreaterThan(2);
    return Number(tab.text("c1"));
  }

  const orphan = await startDriver();
  await own.stop("SIGKILL");
  await expect.poll(() => isAlive(orphan), { timeout: 20_000 }).toBe(false);

  const driver = await startDriver();
  await own.stop("SIGINT");
  expect(isAlive(driver)).toBe(false);
  expect(readdirSync(own.temp)).toEqual([]);
});
