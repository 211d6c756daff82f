import { describe, expect, test } from "vitest";
import { currentScope, DISPLAY, runInScope } from "../../host/run-scope.ts";
import { printed, recorded, tempFolder } from "../../testing/recorded.ts";
import { evaluate, sessionsForFile, sizes } from "../../testing/session.ts";
import { F } from "../index.ts";

const newSession = sessionsForFile();

describe("text", () => {
  test("text-show", async () => {
    const { observed } = recorded("text-show");
    const { spark } = await newSession();
    const df = spark.sql(`SELECT * FROM VALUES
      (1, 'short', 1.50, 1e7, DATE'2024-02-29', array(1, NULL), map('a', 1), named_struct('x', 1, 'y', 'p'), X'0AFF'),
      (22, 'a string longer than twenty characters', NULL, 0.1D, NULL, array(), NULL, NULL, NULL),
      (3, '東京\\n', -2.25, NULL, NULL, NULL, map(), named_struct('x', NULL, 'y', 'q'), X'')
      AS t(id, s, d, f, day, xs, m, st, b)`);
    for (const [action, text] of Object.entries(observed).filter(([call]) => !call.startsWith("print("))) {
      const call = action.replace(/(\w+)=(\w+)/, (_, key, value) => `{ ${key}: ${value.toLowerCase()} }`);
      expect.soft((await printed(() => evaluate(call, { df }))).stdout, action).toBe(text);
    }
    expect(`${String(df)}\n`).toBe(observed["print(df)"]);
    // A row is a plain object, not PySpark's Row.
    expect(await df.select("id", "s", "d", "day").first()).toEqual({ id: 1, s: "short", d: "1.50", day: "2024-02-29" });
  });

  test("describing runs no job, and a table tells null from the text NULL", async () => {
    const { spark, probe } = await newSession();
    const df = spark.range(2000).selectExpr("IF(id = 0, NULL, 'NULL') AS s");
    const columns = [{ name: "s", type: "string" }];
    expect(await df[DISPLAY]("describe")).toEqual({ kind: "schema", columns, handle: null });
    expect(await probe.jobs()).toEqual([]);
    const rows = [[null], ...Array.from({ length: 999 }, () => ["NULL"])];
    expect(await df[DISPLAY]("rows")).toEqual({ kind: "table", columns, rows, truncated: true });
    expect(await spark.sql("CLEAR CACHE")[DISPLAY]("rows")).toBeNull();
  });
});

describe("calls that are not awaited", () => {
  test("views, functions and settings bind in call order", async () => {
    const { spark } = await newSession({ "spark.sql.adaptive.enabled": "false" });
    const frames = [1, 2].map((n) => {
      void spark.range(n).createOrReplaceTempView("v");
      spark.udf.register("scaled", (value) => value * 10 * n, "bigint");
      return spark.sql("SELECT scaled(count(*)) AS n FROM v");
    });
    const partitions = [3, 4].map((count) => {
      spark.sql(`SET spark.sql.shuffle.partitions=${count}`);
      return spark.range(9).repartition("id").getNumPartitions();
    });
    expect(spark.conf.get("spark.sql.shuffle.partitions")).toBe("4");
    expect(await Promise.all(frames.map((df) => df.first()))).toEqual([{ n: 10 }, { n: 40 }]);
    expect(await Promise.all(partitions)).toEqual([3, 4]);
  });

  test("a DataFrame whose cell was stopped before its analysis says so later", async () => {
    const { spark } = await newSession();
    const df = runInScope({ ...currentScope(), signal: AbortSignal.abort() }, () => spark.range(1));
    await expect(df.count()).rejects.toThrow("Run that cell again");
  });

  test("one DataFrame is a value in another", async () => {
    const df = (await newSession()).spark.range(5);
    expect(await df.filter(F.col("id").gt(df.agg(F.avg("id")).scalar())).collect()).toEqual([{ id: 3 }, { id: 4 }]);
  });

  test("createDataFrame keeps the data as it was at the call", async () => {
    const { spark } = await newSession();
    const rows = [{ n: 1, xs: [1] }];
    const df = spark.createDataFrame(rows);
    rows[0].n = 2;
    rows[0].xs.push(2);
    expect(await df.collect()).toEqual([{ n: 1, xs: [1] }]);
  });
});

