import { expect, test } from "vitest";
import { SparkSession } from "../index.ts";

async function dealt(memoryFraction) {
  const spark = SparkSession.builder
    .config({
      "spark.executor.instances": 1,
      "spark.executor.memory": "450m",
      "spark.memory.fraction": memoryFraction,
      "spark.sql.shuffle.partitions": 1,
    })
    .getOrCreate();
  try {
    const counts = spark.range(0, 60_000, 1, 2).selectExpr("id * 7919 % 60000 AS k").groupBy("k").count();
    const keys = counts.rdd.map((row) => row.k);
    const sums = keys.repartition(3).mapPartitions((rows) => [[...rows].reduce((a, b) => a + b, 0)]);
    return { first: await keys.take(50), sums: await sums.collect() };
  } finally {
    await spark.stop();
  }
}

test("a DataFrame's rows are dealt the same way whether or not it spilled, so a rerun loses none", async () => {
  const ample = await dealt(0.6);
  const tight = await dealt(0.01);
  expect(tight.first).not.toEqual(ample.first);
  expect(tight.sums).toEqual(ample.sums);
});
