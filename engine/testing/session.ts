import { afterAll, onTestFinished } from "vitest";
import { SparkSession, type DataFrame } from "../api/index.ts";
import { Probe, printed } from "./recorded.ts";

const UTC = { "spark.sql.session.timeZone": "UTC" };

/** Starts one cluster for a file. What it gives makes a session for a test, whose caches go when the test ends. */
export function sessionsForFile(conf: Record<string, string> = { "spark.master": "local[2]" }) {
  const root = SparkSession.builder.config({ ...UTC, ...conf }).getOrCreate();
  afterAll(() => root.stop());
  return async (sqlConf: Record<string, string> = {}) => {
    const spark = root.newSession();
    for (const [key, value] of Object.entries(sqlConf)) if (key.startsWith("spark.sql.")) spark.conf.set(key, value);
    onTestFinished(() => spark.catalog.clearCache());
    const probe = new Probe(spark.sparkContext);
    await probe.jobs();
    return { spark, sc: spark.sparkContext, probe };
  };
}

/** Whether a newly planned query over `df` reads cached data. */
export async function hits(df: DataFrame) {
  return (await printed(() => df.select("*").explain())).stdout.includes("InMemoryRelation");
}

/** The number of rows in each partition. */
export function sizes(df: DataFrame) {
  return df.rdd.mapPartitions((rows) => [[...rows].length]).collect();
}

/** A DataFrame's schema and rows as they are recorded: every value cast to a string. */
export async function answerOf(df: DataFrame) {
  const schema = await df.dtypes();
  const names = schema.map((_, index) => `c${index}`);
  const rows = await df
    .toDF(names)
    .selectExpr(names.map((name) => `CAST(${name} AS STRING) AS ${name}`))
    .collect();
  return { schema, rows: rows.map((row) => Object.values(row)) };
}

/** Runs a recorded step that is both Python and JavaScript. */
export function evaluate(call: string, scope: Record<string, unknown>) {
  // oxlint-disable-next-line typescript/no-implied-eval
  return new Function(...Object.keys(scope), `return ${call.replaceAll("**{", "{")};`)(...Object.values(scope));
}
