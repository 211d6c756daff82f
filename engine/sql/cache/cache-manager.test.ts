import { rmSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { F, StorageLevel } from "../../api/index.ts";
import { describeLevel } from "../../events/level.ts";
import { LABEL } from "../../host/run-scope.ts";
import { printed, recorded, tempFolder, withoutSizes } from "../../testing/recorded.ts";
import { evaluate, hits, sessionsForFile } from "../../testing/session.ts";

const newSession = sessionsForFile();

/** Runs a recorded case, and compares all that `see` was given with what Spark showed. */
function behaviour(id: string, steps, restate = (observed) => observed) {
  test(id, async () => {
    const { conf, observed } = recorded(id);
    const seen = {};
    const see = async (name, value) => void (seen[name] = await value);
    await steps({ ...(await newSession(conf)), see, names: Object.keys(observed), observed });
    expect(withoutSizes(seen)).toEqual(withoutSizes(restate(observed)));
  });
}

const levelText = async (df) => describeLevel(await df.storageLevel());
const toJs = (call: string) => call.replace("True", "true").replace("F.col('a') > 10", "F.col('a').gt(10)");

describe("filling", () => {
  behaviour("cache-partial-rdd", async ({ spark, sc, probe, see, names }) => {
    const { calls, tick } = probe.counted();
    const rdd = sc.range(0, 80, 1, 8).map(tick).cache();
    for (const action of names) {
      await evaluate(action, { rdd });
      const [stored] = await spark.status.storage();
      await see(action, { "total calls": calls.value, cached: stored.numCachedPartitions });
    }
    rdd.unpersist();
  });

  behaviour("cache-calls-rdd", async ({ sc, probe, see, names }) => {
    for (const name of names) {
      const { calls, tick } = probe.counted();
      const rdd = sc.range(0, 100, 1, 4).map(tick);
      if (name === "cached=True") rdd.cache();
      const totals: number[] = [];
      for (const action of ["count", "sum", "collect"]) {
        await rdd[action]();
        totals.push(calls.value);
      }
      await see(name, totals);
      rdd.unpersist();
    }
  });

  test("a misspelt level is refused", async () => {
    const { spark } = await newSession();
    expect(() => spark.range(1).persist(StorageLevel["MEMORY_ONYL"])).toThrow("Give persist a StorageLevel");
  });

  behaviour(
    "cache-lazy",
    async ({ spark, probe, see }) => {
      const df = spark.range(0, 100, 1, 4).cache();
      await see("before", { jobs: await probe.jobs(), storage: await probe.storage(), cached: await df.is_cached() });
      await df.count();
      await see("after", { jobs: await probe.jobs(), storage: await probe.storage() });
    },
    // The case's RDD is left to the RDD tests.
    ({ before, after }) => ({
      before: { jobs: before.jobs, storage: before.storage, cached: before["df.is_cached"] },
      after: { jobs: after.jobs.slice(0, -1), storage: after.storage.slice(1) },
    }),
  );

  behaviour("cache-table", async ({ spark, probe, see, names }) => {
    spark.range(0, 100, 1, 4).createOrReplaceTempView("v");
    for (const sql of names) {
      spark.sql(sql);
      await see(sql, {
        jobs: await probe.jobs(),
        storage: await probe.storage(),
        "isCached(v)": await spark.catalog.isCached("v"),
      });
      spark.sql("CLEAR CACHE");
    }
  });

  behaviour("cache-table-options", async ({ spark, probe, see, names }) => {
    spark.range(0, 100, 1, 2).createOrReplaceTempView("v");
    for (const name of names) {
      const outcome = await spark
        .sql(`CACHE TABLE v OPTIONS ('storageLevel' '${name}')`)
        .collect()
        .then(
          (result) => ({ result }),
          (error) => ({ error: error.name, message: error.message }),
        );
      await see(name, { outcome, storage: await probe.storage() });
      spark.sql("CLEAR CACHE");
    }
  });

  for (const id of ["cache-partial-aqe-on", "cache-partial-aqe-off"]) {
    behaviour(id, async ({ spark, probe, see, names }) => {
      for (const name of names) {
        const [shape, action] = name.split(": ");
        const df = (shape === "scan" ? spark.range(0, 800, 1, 8) : spark.range(0, 800, 1, 2).repartition(8)).cache();
        await printed(() => evaluate(action, { df }));
        await see(
          name,
          (await probe.storage()).map((row) => row.numCachedPartitions),
        );
        df.unpersist();
      }
    });
  }

  behaviour("cache-calls-dataframe", async ({ spark, probe, see }) => {
    for (const cached of ["False", "True"]) {
      const { calls, tick } = probe.counted();
      const df = spark.range(0, 100, 1, 2).withColumn("x", F.udf(tick, "long")("id"));
      if (cached === "True") df.cache();
      const totals = [];
      for (const action of ["count", "collect", "collect"]) totals.push(await df[action]().then(() => calls.value));
      await see(`cached=${cached}`, totals);
    }
  });

  behaviour(
    "cache-calls-sort",
    async ({ spark, probe, see }) => {
      const { calls, tick } = probe.counted();
      await spark.range(0, 100, 1, 2).select(F.udf(tick, "long")("id").alias("x")).orderBy("x").collect();
      await see("df.orderBy", calls.value);
    },
    (observed) => ({ "df.orderBy": observed["df.orderBy"] }),
  );

  behaviour("cache-shuffled-partitions", async ({ spark, probe, see, names }) => {
    for (const name of names) {
      spark.sql(`SET spark.sql.optimizer.${name}`);
      const df = spark.range(0, 1000, 1, 2).groupBy(F.col("id").mod(5).alias("k")).count().cache();
      await df.collect();
      await see(name, (await probe.storage())[0].numPartitions);
      df.unpersist();
    }
  });

  test("cache-changes-join", async () => {
    const { conf, observed } = recorded("cache-changes-join");
    const { spark } = await newSession(conf);
    const big = spark.range(0, 5_000_000, 1, 2);
    const few = spark.range(0, 4_000_000, 1, 2).filter("id % 100000 = 0");
    const strategyIn = (plan) => /\w+Join/.exec(plan)[0];
    const strategy = async () => strategyIn((await printed(() => big.join(few, "id").explain())).stdout);
    const seen = [await strategy()];
    few.cache();
    seen.push(await strategy());
    await few.count();
    expect([...seen, await strategy()]).toEqual(Object.values(observed).map(strategyIn));
  });

  test("level-change-dataframe", async () => {
    const { observed } = recorded("level-change-dataframe");
    const df = (await newSession()).spark.range(10).cache();
    const { stderr } = await printed(() => df.persist(StorageLevel.DISK_ONLY).storageLevel());
    expect(await levelText(df)).toBe(observed["other level"].result);
    expect(stderr).toContain(observed.warnings[0].split(": ")[1]);
    expect(await levelText(df.unpersist().persist(StorageLevel.DISK_ONLY))).toBe(observed["after unpersist"]);
  });

  // PySpark's persist() has a level of its own as its default argument. On the JVM it follows the setting.
  test("level-defaults", async () => {
    const { spark, probe } = await newSession();
    await spark.range(5).createOrReplaceTempView("v");
    await spark.catalog.cacheTable("v");
    const frames = [spark.range(2).cache(), spark.range(3).persist(), spark.table("v"), spark.range(4)];
    spark.conf.set("spark.sql.defaultCacheStorageLevel", "disk_only");
    frames.push(spark.range(6).cache());
    const { MEMORY_AND_DISK, NONE, DISK_ONLY } = StorageLevel;
    const levels = await Promise.all(frames.map((df) => df.storageLevel()));
    expect(levels).toEqual([MEMORY_AND_DISK, MEMORY_AND_DISK, MEMORY_AND_DISK, NONE, DISK_ONLY]);
    expect(await probe.jobs()).toEqual([]);
  });

  // The sizes rest on JVM encodings, so only their order is compared.
  test("level-sizes", async () => {
    const { spark, probe } = await newSession();
    const df = spark
      .range(0, 200_000, 1, 2)
      .selectExpr("id", "concat('city-', id % 20) AS city", "id * 0.5D AS amount");
    const sizeOf = async (data, level) => {
      await data.persist(StorageLevel[level]).count();
      const [{ memoryUsed, diskUsed }] = await probe.storage();
      data.unpersist();
      return memoryUsed + diskUsed;
    };
    const objects = await sizeOf(df.select("*").rdd, "MEMORY_ONLY");
    const batches = await sizeOf(df, "MEMORY_ONLY");
    expect(objects).toBeGreaterThan(2 * batches);
    expect(await sizeOf(df.select("*").rdd, "MEMORY_ONLY_SER")).toBeLessThan(objects / 2);
    expect(await sizeOf(df, "MEMORY_ONLY_SER")).toBeLessThan(batches);
    expect(await sizeOf(df, "DISK_ONLY")).toBeLessThan(batches);
  });

  test("a cache takes the name of its variable or view, whichever comes first", async () => {
    const { spark, sc } = await newSession();
    const labels = [];
    const unsubscribe = sc.cluster.events.subscribe((event) => event.label && labels.push(event.label));
    const [early, late] = [spark.range(1), spark.range(2).cache()];
    early[LABEL]("early");
    await early.cache().count();
    late[LABEL]("late");
    await late.createOrReplaceTempView("again");
    await spark.range(3).cache().createOrReplaceTempView("viewed");
    unsubscribe();
    expect(labels).toEqual(["early", "late", "viewed"]);
  });
});

describe("matching", () => {
  const base = (spark, ...more) => {
    const df = spark.range(100).selectExpr("id AS a", "id * 2 AS b", ...more);
    df.createOrReplaceTempView("base");
    return df;
  };

  behaviour("match-derived", async ({ spark, see, names }) => {
    const scope = { spark, F, base: base(spark) };
    const cached = scope.base.select("a").filter("a > 10").cache();
    for (const query of names) await see(query, hits(evaluate(toJs(query), { ...scope, cached })));
  });

  behaviour("match-all-columns", async ({ spark, see, observed }) => {
    base(spark);
    for (const [name, queries] of Object.entries(observed)) {
      spark.sql(name.replace("cached: ", "")).cache();
      const found = {};
      for (const sql of Object.keys(queries)) found[sql] = await hits(spark.sql(sql));
      await see(name, found);
      spark.catalog.clearCache();
    }
  });

  behaviour("match-sql", async ({ spark, see, names }) => {
    const narrowed = (df) => df.filter("a > 10 AND b < 90").select("a", "b");
    const df = base(spark, "id * 3 AS c");
    spark.sql("SELECT a, b FROM base WHERE a > 10 AND b < 90").cache().createOrReplaceTempView("kept");
    for (const sql of names.slice(0, -2)) await see(sql, hits(spark.sql(sql)));
    await see("DataFrame form", hits(narrowed(df)));
    await see("another SparkSession", hits(narrowed(base(spark.newSession(), "id * 3 AS c"))));
  });

  behaviour(
    "match-planned-earlier",
    async ({ spark, see }) => {
      const state = async (df) => ({ storageLevel: await levelText(df), hits: await hits(df) });
      const parent = spark.range(100).selectExpr("id + 1 AS a");
      const child = parent.filter("a > 5");
      await child.collect();
      await parent.cache().count();
      await child.collect();
      await see("child.collect() again", (await printed(() => child.explain())).stdout.match(/(?<=\) )[A-Z][a-z]+/g));
      await see("new query over child", hits(child));
      const twin = spark.range(100).selectExpr("id + 1 AS a");
      await see("twin", state(twin));
      twin.unpersist();
      await see("parent after twin.unpersist", state(parent));
    },
    // PySpark's is_cached is a flag on the Python object, which goes stale.
    (observed) =>
      JSON.parse(JSON.stringify(observed), (key, value) =>
        key === "is_cached" ? undefined : (value.trimStart?.() ?? value),
      ),
  );

  behaviour("match-sources", async ({ spark, see, names }) => {
    const tmp = tempFolder();
    await spark.range(10).write.parquet(`${tmp}/p`);
    for (const query of names) {
      const build = () => evaluate(query.replace(/\((\d),\)/g, "[$1]"), { spark, F, tmp });
      await see(query, { "same object": await hits(build().cache()), "built again": await hits(build()) });
    }
  });

  test("a hint outlives the plan that its cache replaces", async () => {
    const { spark } = await newSession({ "spark.sql.autoBroadcastJoinThreshold": "-1" });
    const small = F.broadcast(spark.range(5)).filter("id > 1").cache();
    expect((await printed(() => spark.range(9).join(small, "id").explain())).stdout).toContain("BroadcastHashJoin");
  });
});

