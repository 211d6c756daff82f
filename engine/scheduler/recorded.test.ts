// The recorded behaviours of the areas "checkpoint", "shuffle" and "cluster".
import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { StorageLevel } from "../api/index.ts";
import { printed, tempFolder, withoutSizes } from "../testing/recorded.ts";
import { replay } from "../testing/replay.ts";

/** PySpark's MEMORY_ONLY is the serialized level. */
const PICKLED = StorageLevel.MEMORY_ONLY_SER;

test("checkpoint-rdd", async () => {
  const { sc, probe, observed } = replay("checkpoint-rdd");
  sc.setCheckpointDir(tempFolder());
  const marks = {
    "rdd.cache()": (rdd) => rdd.persist(PICKLED),
    "rdd.checkpoint()": (rdd) => rdd.checkpoint(),
    "rdd.cache().checkpoint()": (rdd) => rdd.persist(PICKLED).checkpoint(),
    "rdd.localCheckpoint()": (rdd) => rdd.localCheckpoint(),
  };
  // PySpark wraps every map in a PythonRDD, and ids, call sites and sizes are its own.
  const general = (seen) =>
    JSON.stringify(withoutSizes(seen))
      .replaceAll("PythonRDD", "MapPartitionsRDD")
      .replace(/\[\d+] at [^[]*/g, " ")
      .replace(/MemorySize: [^;]*/g, "MemorySize");
  for (const [name, mark] of Object.entries(marks)) {
    const { calls, tick } = probe.counted();
    const rdd = sc.range(0, 100, 1, 2).map(tick);
    mark(rdd);
    const collect = async () => (await rdd.collect(), { calls: calls.value, jobs: (await probe.jobs()).length });
    const seen = {
      first: await collect(),
      second: await collect(),
      isCheckpointed: rdd.isCheckpointed(),
      storage: await probe.storage(),
      lineage: (await rdd.toDebugString()).split("\n"),
    };
    expect(general(seen)).toBe(general(observed[name]));
    await printed(() => rdd.unpersist(true));
  }
});

test("checkpoint-local-lost", async () => {
  const { sc, observed } = replay("checkpoint-local-lost");
  const rdd = sc.range(0, 10, 1, 2).map(String).localCheckpoint();
  await rdd.collect();
  await printed(() => rdd.unpersist(true));
  const [, errorClass] = /\[(\w+)]/.exec(observed.collect.message);
  await expect(rdd.collect()).rejects.toMatchObject({
    errorClass,
    message: expect.stringMatching(/Checkpoint block rdd_\d+_\d not found!/),
  });
});

test("checkpoint-local-python-count", async () => {
  // Only PySpark's count() goes around the marked RDD. On the JVM it fills the checkpoint, as collect() does.
  const { sc, probe, observed } = replay("checkpoint-rdd");
  const { calls, tick } = probe.counted();
  const rdd = sc.range(0, 100, 1, 2).map(tick).localCheckpoint();
  await rdd.count();
  await rdd.count();
  const { second, isCheckpointed } = observed["rdd.localCheckpoint()"];
  expect([calls.value, rdd.isCheckpointed()]).toEqual([second.calls, isCheckpointed]);
});

test("a reliable checkpoint outlives the executors", async () => {
  const { sc, probe } = replay("cluster-executor-loss");
  sc.setCheckpointDir(tempFolder());
  const { calls, tick } = probe.counted();
  const rdd = sc.range(0, 100, 1, 4).map(tick).repartition(2).cache();
  rdd.checkpoint();
  await rdd.map((n) => n).count();
  await Promise.all([sc.killExecutor(0), sc.killExecutor(1)]);
  expect([await rdd.sum(), calls.value]).toEqual([4950, 100]);
});

test("shuffle-reuse-rdd", async () => {
  const { sc, probe, observed } = replay("shuffle-reuse-rdd");
  const { calls, tick } = probe.counted();
  const rdd = sc
    .range(0, 100, 1, 4)
    .map(tick)
    .map((x) => [x % 5, 1])
    .reduceByKey((a, b) => a + b, 3);
  for (const run of [observed.first, observed.second]) {
    await rdd.collect();
    expect({ jobs: await probe.jobs(), "total calls": calls.value }).toEqual(run);
  }
});

test("shuffle-files", async () => {
  const { spark, sc, observed } = replay("shuffle-files");
  const df = spark.range(0, 1000, 1, 4).repartition(10, "id");
  await df.collect();
  const names = readdirSync(sc.cluster.executors.all()[0].options.scratch).filter((name) =>
    name.startsWith("shuffle_"),
  );
  expect(names.map((name) => name.replace(/^[^.]*\./, "")).sort()).toEqual(observed["file kinds"]);
  expect(await df.count()).toBe(1000);
});

/** Which executor gets which block differs from run to run, in Spark as here. */
function unplaced(value) {
  return JSON.parse(JSON.stringify(withoutSizes(value)), (key, each) => (key === "executors" ? each.length : each));
}

test("cluster-replication", async () => {
  const { probe, observed } = replay("cluster-replication");
  for (const [name, expected] of Object.entries(observed)) {
    const { computed, rdd } = probe.blobs(name, 4, 1);
    await rdd.persist(StorageLevel[name.replace("MEMORY_ONLY", "MEMORY_ONLY_SER")]).count();
    const storage = await probe.storage({ blocks: true });
    expect(unplaced({ "partitions computed": computed.value, storage })).toEqual(unplaced(expected));
    const size = ({ memoryUsed, diskUsed }) => memoryUsed + diskUsed;
    expect(size(storage[0]) / size(expected.storage[0])).toBeCloseTo(1, 1);
    rdd.unpersist(true);
  }
});

test("cluster-locality", async () => {
  const { sc, probe, observed } = replay("cluster-locality");
  const rdd = probe.blobs("a", 4, 1).rdd.cache();
  await rdd.count();
  await rdd.count();
  const [{ blocks }] = await probe.storage({ blocks: true });
  const tasks = (await sc.status.stages()).at(-1).tasks.map((task) => [task.index, task.executorId, task.taskLocality]);
  const expected = observed.tasks.map(([index, , locality]) => [index, blocks[index].executors[0], locality]);
  expect(tasks.toSorted((a, b) => a[0] - b[0])).toEqual(expected);
});

test("cluster-executor-loss", async () => {
  const { sc, probe, observed } = replay("cluster-executor-loss");
  const [single, double] = [probe.blobs("single", 4, 1), probe.blobs("double", 4, 1)];
  await single.rdd.persist(PICKLED).count();
  await double.rdd.persist(StorageLevel.MEMORY_ONLY_SER_2).count();
  const before = await probe.storage({ blocks: true });
  expect(unplaced(before)).toEqual(unplaced(observed.before));

  await sc.killExecutor("0");
  // Spark's executor 0 happened to hold two blocks of the four. The rule is that just its own are lost.
  const kept = before[0].blocks.filter(({ executors }) => executors[0] === "1");
  const after = await probe.storage({ blocks: true });
  expect(after[0].blocks).toEqual(kept);
  expect(withoutSizes(after[1])).toEqual(withoutSizes(observed["after the loss"][1]));
  await single.rdd.count();
  await double.rdd.count();
  expect([single.computed.value, double.computed.value]).toEqual([
    8 - kept.length,
    observed["partitions computed in all"].double,
  ]);
});
