import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import v8 from "node:v8";
import vm from "node:vm";
import { expect, onTestFinished, test, vi } from "vitest";
import { SparkSession, StorageLevel } from "../api/index.ts";
import { currentScope, runInScope } from "../host/run-scope.ts";
import { contextForTest } from "../testing/context.ts";
import { Probe, tempFolder } from "../testing/recorded.ts";

function filesOf(sc, pattern) {
  const folders = sc.cluster.executors.all().map((executor) => executor.options.scratch);
  return folders.flatMap((folder) =>
    readdirSync(folder)
      .filter((name) => pattern.test(name))
      .map((name) => join(folder, name)),
  );
}

function nextEvent(sc, matches) {
  return new Promise<void>((resolve) => sc.cluster.events.subscribe((event) => matches(event) && resolve()));
}

function sums(sc) {
  const { calls, tick } = new Probe(sc).counted();
  const rdd = sc
    .range(0, 400, 1, 4)
    .map((n) => [tick(n) % 2, n])
    .reduceByKey((a, b) => a + b, 2);
  return {
    calls,
    rdd,
    expected: [
      [0, 39800],
      [1, 40000],
    ],
  };
}

test("a failed task is tried again, and only the attempt that succeeds adds to accumulators", async () => {
  const sc = contextForTest();
  const marker = join(tempFolder(), "failed");
  const { calls, tick } = new Probe(sc).counted();
  const flaky = sc.range(0, 1, 1, 1).map((n) => {
    tick(n);
    if (existsSync(marker)) return n;
    writeFileSync(marker, "");
    throw new Error("once");
  });
  expect([await flaky.collect(), calls.value]).toEqual([[0], 1]);
  expect((await sc.status.stages())[0]).toMatchObject({ status: "COMPLETE", numFailedTasks: 1 });
});

test.each([
  [{}, "4 times"],
  [{ "spark.master": "local[2]" }, "1 time,"],
])("a task that keeps failing ends the job: %j", async (conf, times) => {
  const sc = contextForTest(conf);
  const failing = sc.range(0, 4, 1, 4).map((n) => (n === 2 ? JSON.parse("{") : n));
  await expect(failing.count()).rejects.toThrow(new RegExp(`Task 2 in stage 0.0 failed ${times}.*SyntaxError`));
  expect([(await sc.status.jobs())[0].status, await sc.range(5).count()]).toEqual(["FAILED", 5]);
});

test.each([
  ["deleted", (file) => rmSync(file)],
  ["cut short", (file) => writeFileSync(file, "x")],
  ["overwritten", (file) => writeFileSync(file, Buffer.alloc(readFileSync(file).length, 255))],
])("only the map task whose file was %s runs again", async (_, damage) => {
  const sc = contextForTest();
  const { calls, rdd, expected } = sums(sc);
  await rdd.count();
  damage(filesOf(sc, /\.data$/)[0]);
  expect([await rdd.collect(), calls.value]).toEqual([expected, 500]);
});

test("a lost executor's map output is made again, and no other", async () => {
  const sc = contextForTest();
  const { calls, rdd, expected } = sums(sc);
  await rdd.count();
  const lost = (await sc.status.stages())[0].tasks.filter((task) => task.executorId === "0").length;
  expect(await sc.killExecutor("0")).toBe(true);
  expect([await rdd.collect(), calls.value]).toEqual([expected, 400 + 100 * lost]);
});

test("a job survives the loss of every executor while it runs", async () => {
  const sc = contextForTest();
  const { rdd, expected } = sums(sc);
  const reducing = nextEvent(sc, (event) => event.type === "taskStarted" && event.stageId === 1);
  const result = rdd.collect();
  await reducing;
  await Promise.all([sc.killExecutor(0), sc.killExecutor(1)]);
  expect(await result).toEqual(expected);
  expect((await sc.status.executors()).map(({ id }) => id)).toEqual(["2"]);
});