describe("dropping", () => {
  behaviour("uncache-cascade", async ({ spark, probe, see, names }) => {
    for (const drop of names) {
      const parent = spark.range(0, 100, 1, 4);
      parent.createOrReplaceTempView("v");
      parent.cache();
      const child = spark.table("v").filter("id > 5").cache();
      await child.collect();
      evaluate(toJs(drop), { spark, parent });
      await see(drop, {
        parent: await levelText(parent),
        child: await levelText(child),
        "storage rows": (await probe.storage()).length,
      });
      spark.catalog.clearCache();
    }
  });

  behaviour("uncache-named-view", async ({ spark, probe, see, names }) => {
    for (const drop of names) {
      spark.range(0, 100, 1, 4).createOrReplaceTempView("v");
      spark.sql("CACHE TABLE v");
      spark.sql("CACHE TABLE child AS SELECT * FROM v WHERE id > 5");
      evaluate(drop, { spark });
      await see(
        drop,
        (await probe.storage()).map((row) => row.name),
      );
      spark.catalog.clearCache();
      spark.catalog.dropTempView("child");
    }
  });

  behaviour("uncache-rdd", async ({ spark, sc, probe, see }) => {
    const names = async () => (await probe.storage()).map((row) => row.name);
    const parent = sc.range(0, 10, 1, 2).setName("parent").cache();
    const child = parent.map(String).setName("child").cache();
    await child.count();
    spark.sql("CLEAR CACHE");
    await see("after CLEAR CACHE", names());
    parent.unpersist();
    await see("after parent.unpersist", names());
    child.unpersist();
  });

  test("a cache that is not filled yet stops reading through one that was dropped", async () => {
    const { spark, probe } = await newSession();
    const parent = spark.range(0, 10, 1, 2).cache();
    const child = parent.filter("id > 5").cache();
    parent.unpersist();
    expect(await child.count()).toBe(4);
    expect((await probe.storage()).map(({ name }) => name.includes("InMemory"))).toEqual([false]);
  });
});

