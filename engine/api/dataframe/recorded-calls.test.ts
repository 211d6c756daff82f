import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { answerOf, evaluate, sessionsForFile } from "../../testing/session.ts";
import { DataFrame, F, Window } from "../index.ts";

const newSession = sessionsForFile();
const lines = readFileSync(new URL("../../../spark-answers/out/frames.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

const scope: Record<string, unknown> = { F, Window };

async function outcomeOf(call: string) {
  try {
    const value = await evaluate(call, scope);
    return value instanceof DataFrame ? await answerOf(value) : { value };
  } catch (error) {
    if (error.errorClass === undefined) throw error;
    return { error: error.errorClass };
  }
}

function comparable({ schema, rows, value, error }, call: string) {
  const sorted =
    /orderBy|\.sort\(/.test(call) && !call.includes("Window") ? rows : rows?.map((row) => JSON.stringify(row)).sort();
  const rounded = typeof value === "number" ? Number(value.toPrecision(12)) : value;
  return { error, schema, rows: sorted, value: rounded };
}

// The calls share one session and run in order, since commands build on each other.
test.each(lines.map((line) => [line.call, line]))("%s", async (call, { define, ...expected }) => {
  scope.spark ??= (await newSession({ "spark.sql.shuffle.partitions": "2" })).spark;
  if (define !== undefined) {
    scope[define] = evaluate(call, scope);
    expect(await scope[define].count()).toBeGreaterThan(0);
    return;
  }
  const outcome = await outcomeOf(call);
  // An error without a class in Spark need only be an error here.
  if (expected.error === null) expect(outcome).toHaveProperty("error");
  else expect(comparable(outcome, call)).toEqual(comparable(expected, call));
});
