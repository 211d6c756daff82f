import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";

export interface Question {
  readonly id: string;
  readonly area: string;
  readonly sql: string;
  readonly ordered: boolean;
}

/** Gives the file of Spark's answers. It is kept under a hash of the questions, so Spark is asked only once. */
export function askSpark(
  setup: string,
  questions: readonly Question[],
  python: string | undefined,
  cache: string,
): string {
  const lines = questions.map((question) => `${JSON.stringify(question)}\n`).join("");
  const folder = path.join(cache, createHash("sha256").update(setup).update(lines).digest("hex").slice(0, 16));
  const answers = path.join(folder, "answers.jsonl");
  if (existsSync(answers)) return answers;
  if (python === undefined) throw new Error("Name a Python that has pyspark 4.1, with --python or PYSPARK_PYTHON.");
  const [questionsFile, setupFile] = [path.join(folder, "questions.jsonl"), path.join(folder, "setup.sql")];
  mkdirSync(folder, { recursive: true });
  writeFileSync(questionsFile, lines);
  writeFileSync(setupFile, setup);
  console.log(`Asking Spark ${questions.length} queries. Its answers will be kept in ${folder}.`);
  execFileSync(python, ["-B", "spark-answers/record_sql.py", questionsFile, answers, setupFile], { stdio: "inherit" });
  return answers;
}
