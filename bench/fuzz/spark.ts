import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { type Case, readCases } from "../../engine/sql/conformance/testing/answers.ts";

/** On tables this small, Spark spends most of its time compiling each query and planning it again. */
const SPARK_SETTINGS = `SET spark.sql.codegen.wholeStage=false
SET spark.sql.codegen.factoryMode=NO_CODEGEN
SET spark.sql.adaptive.enabled=false
SET spark.sql.shuffle.partitions=1
SET spark.sql.leafNodeDefaultParallelism=1
`;

/** Spark's answers are kept in `cache`, so that it is asked only what it has not answered before. */
export function askSpark(setup: string, questions: readonly Case[], python: string | undefined, cache: string): Case[] {
  const folder = path.join(cache, createHash("sha256").update(setup).digest("hex").slice(0, 16));
  const [kept, asked, setupFile] = ["answers.jsonl", "asked.jsonl", "setup.sql"].map((name) =>
    path.join(folder, name),
  ) as [string, string, string];
  const read = (): Map<string, Case> =>
    new Map((existsSync(kept) ? readCases(kept) : []).map((item) => [item.sql, item]));
  let answers = read();
  const open = questions.filter(({ sql }) => !answers.has(sql));
  if (open.length > 0) {
    if (python === undefined) throw new Error("Name a Python that has pyspark 4.1, with --python or PYSPARK_PYTHON.");
    mkdirSync(folder, { recursive: true });
    writeFileSync(asked, open.map((question) => `${JSON.stringify(question)}\n`).join(""));
    writeFileSync(setupFile, SPARK_SETTINGS + setup);
    console.log(`Asking Spark ${open.length} queries. Its answers will be kept in ${folder}.`);
    execFileSync(python, ["-B", "spark-answers/record_sql.py", asked, asked, setupFile], { stdio: "inherit" });
    appendFileSync(kept, readFileSync(asked));
    answers = read();
  }
  return questions.map((question) => ({ ...answers.get(question.sql), ...question }));
}
