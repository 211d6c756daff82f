import { execFile } from "node:child_process";
import { inspect, promisify } from "node:util";
import { afterEach, expect, test } from "vitest";
import { setHost } from "../host/host.ts";
import { printed } from "../testing/recorded.ts";
import { SparkSession } from "./index.ts";

afterEach(() => {
  setHost({ conf: {}, onEvent: () => {} });
  return SparkSession.getActiveSession()?.stop();
});

test("a builder's settings go over the host's, and a stopped session can be replaced at once", async () => {
  setHost({ conf: { "spark.master": "local[3]", "spark.sql.shuffle.partitions": "5" }, onEvent: () => {} });
  expect(SparkSession.getActiveSession()).toBeNull();
  const first = SparkSession.builder.master("local[1]").getOrCreate();
  expect([first.sparkContext.master, first.conf.get("spark.sql.shuffle.partitions")]).toEqual(["local[1]", "5"]);
  const old = first.range(3);
  const stopped = first.stop();

  const second = SparkSession.builder.getOrCreate();
  expect(inspect(second)).toBe("SparkSession(version 4.1.2, master local[3])");
  expect(await second.range(3).count()).toBe(3);
  await expect(old.count()).rejects.toThrow("stopped");
  expect(() => second.range(1).union(old)).toThrow("a session that was stopped");
  await stopped;
  await second.sparkContext.stop();
  expect(SparkSession.getActiveSession()).toBeNull();
});

test("a running session takes a builder's SQL settings, and names the others", async () => {
  const spark = SparkSession.builder.master("local[1]").getOrCreate();
  const builder = SparkSession.builder.config({ "spark.sql.shuffle.partitions": 7, "spark.executor.memory": "2g" });
  const { stderr } = await printed(() => expect(builder.getOrCreate()).toBe(spark));
  expect(spark.conf.get("spark.sql.shuffle.partitions")).toBe("7");
  expect(stderr).toContain("spark.executor.memory will not take effect");
});

test("in a program, a faulty DataFrame rejects its actions and nothing else", async () => {
  const program = `
    import { SparkSession } from ${JSON.stringify(new URL("../../dist/index.js", import.meta.url))};
    const spark = SparkSession.builder.master("local[1]").getOrCreate();
    const faulty = spark.range(1).select("nope").filter("true");
    spark.sql("UNCACHE TABLE nowhere");
    await spark.range(1).columns();
    await new Promise((resolve) => setTimeout(resolve, 20));
    console.log(await faulty.cache().count().catch((error) => error.errorClass));
    await spark.stop();`;
  const { stdout, stderr } = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", program]);
  expect(stdout).toBe("UNRESOLVED_COLUMN.WITH_SUGGESTION\n");
  expect(stderr).toMatch(/^WARN A command failed: \[TABLE_OR_VIEW_NOT_FOUND\].*\n$/);
});
