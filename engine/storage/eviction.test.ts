// The recorded behaviours of the areas "evict" and "spill". Spark's WARN lines are block events here.
import { expect, test } from "vitest";
import { StorageLevel } from "../api/index.ts";
import { blockName } from "../events/events.ts";
import { withoutSizes } from "../testing/recorded.ts";
import { replay } from "../testing/replay.ts";

// PySpark's MEMORY_ONLY and MEMORY_AND_DISK are the serialized levels.
const level = (name) => StorageLevel[`${name}_SER`];
const noop = (df) => df.write.format("noop").mode("overwrite").save();

function eventsOf(sc, type) {
  const events = [];
  sc.cluster.events.subscribe((event) => event.type === type && events.push(event));
  return events;
}

/** The partitions that Spark said there was not enough space for. */
function refusedIn(warnings) {
  return warnings.flatMap((line) => /Not enough space to cache rdd_\d+_(\d+)/.exec(line)?.slice(1).map(Number) ?? []);
}

const partitionsOf = (events) => events.splice(0).map(({ block }) => block.partition);

test.each(["MEMORY_ONLY", "MEMORY_AND_DISK"])("evict-partial, at %s", async (name) => {
  const { sc, probe, observed } = replay(`evict-partial-${name.toLowerCase().replaceAll("_", "-")}`);
  expect((await sc.status.executors())[0].maxMemory).toBe(observed.maxMemory);
  const rejections = eventsOf(sc, "blockRejected");
  const { computed, rdd } = probe.blobs("a", 8, 8);
  rdd.persist(level(name));
  for (const run of [observed.first, observed.second]) {
    await rdd.count();
    expect([computed.value, await probe.held(rdd)]).toEqual([run["partitions computed so far"], run.held]);
    expect(withoutSizes(await probe.storage({ blocks: true }))).toEqual(withoutSizes(run.storage));
    // Spark logs nothing when a serialized block fails to return from disk.
    expect(partitionsOf(rejections.splice(0).filter(({ during }) => during === "computed"))).toEqual(
      refusedIn(run.warnings),
    );
  }
});

test.each(["MEMORY_ONLY", "MEMORY_ONLY_SER"])("evict-lru, at %s", async (name) => {
  const { sc, probe, observed } = replay("evict-lru");
  const evictions = eventsOf(sc, "blockEvicted");
  for (const touch of [false, true]) {
    const [a, b, c] = ["a", "b", "c"].map((each) => probe.blobs(each, 3, 5).rdd.persist(StorageLevel[name]));
    for (const rdd of touch ? [a, b, a, c] : [a, b, c]) await rdd.count();
    const held = { a: await probe.held(a), b: await probe.held(b), c: await probe.held(c) };
    expect(held).toEqual(observed[`a read again before c: ${touch ? "True" : "False"}`]);
    expect(evictions.splice(0).map(({ cause }) => blockName(cause.by.block))).toEqual(
      [1, 2].map((at) => `rdd_${c.id()}_${at}`),
    );
    for (const rdd of [a, b, c]) rdd.unpersist(true);
  }
});

test("evict-promote", async () => {
  const { probe, observed } = replay("evict-promote");
  const { computed, rdd: a } = probe.blobs("a", 3, 8);
  await a.persist(level("MEMORY_AND_DISK")).count();
  expect(await probe.held(a)).toEqual(observed.cached);
  const b = probe.blobs("b", 3, 8).rdd.persist(level("MEMORY_ONLY"));
  await b.count();
  expect(withoutSizes({ held: await probe.held(a), storage: await probe.storage({ blocks: true }) })).toEqual(
    withoutSizes(observed["after b"]),
  );
  b.unpersist(true);
  expect(await probe.held(a)).toEqual(observed["after b.unpersist"]);
  await a.count();
  const after = observed["after reading a"];
  expect([await probe.held(a), computed.value]).toEqual([after.held, after["partitions computed"]]);
  // Spark's Storage tab never hears that a block came back. Here the status says what the block manager holds.
  const [{ blocks }] = await probe.storage({ blocks: true });
  expect(blocks.map(({ memoryUsed, diskUsed }) => [memoryUsed > 0, diskUsed > 0])).toEqual(
    after.held.map((place) => [place.includes("memory"), place.includes("disk")]),
  );
});

