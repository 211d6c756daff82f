import { readdirSync, readFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { SparkError } from "../../../errors.ts";
import { analyzeSql } from "../../analyze/testing/catalog.ts";
import { findPlan, subqueriesOf } from "../../tree/plans.ts";
import { answerOf, comparable, isRefusal, LAYOUTS, openSession, readCases } from "./answers.ts";
import { ACCEPTED, REFUSED } from "./refused.ts";

const FOLDER = "spark-answers/out";
const SETUP = readFileSync(`${FOLDER}/setup.sql`, "utf8");

export const CASES = readdirSync(FOLDER)
  .filter((file) => file.endsWith(".jsonl"))
  .flatMap((file) => readCases(`${FOLDER}/${file}`))
  // Files of DataFrame calls and CSV texts have tests of their own.
  .filter((recorded) => "sql" in recorded);

const HOLDS_ROWS = new Set(["aggregate", "sort", "window", "join", "lateralJoin", "distinct", "intersect", "except"]);

function planHas({ id, sql }, test) {
  try {
    return !Object.hasOwn(REFUSED, id) && !ACCEPTED.has(id) && findPlan(analyzeSql(sql), test) !== undefined;
  } catch (error) {
    // What fails in analysis never reaches a partition.
    if (error instanceof SparkError) return false;
    throw error;
  }
}

/** Partitions matter only to a query that reads rows, and memory only to one that holds them. */
function casesFor({ partitions, spills }) {
  const holdsRows = (plan) => HOLDS_ROWS.has(plan.kind) || subqueriesOf(plan).length > 0;
  const readsRows = (plan) => plan.kind === "view" || plan.kind === "range" || "rows" in plan;
  if (partitions === 1 && !spills) return CASES;
  // The last layout adds least, so only the core cases run under it.
  const cases = partitions === 1 ? readCases(`${FOLDER}/sql.jsonl`) : CASES;
  return cases.filter((recorded) => planHas(recorded, readsRows) && (!spills || planHas(recorded, holdsRows)));
}

/** Declares a test for each recorded case, under one of the layouts. */
export function conformanceSuite(index: number) {
  const layout = LAYOUTS[index];
  let spark;
  describe(layout.name, () => {
    beforeAll(async () => {
      spark = await openSession(layout, SETUP);
    });
    afterAll(() => spark.stop());

    test(`a sort of a few rows ${layout.spills ? "spills" : "does not spill"}`, async () => {
      await spark.sql("SELECT * FROM range(20) SORT BY -id").collect();
      const stages = await spark.status.stages();
      expect(stages.some((stage) => stage.diskBytesSpilled > 0)).toBe(layout.spills);
    });

    test.for(casesFor(layout))("$id", async (recorded) => {
      const answer = await answerOf(spark, recorded.sql);
      if (Object.hasOwn(REFUSED, recorded.id)) {
        expect(isRefusal(answer), recorded.sql).toBe(true);
        expect(answer.message).toContain(REFUSED[recorded.id]);
      } else if (ACCEPTED.has(recorded.id)) {
        expect([recorded.rows, answer.message], recorded.sql).toEqual([undefined, undefined]);
      } else {
        expect(comparable(answer, recorded), recorded.sql).toEqual(comparable(recorded, recorded));
      }
    });
  });
}
