import fc from "fast-check";
import { expect, test } from "vitest";
import { contextForFile, contextForTest } from "../testing/context.ts";
import { compareKeys } from "./keys.ts";

const ample = contextForFile({ "spark.master": "local[1]" });
// A region of 150 KiB.
const tight = contextForFile({
  "spark.master": "local[2]",
  "spark.driver.memory": "450m",
  "spark.memory.fraction": "0.001",
});

const pairs = (sc, keys) => sc.range(0, 60_000, 1, 3).map((n) => [`key-${(n * 7919) % keys}`, n]);
const JOBS = {
  sortByKey: (sc) => pairs(sc, 5000).sortByKey(false, 2),
  reduceByKey: (sc) => pairs(sc, 30_000).reduceByKey((a, b) => a + b, 2),
  groupByKey: (sc) => pairs(sc, 10_000).groupByKey(2),
  "groupByKey of one key": (sc) => pairs(sc, 1).groupByKey(2),
  join: (sc) => pairs(sc, 50_000).fullOuterJoin(pairs(sc, 40_000), 2),
  "a sort of a join in one task": (sc) =>
    pairs(sc, 60_000).join(pairs(sc, 60_000), 1).repartitionAndSortWithinPartitions(1),
  "a shuffle to over 200 partitions": (sc) => pairs(sc, 5000).partitionBy(201),
};

async function run(sc, job) {
  const before = (await sc.status.stages()).length;
  const rows = JSON.stringify(await job(sc).collect());
  const stages = (await sc.status.stages()).slice(before);
  return {
    rows,
    spilled: stages.some((stage) => stage.memoryBytesSpilled > stage.diskBytesSpilled && stage.diskBytesSpilled > 0),
  };
}

test.each(Object.entries(JOBS))("%s spills, and gives the same rows in the same order", async (_, job) => {
  const [roomy, short] = [await run(ample, job), await run(tight, job)];
  expect([roomy.spilled, short.spilled, roomy.rows === short.rows]).toEqual([false, true, true]);
});

test("numbers sort by radix as they do by comparison", async () => {
  const keys = fc.array(fc.oneof(fc.double(), fc.integer({ min: -3, max: 3 })), { minLength: 600, maxLength: 700 });
  const property = fc.asyncProperty(keys, fc.boolean(), async (numbers, ascending) => {
    const input = numbers.map((key, place) => [key, place]);
    const expected = input.toSorted((a, b) => (ascending ? 1 : -1) * compareKeys(a[0], b[0]));
    expect(await ample.parallelize(input, 1).sortByKey(ascending).collect()).toEqual(expected);
  });
  await fc.assert(property, { seed: 2, numRuns: 20 });
});

test("mapPartitions reads a partition larger than its share of the heap", async () => {
  const sc = contextForTest({
    "spark.master": "local[1]",
    "spark.driver.memory": "2m",
    "spark.testing.reservedMemory": "0",
  });
  const sums = sc.range(0, 300_000, 1, 1).mapPartitions((rows) => [[...rows].every((n, place) => n === place)]);
  expect(await sums.collect()).toEqual([true]);
});

test("what cannot be spilled fails, and says why", async () => {
  const sc = contextForTest({
    "spark.master": "local[1]",
    "spark.driver.memory": "2m",
    "spark.testing.reservedMemory": "0",
  });
  const giant = sc
    .range(0, 400_000, 1, 2)
    .keyBy(() => "all")
    .groupByKey();
  await expect(giant.count()).rejects.toThrow(/key 'all'.*One group cannot be spilled/);
  expect(() => sc.broadcast(new Float64Array(400_000))).toThrow("must hold a broadcast whole");
});