test("a block whose file is gone is computed again", async () => {
  const sc = contextForTest();
  const { calls, tick } = new Probe(sc).counted();
  const rdd = sc.range(0, 10, 1, 2).map(tick).persist(StorageLevel.DISK_ONLY);
  await rdd.count();
  rmSync(filesOf(sc, /^rdd_/)[0]);
  expect([await rdd.sum(), calls.value]).toEqual([45, 15]);
});

test("a task reads another executor's block without computing it", async () => {
  const sc = contextForTest();
  const { calls, tick } = new Probe(sc).counted();
  const rdd = sc.range(0, 10, 1, 2).map(tick).cache();
  await rdd.count();
  const remote = nextEvent(sc, (event) => event.type === "blockRead" && event.readerId !== event.executorId);
  expect([await rdd.coalesce(1).sum(), calls.value]).toEqual([45, 10]);
  await remote;
});

test("a task that ends its thread fails the job, and the executor is replaced", async () => {
  const sc = contextForTest({ "spark.task.maxFailures": "2" });
  await expect(sc.range(0, 1, 1, 1).foreach(() => process.exit(3))).rejects.toThrow("exited with code 3");
  expect([await sc.range(5).count(), (await sc.status.executors()).length]).toEqual([5, 2]);
});

test.each([
  [
    "loops for ever",
    () => {
      for (;;);
    },
  ],
  [
    "loops in a timer's callback",
    () =>
      new Promise(() => {
        setTimeout(() => {
          for (;;);
        });
      }),
  ],
  ["waits for ever", () => new Promise(() => {})],
])("Stop ends a task that %s, and keeps the cache", async (_, endless) => {
  const sc = contextForTest({ "spark.executor.instances": "1" });
  const { calls, tick } = new Probe(sc).counted();
  const kept = sc.range(0, 10, 1, 2).map(tick).cache();
  await kept.count();
  const stop = new AbortController();
  const reading = nextEvent(sc, (event) => event.type === "blockRead");
  const stuck = runInScope({ ...currentScope(), signal: stop.signal }, () => kept.map(endless).cache().count());
  await reading;
  stop.abort(new Error("Stopped"));
  await expect(stuck).rejects.toThrow("Stopped");
  expect([await kept.sum(), calls.value]).toEqual([45, 10]);
  const [executor] = await sc.status.executors();
  expect(executor.memoryUsed).toBe((await sc.status.storage())[0].memoryUsed);
});

test("jobs that run at once share a map stage", async () => {
  const sc = contextForTest();
  const { calls, rdd } = sums(sc);
  expect([await Promise.all([rdd.count(), rdd.count()]), calls.value]).toEqual([[2, 2], 400]);
});

test("a result over spark.driver.maxResultSize is refused, however large it would grow", async () => {
  const sc = contextForTest({ "spark.driver.maxResultSize": "1m" });
  await expect(sc.range(0, 5e5, 1, 5).collect()).rejects.toThrow("bigger than spark.driver.maxResultSize");
  await expect(sc.range(0, 1e15, 1, 1).collect()).rejects.toThrow("bigger than spark.driver.maxResultSize");
});

test("files go with what can no longer be reached, and all of them with the session", async () => {
  v8.setFlagsFromString("--expose-gc");
  const gc = vm.runInNewContext("gc");
  const folder = tempFolder();
  const sc = contextForTest({ "spark.local.dir": folder });
  const kept = sums(sc);
  await kept.rdd.count();
  await sums(sc).rdd.count();
  await vi.waitFor(() => (gc(), expect(filesOf(sc, /\.data$/)).toHaveLength(4)), { timeout: 10_000 });
  await sc.stop();
  expect(readdirSync(folder)).toEqual([]);
  await expect(kept.rdd.count()).rejects.toThrow("stopped SparkContext");
});

test("a failed task is tried again before the others start", async () => {
  const sc = contextForTest({ "spark.executor.instances": "1" });
  const failing = sc.range(0, 20, 1, 20).map((n) => (n === 0 ? JSON.parse("{") : n));
  await expect(failing.count()).rejects.toThrow("failed 4 times");
  expect((await sc.status.stages())[0]).toMatchObject({ numFailedTasks: 4, numCompleteTasks: 0 });
});

