import { randomBytes } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { F } from "../api/index.ts";
import { printed, recorded, tempFolder } from "../testing/recorded.ts";
import { answerOf, sessionsForFile, sizes } from "../testing/session.ts";
import { splitFiles } from "./splits.ts";

const newSession = sessionsForFile();
const ANSWERS = fileURLToPath(new URL("../../spark-answers/out/", import.meta.url));

function write(path: string, content: string | Buffer) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

describe("Spark's own files", () => {
  const datasets = JSON.parse(readFileSync(`${ANSWERS}files/expected.json`, "utf8"));
  const readable = datasets.filter(({ format }) => ["csv", "parquet"].includes(format));

  test.each(readable)(
    "$path reads as in Spark, and survives being written",
    async ({ path, format, readOptions, schema, rows }) => {
      const { spark } = await newSession();
      const read = spark.read.load(`${ANSWERS}files/${path}`, format, readOptions);
      const copy = `${tempFolder()}/copy`;
      await read.write.parquet(copy);
      for (const df of [read, spark.read.parquet(copy)]) {
        expect(await df.dtypes()).toEqual(schema.map(({ name, type }) => [name, type]));
        const sorted = path.startsWith("partitioned") ? df.orderBy("id") : df;
        const texts = sorted.select(schema.map(({ name, type }) => (type === "binary" ? F.hex(name) : name)));
        expect((await answerOf(texts)).rows).toEqual(rows);
      }
    },
  );
});

