// Runs a query as spark-answers/record_sql.py does, and compares the result with what Spark gave.
import { readFileSync } from "node:fs";
import { SparkError, SparkSession } from "../../../api/index.ts";
import { messageOf } from "../../../errors.ts";

type Rows = readonly (readonly (string | null)[])[];

export interface Answer {
  readonly schema?: readonly { readonly name: string; readonly type: string }[];
  readonly rows?: Rows;
  /** The error's class. */
  readonly error?: string;
  readonly message?: string;
}

export interface Case extends Answer {
  readonly id: string;
  readonly area: string;
  readonly sql: string;
  readonly ordered?: boolean;
}

export interface Layout {
  readonly name: string;
  /** Of each source table, and of each shuffle. */
  readonly partitions: number;
  readonly adaptive: boolean;
  readonly spills: boolean;
}

/** A region of this many bytes makes sorts, aggregates and joins of a few rows spill. */
const TINY_REGION = 16;
const TINY_MEMORY = {
  "spark.memory.fraction": String(TINY_REGION / (724 * 2 ** 20)),
  "spark.sql.autoBroadcastJoinThreshold": "-1",
};

export const LAYOUTS: readonly Layout[] = [
  { name: "1 partition, adaptive", partitions: 1, adaptive: true, spills: false },
  { name: "7 partitions, adaptive", partitions: 7, adaptive: true, spills: false },
  { name: "7 partitions, spilling", partitions: 7, adaptive: false, spills: true },
  { name: "1 partition, spilling", partitions: 1, adaptive: false, spills: true },
];

export function readCases(file: string): Case[] {
  const lines = readFileSync(file, "utf8").trim().split("\n");
  return lines.map((line) => JSON.parse(line) as Case);
}

function viewsOf(setup: string): string[] {
  return [...setup.matchAll(/TEMP VIEW (\w+)/g)].map(([, name = ""]) => name);
}

export async function openSession({ partitions, adaptive, spills }: Layout, setup: string): Promise<SparkSession> {
  const settings = {
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.shuffle.partitions": partitions,
    "spark.sql.leafNodeDefaultParallelism": partitions,
    "spark.sql.adaptive.enabled": adaptive,
    ...(spills && TINY_MEMORY),
  };
  const spark = SparkSession.builder.config(settings).getOrCreate();
  for (const statement of setup.trim().split("\n")) await spark.sql(statement).collect();
  if (partitions === 1) return spark;
  for (const view of viewsOf(setup)) {
    await spark.table(view).repartition(partitions).localCheckpoint().createOrReplaceTempView(view);
  }
  return spark;
}

export async function answerOf(spark: SparkSession, sql: string): Promise<Answer> {
  try {
    const result = spark.sql(sql);
    const schema = (await result.dtypes()).map(([name, type]) => ({ name, type }));
    const names = schema.map((_, index) => `c${index}`);
    const texts = result.toDF(...names).selectExpr(...names.map((name) => `CAST(${name} AS STRING) AS ${name}`));
    const rows = (await texts.collect()).map((row) => names.map((name) => row[name] as string | null));
    return { schema, rows };
  } catch (error) {
    const message = messageOf(error);
    const isCrash = !(error instanceof SparkError) || (error.errorClass === null && message.startsWith("Job aborted"));
    return { error: isCrash ? "CRASH" : (error.errorClass ?? "UNNAMED"), message };
  }
}

export function isRefusal({ error }: Answer): boolean {
  return error === "UNSUPPORTED_FEATURE" || error === "UNRESOLVED_ROUTINE";
}

/** The part of an answer that must equal Spark's. */
export function comparable(answer: Answer, recorded: Case): object {
  const { error, schema, rows = [] } = answer;
  if (error === undefined)
    return { schema, rows: recorded.ordered === true ? rows : rows.map((row) => JSON.stringify(row)).sort() };
  // Where Spark has no stable class, any error of the engine's will do.
  const isUnnamed = /^_LEGACY|^[A-Za-z]+Exception$/.test(recorded.error ?? "");
  if (isUnnamed && (answer === recorded || !/^(CRASH|INTERNAL_ERROR)/.test(error))) return { error: "any" };
  return error === recorded.error ? { error } : { error, message: answer.message };
}