describe("settings", () => {
  test("config-defaults", async () => {
    const { version, "spark.rdd.compress in PySpark": _compress, ...defaults } = recorded("config-defaults").observed;
    const { spark } = await newSession();
    expect(Object.fromEntries(Object.keys(defaults).map((key) => [key, spark.conf.get(key)]))).toEqual(defaults);
    expect(spark.version).toBe(version);
  });

  test("config-reducers", async () => {
    const { spark } = await newSession();
    const cases = Object.entries(recorded("config-reducers").observed);
    for (const [sql, { outcome, warnings }] of cases.slice(0, -1)) {
      const { stderr } = await printed(async () => {
        const rows = spark.sql(sql).collect();
        if (outcome.error) await expect(rows).rejects.toMatchObject({ name: outcome.error, message: outcome.message });
        else expect((await rows).map((row) => Object.values(row))).toEqual(outcome.result);
      });
      expect(stderr).toBe(`WARN ${warnings[0].replace("SetCommand: ", "")}\n`);
    }
    await expect(spark.sql("SET spark.memory.fraction=0.8").collect()).rejects.toThrow(cases.at(-1)[1].message);
  });
});

describe("partitions", () => {
  test("partitions-contents", async () => {
    const { spark } = await newSession();
    const cases = Object.entries(recorded("partitions-contents").observed).filter(([call]) =>
      call.startsWith("spark."),
    );
    for (const [call, expected] of cases) {
      const df = evaluate(call.replace("[(i,) for i in range(5)]", "[[0], [1], [2], [3], [4]]"), { spark, F });
      const found = await df.rdd
        .map((row) => Object.values(row)[0])
        .glom()
        .collect();
      // Which row is dealt where rests on the order of Spark's binary rows, so only the sizes are compared.
      const shape = (parts) => (call.endsWith(".repartition(3)") ? parts.map((part) => part.length) : parts);
      expect.soft(shape(found), call).toEqual(shape(expected));
    }
  });

  test("partitions-hash", async () => {
    const { spark } = await newSession();
    for (const [kind, keys] of Object.entries(recorded("partitions-hash").observed)) {
      const df = spark
        .createDataFrame(
          keys.map(({ key }) => [key]),
          "key string",
        )
        .withColumn("k", F.col("key").cast(kind));
      const placed = df
        .repartition(4, "k")
        .withColumn("of 4", F.spark_partition_id())
        .repartition(7, "k")
        .select("key", F.hash("k").alias("hash"), "of 4", F.spark_partition_id().alias("of 7"));
      const rows = await placed.collect();
      expect
        .soft(
          keys.map(({ key }) => rows.find((row) => row.key === key)),
          kind,
        )
        .toEqual(keys);
    }
  });

  test("partitions-explode", async () => {
    const { observed } = recorded("partitions-explode");
    const { spark } = await newSession();
    const df = spark.range(0, 40, 1, 4).selectExpr("id", "sequence(1, IF(id < 10, 100, 2)) AS xs");
    const explode = (from) => from.select("id", F.explode("xs"));
    expect(await sizes(df)).toEqual(observed.before);
    expect(await sizes(explode(df))).toEqual(observed.after);
    expect(await sizes(explode(df.repartition(8)))).toEqual(observed["repartition(8) before explode"]);
    expect(await sizes(explode(df).repartition(8))).toEqual(observed["repartition(8) after explode"]);
  });

  test("shuffle-reuse-dataframe", async () => {
    const { spark, probe } = await newSession();
    const df = spark.range(0, 100, 1, 4).groupBy(F.col("id").mod(5).alias("k")).count();
    const jobsOf = (query) => query.collect().then(() => probe.jobs());
    const seen = {
      collect: await jobsOf(df),
      "collect again": await jobsOf(df),
      "new query": await jobsOf(df.select("*")),
    };
    expect(seen).toEqual(recorded("shuffle-reuse-dataframe").observed);
  });
});

