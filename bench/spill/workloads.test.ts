import { expect, test } from "vitest";
import { runWorkload, startCluster, type Workload, WORKLOADS } from "./workloads.ts";

const ROWS = 100_000;

async function runAll(conf: Record<string, string>) {
  const spark = startCluster({ "spark.executor.memory": "450m", ...conf });
  const outcomes = [];
  try {
    for (const workload of Object.keys(WORKLOADS)) outcomes.push(await runWorkload(spark, workload as Workload, ROWS));
  } finally {
    await spark.stop();
  }
  return outcomes;
}

test("a sort, an aggregate and a join that spill give the rows that they give with ample memory", async () => {
  const ample = await runAll({});
  const small = await runAll({ "spark.memory.fraction": "0.015" });
  expect(ample.map(({ diskBytesSpilled }) => diskBytesSpilled)).toEqual([0, 0, 0]);
  expect(ample[0]!.rows).toBe(ROWS);
  for (const [index, { rows, checksum, memoryBytesSpilled, diskBytesSpilled }] of small.entries()) {
    expect(ample[index]).toMatchObject({ rows, checksum });
    expect(diskBytesSpilled).toBeGreaterThan(0);
    expect(memoryBytesSpilled).toBeGreaterThan(diskBytesSpilled);
  }
});
