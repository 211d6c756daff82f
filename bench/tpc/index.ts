// Runs the TPC-H or TPC-DS queries, and checks each answer against plain DuckDB's on the same Parquet files.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import path from "node:path";
import { type DuckDBConnection, DuckDBInstance } from "@duckdb/node-api";
import { Argument, Command } from "commander";
import { SparkSession } from "../../engine/api/index.ts";
import { messageOf } from "../../engine/errors.ts";
import { quote } from "../../engine/sql/codegen/sql-text.ts";
import { firstDifference, type Rows } from "./compare.ts";

interface Options {
  readonly scale: string;
  readonly data: string;
  readonly python: string;
  readonly only?: string[];
  readonly conf?: string[];
  readonly explain?: boolean;
}

const command = new Command("npm run bench tpc --")
  .addArgument(new Argument("<suite>").choices(["tpch", "tpcds"]))
  .option("--scale <factor>", "about this many GB of rows", "0.1")
  .option("--data <folder>", "where generated tables are kept", path.join(tmpdir(), "spillway-tpc"))
  .option("--python <program>", "a Python with conda-forge's python-duckdb=1.1.3, to generate them", "python3")
  .option("--only <numbers...>", "run just these queries")
  .option("--conf <key=value...>", "Spark settings")
  .option("--explain", "print each query's final plan")
  .parse();
const [suite = "tpch"] = command.args;
const options = command.opts<Options>();

const folder = path.join(options.data, `${suite}-${options.scale}`);
const queriesFile = path.join(folder, "queries.json");
if (!existsSync(queriesFile)) {
  execFileSync(options.python, ["bench/tpc/generate.py", suite, options.scale, folder], { stdio: "inherit" });
}
// One query has a table alias that has since become a keyword of DuckDB's.
const queries = (JSON.parse(readFileSync(queriesFile, "utf8")) as string[]).map((sql) => sql.replace(") AT,", ") am,"));
const tables = readdirSync(folder)
  .filter((name) => name.endsWith(".parquet"))
  .map((name) => ({ name: path.parse(name).name, file: path.join(folder, name) }));

async function startReference(): Promise<DuckDBConnection> {
  const instance = await DuckDBInstance.create(":memory:", {
    threads: String(availableParallelism()),
    default_null_order: "nulls_first_on_asc_last_on_desc",
    autoinstall_known_extensions: "false",
  });
  const connection = await instance.connect();
  for (const { name, file } of tables) await connection.run(`CREATE VIEW ${name} AS FROM read_parquet(${quote(file)})`);
  return connection;
}

function startSpark(): SparkSession {
  const settings = (options.conf ?? []).map((pair) => pair.split("="));
  const builder = settings.reduce((more, [key = "", value = ""]) => more.config(key, value), SparkSession.builder);
  const session = builder.getOrCreate();
  for (const { name, file } of tables) void session.read.parquet(file).createOrReplaceTempView(name);
  return session;
}

/** Milliseconds. CPU time counts every thread, and suffers less from other programs. */
interface Times {
  wall: number;
  cpu: number;
}

async function timed<T>(work: () => Promise<T>): Promise<[T, Times]> {
  const [start, usage] = [performance.now(), process.cpuUsage()];
  const result = await work();
  const { user, system } = process.cpuUsage(usage);
  return [result, { wall: performance.now() - start, cpu: (user + system) / 1000 }];
}

function compared(ours: Times, theirs: Times): string {
  const ratio = (clock: keyof Times): string => (ours[clock] / theirs[clock]).toFixed(1);
  return `${ours.wall.toFixed(0)} ms (${ratio("wall")}× DuckDB), ${ours.cpu.toFixed(0)} ms of CPU (${ratio("cpu")}×)`;
}

function asText(value: unknown): string | null {
  return value === null ? null : (value as { toString(): string }).toString();
}

const spark = startSpark();
const reference = await startReference();
const total = { run: 0, right: 0, ours: { wall: 0, cpu: 0 }, theirs: { wall: 0, cpu: 0 } };

async function check(sql: string): Promise<string> {
  const [answer, theirTime] = await timed(() => reference.runAndReadAll(sql));
  const expected: Rows = answer.getRows().map((row) => row.map(asText));
  // Some queries put names in double quotes, which Spark reads as strings.
  const query = spark.sql(sql.replaceAll('"', "`")).toDF(...answer.columnNames().map((_, index) => `c${index}`));
  const [rows, ourTime] = await timed(() => query.collect());
  if (options.explain) await query.explain();
  const actual = rows.map((row) => Object.values(row).map(asText));
  const difference = firstDifference(
    actual,
    expected,
    (await query.dtypes()).map(([, type]) => type),
  );
  if (difference !== undefined) return `WRONG: ${difference}`;
  total.right++;
  for (const clock of ["wall", "cpu"] as const) {
    total.ours[clock] += ourTime[clock];
    total.theirs[clock] += theirTime[clock];
  }
  return `right, ${rows.length} rows in ${compared(ourTime, theirTime)}`;
}

await spark.sql(`SELECT count(*) FROM ${tables[0]?.name}`).collect();
for (const [index, sql] of queries.entries()) {
  if (options.only?.includes(String(index + 1)) === false) continue;
  total.run++;
  console.log(`q${index + 1}`.padEnd(4), await check(sql).catch((error: unknown) => `FAILED: ${messageOf(error)}`));
}
await spark.stop();
console.log(`${total.right} of ${total.run} right, in ${compared(total.ours, total.theirs)}`);
process.exitCode = total.right === total.run ? 0 : 1;