describe("functions and RDDs", () => {
  test("foreach calls once for each row, and foreachPartition once for each partition", async () => {
    const { observed } = recorded("partitions-foreach");
    const { spark, probe } = await newSession();
    for (const method of ["foreach", "foreachPartition"]) {
      const { calls, tick } = probe.counted();
      await spark.range(0, 20, 1, 4)[method](tick);
      expect(calls.value).toBe(observed[`rdd.${method}(tick)`]);
    }
  });

  test("rows go to an RDD and back, with a schema or without", async () => {
    const { spark, sc } = await newSession();
    const df = spark.sql(
      "SELECT 1.50 AS d, DATE'2024-02-29' AS day, map('a', array(1L)) AS m, named_struct('x', 1) AS s",
    );
    expect(await spark.createDataFrame(df.rdd, await df.schema()).collect()).toEqual(await df.collect());
    const pairs = sc
      .range(0, 2)
      .map((n) => [n, `row ${n}`])
      .toDF(["n", "text"]);
    expect(await pairs.dtypes()).toEqual([
      ["n", "bigint"],
      ["text", "string"],
    ]);
    const totals = spark.range(0, 6, 1, 2).mapPartitions((rows) => [{ n: [...rows].length }], "n int");
    const iterated = [];
    for await (const row of totals.toLocalIterator()) iterated.push(row);
    expect(iterated).toEqual([{ n: 3 }, { n: 3 }]);
  });

  test("a null in an RDD is found, although its schema says NOT NULL", async () => {
    const { spark, sc } = await newSession();
    expect(
      await spark
        .createDataFrame(sc.parallelize([[null]]), "n int NOT NULL")
        .filter("n IS NULL")
        .count(),
    ).toBe(1);
  });

  test("createDataFrame infers a type from all of a column's values", async () => {
    const { spark } = await newSession();
    const at = new Date("2024-01-02T03:04:05.678Z");
    const df = spark.createDataFrame([
      { n: 1, big: 2n ** 60n, at, xs: [], s: { a: null } },
      { n: 0.5, xs: [1], s: { a: "x", b: true }, m: new Map([["k", new Uint8Array(1)]]) },
    ]);
    expect((await df.schema()).simpleString()).toBe(
      "struct<n:double,big:bigint,at:timestamp,xs:array<bigint>,s:struct<a:string,b:boolean>,m:map<string,binary>>",
    );
    expect(await df.select("big", "at").first()).toEqual({ big: 2n ** 60n, at: "2024-01-02T03:04:05.678Z" });
    await expect(spark.createDataFrame([[1], ["a"]]).count()).rejects.toMatchObject({
      errorClass: "CANNOT_MERGE_TYPE",
    });
    await expect(spark.createDataFrame([["a"]], "n int").collect()).rejects.toThrow(/int/i);
  });

  test("checkpoint-dataframe", async () => {
    const { spark, sc, probe } = await newSession();
    sc.setCheckpointDir(tempFolder());
    for (const [mark, expected] of Object.entries(recorded("checkpoint-dataframe").observed)) {
      const { calls, tick } = probe.counted();
      const df = spark.range(0, 100, 1, 2).select(F.udf(tick, "long")("id").alias("x"));
      const cut = evaluate(mark.replace("eager=False", "{ eager: false }"), { df });
      await cut.columns();
      const atOnce = { calls: calls.value, jobs: (await probe.jobs()).length };
      await cut.collect();
      expect(await cut.collect()).toHaveLength(100);
      await probe.jobs();
      expect
        .soft(
          {
            "at once": atOnce,
            "calls after two collects": calls.value,
            operators: (await printed(() => cut.explain())).stdout.match(/(?<=\) )[A-Za-z ]+/g),
            storage: (await probe.storage()).map((row) => row.storageLevel),
          },
          mark,
        )
        .toEqual(expected);
    }
  });
});
