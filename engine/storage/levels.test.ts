// The recorded behaviours of the areas "level" and "memory".
import { expect, test } from "vitest";
import { StorageLevel } from "../api/index.ts";
import { LEVELS } from "../events/level.ts";
import { contextForTest } from "../testing/context.ts";
import { printed, recorded, withoutSizes } from "../testing/recorded.ts";
import { replay } from "../testing/replay.ts";

/** PySpark pickles what it caches, so three of its names stand for Scala's serialized levels. */
function fromPySpark(name) {
  return StorageLevel[name.replace(/^(MEMORY_ONLY|MEMORY_AND_DISK)(_2)?$/, "$1_SER$2")];
}

function flags({ useDisk, useMemory, useOffHeap, deserialized, replication }) {
  return { useDisk, useMemory, useOffHeap, deserialized, replication };
}

function repr(level) {
  const words = Object.values(flags(level)).map((flag) => String(flag).replace(/^./, (first) => first.toUpperCase()));
  return `StorageLevel(${words.join(", ")})`;
}

test("level-jvm", () => {
  const levels = Object.keys(LEVELS).map((name) => {
    const level = StorageLevel.fromString(name);
    return [name, { ...flags(level), description: level.description(), toString: level.toString() }];
  });
  expect(Object.fromEntries(levels)).toEqual(recorded("level-jvm").observed);
});

test("level-python", () => {
  // PySpark lacks MEMORY_ONLY_SER only because its MEMORY_ONLY is that level.
  const { "has MEMORY_ONLY_SER": _, ...levels } = recorded("level-python").observed;
  for (const [name, level] of Object.entries(levels)) expect(flags(fromPySpark(name))).toEqual(flags(level));
});

test("level-storage-tab", async () => {
  const { spark, probe, observed } = replay("level-storage-tab");
  for (const [name, rows] of Object.entries(observed)) {
    const df = spark.range(0, 1000, 1, 2).persist(fromPySpark(name));
    await df.count();
    expect(withoutSizes(await probe.storage({ blocks: true }))).toEqual(withoutSizes(rows));
    df.unpersist(true);
  }
});

test("level-defaults", async () => {
  const { spark, sc, probe, observed } = replay("level-defaults");
  // The RDD default is MEMORY_ONLY as the JVM means it. PySpark's is serialized because it pickles.
  expect(sc.parallelize([1]).cache().getStorageLevel().description()).toBe(observed["jvm rdd.cache"]);
  expect(sc.parallelize([1]).persist().getStorageLevel().description()).toBe(observed["jvm rdd.cache"]);
  expect(repr(await spark.range(2).cache().storageLevel())).toBe(observed["df.cache"]);
  expect(repr(await spark.range(3).persist().storageLevel())).toBe(observed["df.persist"]);
  expect(repr(await spark.range(4).storageLevel())).toBe(observed["df uncached"]);
  await spark.range(5).createOrReplaceTempView("v");
  await spark.catalog.cacheTable("v");
  expect(repr(await spark.table("v").storageLevel())).toBe(observed["catalog.cacheTable"]);
  expect(await probe.jobs()).toEqual(observed["jobs so far"]);
  spark.conf.set("spark.sql.defaultCacheStorageLevel", "DISK_ONLY");
  expect(repr(await spark.range(6).cache().storageLevel())).toBe(observed["df.cache with default changed"]);
  // PySpark's persist() ignores the setting only because Python fills in its default argument. Scala's follows it.
  expect(repr(await spark.range(7).persist().storageLevel())).toBe(observed["df.cache with default changed"]);
});

test("level-change-rdd", () => {
  const { sc, observed } = replay("level-change-rdd");
  const rdd = sc.parallelize([0, 1, 2, 3], 2).persist(fromPySpark("MEMORY_ONLY"));
  expect(rdd.persist(fromPySpark("MEMORY_ONLY")).getStorageLevel().description()).toBe(observed["same level"].result);
  const { error, message } = observed["other level"];
  expect(() => rdd.persist(StorageLevel.DISK_ONLY)).toThrow(expect.objectContaining({ name: error, message }));
  expect(rdd.unpersist().persist(StorageLevel.DISK_ONLY).getStorageLevel().description()).toBe(
    observed["after unpersist"].result,
  );
});

test("level-change-dataframe", async () => {
  const { spark, observed } = replay("level-change-dataframe");
  const df = spark.range(10).cache();
  const { stderr } = await printed(async () => {
    expect((await df.persist(StorageLevel.DISK_ONLY).storageLevel()).description()).toBe(
      observed["other level"].result,
    );
  });
  expect(stderr).toContain(observed.warnings[0].replace("CacheManager: ", ""));
  expect((await df.unpersist().persist(StorageLevel.DISK_ONLY).storageLevel()).description()).toBe(
    observed["after unpersist"],
  );
});

test("level-off-heap", async () => {
  const { spark, sc, probe, observed } = replay("level-off-heap");
  for (const [name, expected] of Object.entries(observed)) {
    const df = spark.range(0, 100000, 1, 2).persist(fromPySpark(name));
    await df.count();
    const [{ memoryMetrics }] = await sc.status.executors();
    const seen = {
      storage: await probe.storage({ blocks: true }),
      usedOffHeapStorageMemory: memoryMetrics.usedOffHeapStorageMemory,
    };
    expect(withoutSizes(seen)).toEqual(withoutSizes(expected));
    df.unpersist(true);
  }
});

test.each(["1g", "512m", "4g-fraction", "2g-legacy-keys", "off-heap", "cluster"])("memory-%s", async (name) => {
  const { conf, observed } = recorded(`memory-${name}`);
  let sc;
  const { stderr } = await printed(() => (sc = contextForTest(conf)));
  const executors = (await sc.status.executors()).map(({ id, maxMemory, memoryMetrics }) => ({
    id,
    maxMemory,
    onHeap: memoryMetrics.totalOnHeapStorageMemory,
    offHeap: memoryMetrics.totalOffHeapStorageMemory,
  }));
  // A JVM driver has a block manager of its own even where it runs no task. This driver holds no blocks.
  const expected = observed.executors.filter(({ id }) => name !== "cluster" || id !== "driver");
  expect(executors).toEqual(expected.toSorted((a, b) => a.id - b.id));
  expect(stderr.includes("spark.storage.memoryFraction has no effect")).toBe(name === "2g-legacy-keys");
});

test("450m gives a 90 MiB region, and less is refused", async () => {
  const [executor] = await contextForTest({ "spark.executor.memory": "450m" }).status.executors();
  expect(executor.maxMemory).toBe(90 * 2 ** 20);
  expect(() => contextForTest({ "spark.executor.memory": "449m" })).toThrow("must be at least 450m");
});
