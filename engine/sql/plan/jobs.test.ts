// Plans, jobs, stages and tasks, against what Apache Spark showed.
import { readFileSync, renameSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { F, Window } from "../../api/index.ts";
import { operators } from "../../testing/operators.ts";
import { printed, recorded, tempFolder } from "../../testing/recorded.ts";
import { sessionsForFile, sizes } from "../../testing/session.ts";

const newSession = sessionsForFile();

/** Stages that run side by side start in either order, in Spark too. */
function inAnyOrder(jobs) {
  const texts = jobs.map((job) =>
    job
      .map(({ status, numTasks }) => `${status} ${numTasks}`)
      .sort()
      .join(", "),
  );
  return [...texts.slice(0, -1).sort(), ...texts.slice(-1)];
}

async function expectAsRecorded(df, probe, observed) {
  await df.collect();
  expect(await operators(df)).toEqual(observed.operators);
  expect(inAnyOrder(await probe.jobs())).toEqual(inAnyOrder(observed.jobs));
}

const QUERIES = {
  "jobs-narrow": (facts) => facts.filter("id > 5").select("k"),
  "jobs-groupby": (facts) => facts.groupBy("k").sum("id"),
  "jobs-broadcast-join": (facts, keys) => facts.join(F.broadcast(keys), "k"),
  "jobs-sort-merge-join": (facts, keys) => facts.join(keys.hint("merge"), "k"),
  "jobs-orderby": (facts) => facts.orderBy("k"),
  "jobs-top-n": (facts) => facts.orderBy("k").limit(3),
  "jobs-distinct": (facts) => facts.select("k").distinct(),
  "jobs-count-distinct": (facts) => facts.agg(F.countDistinct("k")),
  "jobs-repartition": (facts) => facts.repartition(6),
  "jobs-coalesce": (facts) => facts.coalesce(2),
  "jobs-window": (facts) => facts.withColumn("n", F.row_number().over(Window.partitionBy("k").orderBy("id"))),
  "jobs-count": (facts) => facts.groupBy().count(),
};

const plans = JSON.parse(readFileSync("spark-answers/out/plans.json", "utf8"));

describe.each(["false", "true"])("with adaptive execution %s", (adaptive) => {
  const conf = { "spark.sql.shuffle.partitions": "8", "spark.sql.adaptive.enabled": adaptive };

  test.each(Object.keys(QUERIES))("%s", async (id) => {
    const { spark, probe } = await newSession(conf);
    const facts = spark.range(0, 1000, 1, 4).withColumn("k", F.col("id").mod(10));
    const keys = spark.range(0, 10, 1, 2).toDF("k");
    await expectAsRecorded(QUERIES[id](facts, keys), probe, recorded(id).observed[`aqe=${adaptive}`]);
  });

  test.each(plans.filter((each) => `aqe=${adaptive}` in each).map((each) => [each.sql, each]))(
    "%s",
    async (sql, observed) => {
      const { spark, probe } = await newSession(conf);
      for (const view of plans) if (view.sql.startsWith("CREATE")) spark.sql(view.sql);
      await expectAsRecorded(spark.sql(sql), probe, observed[`aqe=${adaptive}`]);
    },
  );
});

test("jobs-take", async () => {
  const { spark, sc, probe } = await newSession();
  const { observed } = recorded("jobs-take");
  const df = spark.range(0, 320, 1, 32);
  const rdd = sc.range(0, 320, 1, 32);
  // rdd.take(25) is left out: PySpark rounds its estimate otherwise than the JVM does.
  const actions = {
    "df.take(1)": () => df.take(1),
    "df.take(25)": () => df.take(25),
    "df.take(100)": () => df.take(100),
    "df.filter('id = 319').take(1)": () => df.filter("id = 319").take(1),
    "df.show()": () => df.show(),
    "rdd.take(1)": () => rdd.take(1),
    "rdd.filter(lambda x: x == 319).take(1)": () => rdd.filter((x) => x === 319).take(1),
  };
  for (const [name, action] of Object.entries(actions)) {
    await printed(action);
    expect(
      (await probe.jobs()).map((job) => job.at(-1).numTasks),
      name,
    ).toEqual(observed[name]);
  }
});

test("nothing is computed for the rows past a limit", async () => {
  const { spark, probe } = await newSession();
  const { calls, tick } = probe.counted();
  const df = spark
    .range(0, 10000, 1, 1)
    .select(F.udf(tick, "long")("id").alias("x"), F.expr("10 div (5 - id)").alias("y"));
  expect(await df.take(2)).toEqual([0, 1].map((x) => ({ x, y: 2 })));
  expect(calls.value).toBe(2);
});

describe("adaptive execution", () => {
  function adaptationsOf(sc) {
    const seen = [];
    sc.cluster.events.subscribe((event) => event.type === "planAdapted" && seen.push(event));
    return seen;
  }

  test("aqe-coalesce", async () => {
    const { spark, sc, probe } = await newSession();
    const { observed } = recorded("aqe-coalesce");
    const adaptations = adaptationsOf(sc);
    const count = () =>
      spark.range(0, 1e6, 1, 2).selectExpr("xxhash64(id) AS h").repartition("h").rdd.getNumPartitions();
    // Restated: the numbers of partitions follow from the shuffle's bytes, and Spark's rows are longer than ours.
    const defaults = await count();
    const [[{ shuffleWriteBytes: bytes, ...stage }], ...otherJobs] = await probe.jobs("shuffleWriteBytes");
    expect([stage, otherJobs]).toEqual([{ status: "COMPLETE", numTasks: 2 }, []]);
    expect(defaults).toBe(observed.defaults);
    expect(adaptations).toMatchObject([{ change: "coalesce", numbers: { before: 200, after: defaults } }]);
    spark.conf.set("spark.sql.adaptive.coalescePartitions.parallelismFirst", "false");
    expect(await count()).toBe(observed["parallelismFirst=false"]);
    const asLarge = Math.round((2 * 1024 ** 2 * bytes) / observed.jobs[0][0].shuffleWriteBytes);
    spark.conf.set("spark.sql.adaptive.advisoryPartitionSizeInBytes", asLarge);
    expect(await count()).toBe(observed["and advisory=2m"]);
    const explicit = await spark.range(100).repartition(50, "id").rdd.getNumPartitions();
    expect(explicit).toBe(observed["explicit repartition(50, col)"]);
    spark.conf.set("spark.sql.adaptive.enabled", "false");
    expect(await count()).toBe(observed["aqe off"]);
  });

  test.each(["false", "true"])("aqe-skew with skewJoin=%s", async (enabled) => {
    const { conf, observed } = recorded("aqe-skew");
    const expected = observed[`skewJoin=${enabled}`];
    const { spark, sc, probe } = await newSession({ ...conf, "spark.sql.adaptive.skewJoin.enabled": enabled });
    const adaptations = adaptationsOf(sc);
    const left = spark.range(0, 200000, 1, 8).selectExpr("IF(id % 10 < 9, 0, id % 1000) AS k", "xxhash64(id) AS pad");
    const df = left.join(spark.range(0, 1000, 1, 2).toDF("k"), "k");
    await expectAsRecorded(df, probe, expected);
    expect(adaptations.map(({ change }) => change)).toEqual(enabled === "true" ? ["splitSkew"] : []);
    // Restated: a join's exchange uses another hash than Spark's, so the few ordinary keys fall elsewhere.
    const hot = (rows) => rows.filter((count) => count > 10000).map((count) => Math.round(count / 45000));
    const rows = await sizes(df.select("*"));
    expect(hot(rows)).toEqual(hot(expected["rows per partition"]));
    expect(rows.reduce((a, b) => a + b)).toBe(200000);
  });

  test("a large scan shuffles only the rows that a filtered side can match, unless that is turned off", async () => {
    const { spark, sc, probe } = await newSession({ "spark.sql.autoBroadcastJoinThreshold": "1000" });
    const adaptations = adaptationsOf(sc);
    const path = `${tempFolder()}/facts`;
    await spark.range(0, 10000, 1, 2).write.parquet(path);
    const few = spark.range(0, 10000, 1, 2).filter("id % 1000 = 0").selectExpr("id + 1 AS id");
    async function shuffledRows(minScanSize) {
      spark.conf.set("spark.spillway.runtimeFilter.minScanSize", minScanSize);
      await probe.jobs();
      expect(await few.join(spark.read.parquet(path), "id", "left_semi").collect()).toHaveLength(10);
      const stages = (await probe.jobs("shuffleWriteRecords")).flat().filter(({ status }) => status === "COMPLETE");
      return stages.reduce((sum, stage) => sum + stage.shuffleWriteRecords, 0);
    }
    expect(await shuffledRows("-1")).toBe(10010);
    expect(await shuffledRows("1k")).toBe(20);
    expect(adaptations.filter(({ change }) => change === "runtimeFilter")).toMatchObject([{ numbers: { rows: 10 } }]);
  });

  test("a query that failed in a stage can run again", async () => {
    const { spark } = await newSession({ "spark.sql.shuffle.partitions": "2" });
    const path = `${tempFolder()}/numbers`;
    await spark.range(0, 100, 1, 1).write.parquet(path);
    const df = spark.read.parquet(path).selectExpr("id % 2 AS k").groupBy("k").count().orderBy("k");
    await df.columns();
    renameSync(path, `${path}-away`);
    await expect(df.collect()).rejects.toThrow();
    renameSync(`${path}-away`, path);
    expect(await df.collect()).toEqual([0, 1].map((k) => ({ k, count: 50 })));
  });

  test("a join switches to a broadcast, and says why", async () => {
    const { spark, sc } = await newSession({ "spark.sql.shuffle.partitions": "8" });
    const adaptations = adaptationsOf(sc);
    const few = spark.range(0, 2e6, 1, 2).filter("id % 1000 = 0");
    expect(await spark.range(0, 2e6, 1, 2).join(few.selectExpr("id + 1000 AS id"), "id").count()).toBe(1999);
    expect(adaptations.find(({ change }) => change === "broadcast")).toMatchObject({
      numbers: { bytes: 32000, thresholdBytes: 10485760 },
      reason: expect.stringContaining("right side"),
    });
  });
});

test("text-explain", async () => {
  const { spark } = await newSession();
  const { observed } = recorded("text-explain");
  const folder = tempFolder();
  const withoutIds = (text) => text.replaceAll(folder, "<tmp>").replaceAll(/#\d+(?=\]\n)|(?<=#|plan_id=)\d+/g, "");
  async function expectText(name, df, ...args) {
    expect(withoutIds((await printed(() => df.explain(...args))).stdout), name).toBe(withoutIds(observed[name]));
  }
  const df = spark.range(0, 100, 1, 4).filter("id > 5").selectExpr("id % 3 AS k");
  const totals = df.groupBy("k").count();
  await expectText("narrow", df);
  await expectText("extended", df, true);
  await expectText("aggregate before running", totals);
  await expectText("formatted", totals, "formatted");
  await totals.collect();
  await expectText("aggregate after running", totals);
  df.cache();
  await expectText("over a cache", df.filter("k = 1"));
  await df.write.parquet(`${folder}/p`);
  await expectText("parquet scan", spark.read.parquet(`${folder}/p`).filter("k = 1"));
});