describe("changed files", () => {
  behaviour("stale-files", async ({ spark, probe, see }) => {
    const tmp = tempFolder();
    const read = () => spark.read.schema("n int").csv(tmp);
    const values = async (df) => (await df.select("n").collect()).map(({ n }) => n).sort((a, b) => a - b);
    writeFileSync(`${tmp}/a.csv`, "1\n2\n");
    const df = read().cache();
    await df.count();
    writeFileSync(`${tmp}/b.csv`, "3\n");
    await see("file added", { cached: await values(df), "read again": await values(read()) });
    rmSync(`${tmp}/a.csv`);
    await see("file removed", values(df));
    spark.catalog.refreshByPath(tmp);
    const rows = (await probe.storage()).length;
    await see("after refreshByPath", {
      "storage rows": rows,
      values: await values(df),
      "still cached": await hits(df),
    });
  });

  behaviour("stale-spark-write", async ({ spark, probe, see }) => {
    const path = `${tempFolder()}/d`;
    spark.range(3).write.parquet(path);
    const df = spark.read.parquet(path).cache();
    await see("before", df.count());
    await df.collect();
    spark.range(2).write.mode("append").parquet(path);
    await see("after append", {
      "storage rows": (await probe.storage()).length,
      count: await df.count(),
      "still cached": await hits(df),
    });
    expect(await df.collect()).toHaveLength(5);
  });

  // Recorded on a table. A view over the same files is refreshed alike.
  behaviour(
    "stale-refresh-table",
    async ({ spark, probe, see }) => {
      const tmp = tempFolder();
      const state = async () => ({
        "storage rows": (await probe.storage()).length,
        isCached: await spark.catalog.isCached("ext"),
        count: await spark.table("ext").count(),
      });
      writeFileSync(`${tmp}/a.csv`, "1\n2\n");
      spark.sql(`CREATE TEMP VIEW ext (n INT) USING csv OPTIONS (path '${tmp}')`);
      await spark.sql("CACHE TABLE ext").collect();
      writeFileSync(`${tmp}/b.csv`, "3\n");
      await see("file added", state());
      spark.sql("REFRESH TABLE ext");
      await see("after REFRESH TABLE", state());
    },
    (observed) => ({ ...observed, "after INSERT": undefined }),
  );
});