describe("awkward CSV", () => {
  const cases = readFileSync(`${ANSWERS}csv.jsonl`, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

  test.each(cases)("$id reads as in Spark", async ({ text, ddl, options, schema, rows, error }) => {
    const { spark } = await newSession();
    const path = write(`${tempFolder()}/a.csv`, text);
    await printed(async () => {
      const answer = answerOf(spark.read.options(options).csv(path, ddl));
      if (error) await expect(answer).rejects.toMatchObject({ errorClass: error });
      else expect(await answer).toEqual({ schema, rows });
    });
  });

  const INFER = { header: true, inferSchema: true };
  test.each([
    ["a;b\n1,5;2\n3;4\n", INFER, '.option("sep", ";")'],
    ["a\tb\n1\t2\n", INFER, '.option("sep", "\\t")'],
    ["Sales in May\n\na,b,c\n1,2,3\n4,5,6\n", INFER, "a title above its 3 columns: 'Sales in May'"],
    ['a,b\n1,"x\ny"\n2,z\n', INFER, '.option("multiLine", true)'],
    ['a,b\n1,"say ""hi"""\n', INFER, `.option("escape", '"')`],
    [Buffer.from("a,b\n1,Zürich\n", "latin1"), INFER, '.option("encoding", "windows-1252")'],
    [Buffer.from("\uFEFFa,b\n1,2\n", "utf16le"), INFER, '.option("encoding", "UTF-16LE")'],
    ["a,b\n1,2\n1,2,3\n4,5\n", INFER, "3 fields where 2 are expected"],
    ["a,b\n1,2\n3,4\n", {}, '.option("header", true)'],
    ["a,b\n1,2\nNA,4\n", INFER, '.option("nullValue", "NA")'],
    ["a, b\n1, 2\n", INFER, '.option("ignoreLeadingWhiteSpace", true)'],
    ["a,b\n1,2\n,\n", INFER, '.na.drop("all")'],
    ["a,b\n1,2\n3,4\n5,6\nTotal,12\n", INFER, "'Total' in the column a, which therefore stays text"],
    ["a,b\n31/01/2024,2\n", INFER, '.option("dateFormat"'],
    ['a,b\n"1,200.50",2\n', INFER, "numbers such as '1,200.50'"],
    ["a,b\n1,2\n2.5,3\n", { header: true, schema: "a int, b int" }, "'2.5' in the column a, which become null"],
  ])("%j is warned of, with its cause", async (content, options, advice) => {
    const { spark } = await newSession();
    const path = write(`${tempFolder()}/a.csv`, content);
    expect((await printed(() => spark.read.csv(path, options).columns())).stderr).toContain(advice);
  });

  test.each([
    ['name,note,n\nAda,"a; b, c",1\nBo,,2\n', {}],
    [Buffer.from("\uFEFFname,n\nZoë,1\n東,2\n", "utf16le"), { encoding: "UTF-16LE" }],
    [Buffer.from("name;n\r\nZoë;1\r\nBo;2\r\n", "latin1"), { encoding: "windows-1252", sep: ";" }],
  ])("%j reads without a warning when the options fit", async (content, options) => {
    const { spark } = await newSession();
    const path = write(`${tempFolder()}/a.csv`, content);
    const { stderr } = await printed(async () => {
      expect(
        await spark.read
          .csv(path, { ...INFER, ...options })
          .select("n")
          .collect(),
      ).toEqual([{ n: 1 }, { n: 2 }]);
    });
    expect(stderr).toBe("");
  });

  test("a type is inferred from all rows, in every partition", async () => {
    const { spark } = await newSession({ "spark.sql.files.maxPartitionBytes": "20000" });
    const path = write(`${tempFolder()}/a.csv`, `${"1,1,1,\n".repeat(5000)}1,0.5,x,true\n`);
    const types = await spark.read.csv(path, { inferSchema: true }).dtypes();
    expect(types.map(([, type]) => type)).toEqual(["int", "double", "string", "boolean"]);
  });
});

describe("reading", () => {
  test("jobs-read", async () => {
    const { observed } = recorded("jobs-read");
    const { spark, probe } = await newSession();
    const tmp = tempFolder();
    const path = write(`${tmp}/a.csv`, "a,b\n1,2\n");
    await spark.range(3).write.parquet(`${tmp}/p`);
    await probe.jobs();
    const reads = [
      () => spark.read.csv(path, { header: true }),
      () => spark.read.csv(path, { header: true, inferSchema: true }),
      () => spark.read.csv(path, { schema: "a int, b int", header: true }),
      () => spark.read.parquet(`${tmp}/p`),
    ];
    const jobs = [];
    for (const read of reads)
      jobs.push(
        (
          await read()
            .columns()
            .then(() => probe.jobs())
        ).length,
      );
    expect(jobs).toEqual(Object.entries(observed).flatMap(([call, count]) => (/csv|parquet/.test(call) ? count : [])));
  });

  test("globs, hidden files and subfolders are listed as Spark lists them", async () => {
    const { spark } = await newSession();
    const tmp = `${tempFolder()}/data (1)`;
    for (const name of ["a.csv", "b.csv", "c.txt", "_d.csv", ".e.csv", "sub/f.csv"])
      write(`${tmp}/${name}`, `${name}\n`);
    const names = async (path, options) =>
      (await spark.read.csv(path, options).collect()).map((row) => String(row._c0)).sort();
    expect(await names(`${tmp}/*.csv`)).toEqual(["a.csv", "b.csv"]);
    expect(await names([`${tmp}/{a,c}.*`, `file://${tmp}/sub`])).toEqual(["a.csv", "c.txt", "sub/f.csv"]);
    expect(await names(tmp, { recursiveFileLookup: true })).toHaveLength(4);
    const { stderr } = await printed(async () => expect(await names(tmp)).toHaveLength(3));
    expect(stderr).toContain("recursiveFileLookup");
  });

  test("what is missing or not supported is refused by name", async () => {
    const { spark } = await newSession();
    const tmp = tempFolder();
    const path = write(`${tmp}/a.csv`, "1\n");
    await expect(spark.read.csv(`${tmp}/*.tsv`).count()).rejects.toMatchObject({ errorClass: "PATH_NOT_FOUND" });
    await expect(spark.read.csv("s3a://bucket/a.csv").count()).rejects.toThrow('"s3a"');
    await expect(spark.read.format("avro").load(path).count()).rejects.toThrow("data source: avro");
    await expect(spark.read.option("heder", true).csv(path).count()).rejects.toThrow('Did you mean "header"?');
    await expect(spark.read.option("header", "yes").csv(path).count()).rejects.toThrow("true or false");
    await expect(spark.range(1).write.partitionBy("id").parquet(`${tmp}/p`)).rejects.toThrow('"partitionby"');
    await expect(spark.read.parquet(path).count()).rejects.toThrow(`reading file ${path}`);
  });

  test("a file that changed after it was listed fails the query, and is not read in part", async () => {
    const { spark } = await newSession();
    const path = write(`${tempFolder()}/a.csv`, "1\n");
    const df = spark.read.csv(path);
    await df.count();
    write(path, "100\n");
    await expect(df.collect()).rejects.toThrow("has changed since it was listed");
    rmSync(path);
    await expect(df.count()).rejects.toMatchObject({ errorClass: "FAILED_READ_FILE.FILE_NOT_EXIST" });
  });

  test("Parquet columns are found by name, widened without loss, and counted only if read", async () => {
    const { spark, probe } = await newSession();
    const path = `${ANSWERS}files/runs.parquet`;
    const first = await spark.read.schema("CONSTANT bigint, absent string").parquet(path).first();
    expect(first).toEqual({ CONSTANT: 7, absent: null });
    await expect(spark.read.schema("id int").parquet(path).collect()).rejects.toThrow(
      "Expected int, but it holds bigint",
    );
    const input = async (df) =>
      df.collect().then(async () => (await probe.jobs("inputBytes", "inputRecords")).at(-1)[0]);
    const [all, one] = [
      await input(spark.read.parquet(path)),
      await input(spark.sql(`SELECT flag FROM parquet.\`${path}\``)),
    ];
    expect([all.inputRecords, one.inputRecords]).toEqual([600, 600]);
    expect(one.inputBytes).toBeLessThan(all.inputBytes / 10);
  });
});

describe("pushed filters", () => {
  test("folders and row groups that cannot match are not read", async () => {
    const { spark, probe } = await newSession();
    const read = async (file, condition) => {
      await spark.read.parquet(`${ANSWERS}files/${file}.parquet`).filter(condition).collect();
      return (await probe.jobs("inputRecords")).at(-1)[0].inputRecords;
    };
    expect(await read("partitioned", "year < 2024 OR region IS NULL")).toBe(2);
    expect(await read("partitioned", "region IN ('a/b=c', 'west')")).toBe(1);
    expect(await read("multi-row-group", "id = 5 OR 2999 <= id")).toBe(2000);
    expect(await read("multi-row-group", "k > 'k2'")).toBe(1000);
  });

  test("no filter loses a row", async () => {
    const { spark } = await newSession();
    const path = `${tempFolder()}/p`;
    const columns = {
      n: "CAST(id - 3000 AS INT)",
      d: "CAST((id - 3000) / 100 AS DECIMAL(20,2))",
      day: "date_add(DATE'1965-01-01', CAST(id AS INT))",
      s: "IF(id < 2048, NULL, concat(IF(id < 6000, 'a', 'é'), id))",
    };
    const df = spark.range(0, 8192, 1, 1).selectExpr(Object.entries(columns).map(([name, sql]) => `${sql} AS ${name}`));
    await df.write.option("parquet.block.row.count.limit", 2048).parquet(path);
    const edges = [
      "n ? -953",
      "-952 ? n",
      "d ? CAST(-9.52 AS DECIMAL(20,2))",
      "day ? DATE'1970-08-10'",
      "s ? 'a4095'",
      "s ? 'b'",
    ];
    const conditions = [
      "s IS NULL",
      ...edges.flatMap((edge) => ["=", "<", ">="].map((operator) => edge.replace("?", operator))),
    ];
    const expected = await df.selectExpr(conditions.map((condition) => `count_if(${condition})`)).first();
    const saved = spark.read.parquet(path);
    const counts = await Promise.all(conditions.map((condition) => saved.filter(condition).count()));
    expect(counts).toEqual(Object.values(expected));
  });
});

describe("splits", () => {
  test("partitions-text-files", async () => {
    const { observed } = recorded("partitions-text-files");
    const rules = { maxPartitionBytes: 128 << 20, openCostInBytes: 4 << 20, parallelism: 2, isSplittable: () => true };
    for (const size of [0, 1000, 4194300, 4194310, 10_000_000, 300_000_000]) {
      expect(splitFiles([{ path: "a", size }], rules)).toHaveLength(observed[`${size} bytes`]);
    }
    const { spark } = await newSession({ "spark.sql.files.maxPartitionBytes": "1048576" });
    const tmp = tempFolder();
    const read = (path) => spark.read.schema("s string").csv(path);
    const plain = read(write(`${tmp}/a.csv`, "123456789\n".repeat(1_000_000)));
    expect(await plain.getNumPartitions()).toBe(observed["10000000 bytes, maxPartitionBytes=1048576"]);
    expect(await plain.count()).toBe(1_000_000);
    const zipped = read(
      write(
        `${tmp}/z.csv.gz`,
        gzipSync(
          randomBytes(1_500_000)
            .toString("hex")
            .replace(/.{100}/g, "$&\n"),
        ),
      ),
    );
    expect(await zipped.rdd.getNumPartitions()).toBe(observed["gzip, maxPartitionBytes=1048576"].partitions);
  });

  test("partitions-small-files", async () => {
    const { observed } = recorded("partitions-small-files");
    const { spark } = await newSession();
    const tmp = tempFolder();
    for (let index = 0; index < 100; index++) write(`${tmp}/${index}.csv`, "123456789\n".repeat(100));
    for (const cost of [4194304, 1048576, 67108864, 0]) {
      spark.conf.set("spark.sql.files.openCostInBytes", cost);
      const files = (await sizes(spark.read.schema("s string").csv(tmp))).map((rows) => rows / 100);
      expect(files).toEqual(observed[`openCostInBytes=${cost}: files in each partition`]);
    }
  });

  // Row groups are cut by rows here, not by bytes, so the case with several checks the rule and not Spark's counts.
  test("partitions-parquet", async () => {
    const { observed } = recorded("partitions-parquet");
    const { spark } = await newSession({ "spark.sql.files.maxPartitionBytes": "262144" });
    const tmp = tempFolder();
    const df = spark.range(0, 100_000, 1, 1).selectExpr("xxhash64(id) AS h");
    await df.write.parquet(`${tmp}/one`);
    await df.write.option("parquet.block.row.count.limit", 20_480).parquet(`${tmp}/several`);
    expect(await sizes(spark.read.parquet(`${tmp}/one`))).toEqual(observed["one row group"]["rows per partition"]);
    expect(await sizes(spark.read.parquet(`${tmp}/several`))).toEqual([40_960, 20_480, 38_560, 0]);
  });
});

describe("writing", () => {
  test("each mode does what it says, with a file for each partition that has rows", async () => {
    const { spark } = await newSession();
    const tmp = tempFolder();
    const path = `${tmp}/out`;
    const count = () => spark.read.parquet(path).count();
    await spark.range(0, 2, 1, 4).write.parquet(path);
    expect(readdirSync(path).map((name) => name.replace(/-[\da-f-]{36}(?=-c000)/, ""))).toEqual([
      "_SUCCESS",
      ...[0, 1, 3].map((partition) => `part-0000${partition}-c000.snappy.parquet`),
    ]);
    await expect(spark.range(9).write.parquet(path)).rejects.toMatchObject({ errorClass: "PATH_ALREADY_EXISTS" });
    await spark.range(9).write.parquet(path, "ignore");
    expect(await count()).toBe(2);
    await spark.range(3).write.parquet(path, { mode: "append", compression: "zstd" });
    expect(await count()).toBe(5);
    await spark.range(0).write.mode("overwrite").parquet(path);
    expect([await count(), await spark.read.parquet(path).columns()]).toEqual([0, ["id"]]);
    expect(readdirSync(tmp)).toEqual(["out"]);
  });

  test.each(["overwrite", "append"])("a failed %s leaves the old data whole", async (mode) => {
    const { spark } = await newSession();
    const tmp = tempFolder();
    await spark.range(3).write.parquet(`${tmp}/out`);
    const before = readdirSync(tmp, { recursive: true });
    const failing = spark.range(0, 8, 1, 4).selectExpr("10 DIV (7 - id) AS id");
    await expect(failing.write.mode(mode).parquet(`${tmp}/out`)).rejects.toMatchObject({
      errorClass: "DIVIDE_BY_ZERO",
    });
    expect(readdirSync(tmp, { recursive: true })).toEqual(before);
  });

  test("a query cannot overwrite its own input", async () => {
    const { spark } = await newSession();
    const path = `${tempFolder()}/out`;
    await spark.range(3).write.parquet(path);
    const overwrite = spark.read.parquet(path).cache().write.mode("overwrite").parquet(path);
    await expect(overwrite).rejects.toMatchObject({ errorClass: "UNSUPPORTED_OVERWRITE.PATH" });
  });

  test("odd names, intervals and nested timestamps come back as they were written", async () => {
    const { spark } = await newSession();
    const path = `${tempFolder()}/it's [here]`;
    const df = spark.sql(`SELECT 1 AS \`a "b".c\`, INTERVAL 3 MONTHS AS m, array(INTERVAL '1.000001' SECOND) AS s,
      map('k', named_struct('at', TIMESTAMP'2024-01-01 10:00:00', 'x y', TIMESTAMP_NTZ'2024-01-01 11:00:00')) AS nested`);
    await df.write.parquet(path);
    expect(await answerOf(spark.read.parquet(path))).toEqual(await answerOf(df));
  });

  test("the noop sink computes every row", async () => {
    const { spark, probe } = await newSession();
    const { calls, tick } = probe.counted();
    await spark.range(50).select(F.udf(tick, "long")("id")).write.format("noop").mode("overwrite").save();
    expect(calls.value).toBe(50);
  });
});