test("a checkpoint that cuts the lineage leaves a running stage alone", async () => {
  const sc = contextForTest();
  sc.setCheckpointDir(tempFolder());
  const rdd = sc.range(0, 8, 1, 8).map((n) => new Promise((resolve) => setTimeout(resolve, 30, n)));
  rdd.checkpoint();
  const saving = nextEvent(sc, (event) => event.type === "jobStarted" && event.name === "checkpoint");
  const first = rdd.first();
  await saving;
  expect([await rdd.sum(), await first, rdd.isCheckpointed()]).toEqual([28, 0, true]);
});

test("an executor whose eviction is broken off by Stop is replaced", { timeout: 60_000 }, async () => {
  const sc = contextForTest({
    "spark.executor.instances": "1",
    "spark.executor.memory": "450m",
    "spark.memory.fraction": "0.02",
  });
  const endlessToWrite = sc.range(0, 1, 1, 1).map(() => ({
    padding: "x".repeat(1_500_000),
    get field() {
      if (!globalThis.evicting) return 0;
      console.log("evicting");
      for (;;);
    },
  }));
  await endlessToWrite.persist(StorageLevel.MEMORY_AND_DISK).count();
  const stop = new AbortController();
  const scope = { ...currentScope(), signal: stop.signal, print: () => stop.abort(new Error("Stopped")) };
  const evicting = sc.range(0, 1, 1, 1).map(() => (globalThis.evicting = "y".repeat(1_500_000)));
  await expect(runInScope(scope, () => evicting.cache().count())).rejects.toThrow("Stopped");
  expect(await sc.range(10).cache().sum()).toBe(45);
  expect((await sc.status.executors()).map(({ id }) => id)).toEqual(["1"]);
});

test("an RDD that says it is cached is, even if its cell was stopped", async () => {
  const sc = contextForTest();
  const stop = new AbortController();
  const scope = { ...currentScope(), signal: stop.signal, track: (work) => work.catch(() => {}) };
  const rdd = runInScope(scope, () =>
    sc
      .range(0, 10, 1, 2)
      .sortBy((n) => -n)
      .cache(),
  );
  stop.abort(new Error("Stopped"));
  await rdd.count();
  expect(await sc.status.storage()).toMatchObject([{ numCachedPartitions: 2, numPartitions: 2 }]);
});

test("stop lets the calls just before it end, and refuses those after it", async () => {
  const sc = contextForTest();
  const rdd = sc.range(10);
  const outcomes = await Promise.allSettled([rdd.sum(), sc.stop(), rdd.sum()]);
  expect(outcomes).toMatchObject([
    { value: 45 },
    { status: "fulfilled" },
    { reason: { name: "IllegalStateException" } },
  ]);
});

test("stop cancels a job that is already running", async () => {
  const sc = contextForTest();
  const started = nextEvent(sc, (event) => event.type === "taskStarted");
  const endless = sc.range(2).foreach(() => new Promise(() => {}));
  await started;
  await Promise.all([expect(endless).rejects.toThrow("stopped SparkContext"), sc.stop()]);
});

test("a task that ends its thread while DuckDB works there costs only the executor", async () => {
  const spark = SparkSession.builder.master("local[2,2]").getOrCreate();
  onTestFinished(() => spark.stop());
  const marker = join(tempFolder(), "exited");
  await spark.range(1).collect();
  const started = nextEvent(spark.sparkContext, (event) => event.type === "taskStarted");
  const busy = spark.range(0, 3e6, 1, 1).filter("xxhash64(id) IS NULL OR md5(CAST(id AS STRING)) = ''").collect();
  await started;
  await spark.sparkContext.range(0, 1, 1, 1).foreach(async () => {
    if (existsSync(marker)) return;
    writeFileSync(marker, "");
    await new Promise((resolve) => setTimeout(resolve, 50));
    process.exit(1);
  });
  expect(await busy).toEqual([]);
  expect((await spark.status.stages()).filter((stage) => stage.numFailedTasks > 0)).toHaveLength(2);
});