test("evict-oversized", async () => {
  const { sc, probe, observed } = replay("evict-oversized");
  const rejections = eventsOf(sc, "blockRejected");
  for (const [name, { warnings, ...expected }] of Object.entries(observed)) {
    const small = probe.blobs("small", 2, 2).rdd.persist(level("MEMORY_ONLY"));
    await small.count();
    const huge = probe.blobs("huge", 1, 48).rdd.persist(level(name));
    expect({ count: await huge.count(), huge: await probe.held(huge), small: await probe.held(small) }).toEqual(
      expected,
    );
    expect(partitionsOf(rejections)).toEqual(refusedIn(warnings));
    small.unpersist(true);
    huge.unpersist(true);
  }
});

test("evict-by-execution", async () => {
  const { spark, sc, probe, observed } = replay("evict-by-execution");
  const evictions = eventsOf(sc, "blockEvicted");
  const rdd = probe.blobs("a", 15, 2).rdd.persist(level("MEMORY_ONLY"));
  await rdd.count();
  await probe.jobs();
  const state = async () => ({ held: await probe.held(rdd), storage: await probe.storage() });
  expect(withoutSizes(await state())).toEqual(withoutSizes(observed.before));
  await noop(spark.range(0, 1500000, 1, 1).selectExpr("xxhash64(id) AS h").sortWithinPartitions("h"));
  const after = { ...(await state()), jobs: await probe.jobs("memoryBytesSpilled", "diskBytesSpilled") };
  expect(withoutSizes(after)).toEqual(withoutSizes(observed.after));
  expect(new Set(evictions.map(({ cause }) => cause.by.kind))).toEqual(new Set(["execution"]));
});

test("evict-dataframe", async () => {
  const { spark, sc, probe, observed } = replay("evict-dataframe");
  const rejections = eventsOf(sc, "blockRejected");
  await spark.range(0, 8000000, 1, 8).selectExpr("xxhash64(id) AS h").cache().count();
  const anonymous = (rows) => withoutSizes(rows).map((row) => ({ ...row, name: row.name.replace(/#\d+/g, "#") }));
  expect(anonymous(await probe.storage({ blocks: true }))).toEqual(anonymous(observed.storage));
  expect(await probe.jobs("memoryBytesSpilled", "diskBytesSpilled")).toEqual(observed.jobs);
  expect(new Set(partitionsOf(rejections))).toEqual(new Set(refusedIn(observed.warnings)));
});

test("spill-sort", async () => {
  const { spark, probe, observed } = replay("spill-sort");
  for (const [partitions, jobs] of Object.entries(observed)) {
    spark.conf.set("spark.sql.shuffle.partitions", partitions);
    const rows = spark.range(0, 2000000, 1, 4).selectExpr("xxhash64(id) AS h", "concat('row-', id % 100) AS s");
    await noop(rows.repartition("h").sortWithinPartitions("h"));
    const seen = await probe.jobs("memoryBytesSpilled", "diskBytesSpilled", "peakExecutionMemory", "shuffleWriteBytes");
    expect(withoutSizes(seen), `${partitions} partitions`).toEqual(withoutSizes(jobs));
    expect(seen[0][1].memoryBytesSpilled).toBeGreaterThanOrEqual(seen[0][1].diskBytesSpilled);
  }
});

test("spill-aggregate", async () => {
  const { spark, probe, observed } = replay("spill-aggregate");
  for (const groups of [100, 2000000]) {
    await noop(spark.range(0, 2000000, 1, 2).selectExpr(`id % ${groups} AS k`).groupBy("k").count());
    const seen = await probe.jobs("memoryBytesSpilled", "diskBytesSpilled", "shuffleWriteRecords");
    expect(withoutSizes(seen)).toEqual(withoutSizes(observed[`${groups} groups`]));
  }
});
