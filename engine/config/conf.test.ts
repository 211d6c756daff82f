import { expect, test } from "vitest";
import { printed } from "../testing/recorded.ts";
import { CLUSTER_SETTINGS } from "./cluster-settings.ts";
import { Conf } from "./conf.ts";
import { SQL_SETTINGS } from "./sql-settings.ts";

test.each([
  ["spark.executor.memory", "512", 512 * 2 ** 20],
  ["spark.executor.memory", "2GB", 2 ** 31],
  ["spark.sql.files.maxPartitionBytes", "512", 512],
  ["spark.sql.autoBroadcastJoinThreshold", "-1", -1],
  ["spark.locality.wait", "2min", 120_000],
  ["spark.sql.adaptive.enabled", " FALSE", false],
])("%s=%s", (key, text, value) => {
  expect(new Conf({ [key]: text }).current.get(key)).toBe(value);
});

test("a bad value is refused when it is set, with what was expected", () => {
  expect(() => new Conf({ "spark.executor.memory": "1.5g" })).toThrow("a size in whole units");
  expect(() => new Conf({}).set("spark.sql.shuffle.partitions", 0)).toThrow("a whole number from 1");
});

test("the cluster's settings cannot change while it runs", () => {
  expect(() => new Conf({}).set("spark.memory.fraction", 0.8)).toThrow("CANNOT_MODIFY_CONFIG");
});

test("a key without effect says so, and names the one that it resembles", async () => {
  const { stderr } = await printed(() => new Conf({ "spark.sql.shufle.partitions": "4", "my.own.key": "1" }));
  expect(stderr).toBe(
    "WARN spark.sql.shufle.partitions has no effect in Spillway. Did you mean spark.sql.shuffle.partitions?\n",
  );
});

test("docs/settings.md is current (vitest -u writes it)", async () => {
  const table = (settings) =>
    Object.entries(settings)
      .map(([key, each]) => `| \`${key}\` | ${each.default && `\`${each.default}\``} | ${each.meaning} |`)
      .join("\n");
  const header = "| Key | Default | Meaning |\n| --- | --- | --- |";
  await expect(`# Settings

The keys and defaults are Spark's. Setting any other \`spark.*\` key prints a warning that it has no effect.

## The cluster

These are fixed while a session runs. Give them to \`SparkSession.builder.config\`, to \`spillway run --conf\`, or in a
notebook's metadata. An executor's unified region is (heap − 300 MiB) × \`spark.memory.fraction\`, so \`450m\` gives
90 MiB. Only what is stored is really allocated.

${header}
${table(CLUSTER_SETTINGS)}

## Queries

These can also be changed at any time, by \`spark.conf.set\` or SQL's \`SET\`.

${header}
${table(SQL_SETTINGS)}
`).toMatchFileSnapshot("../../docs/settings.md");
});
