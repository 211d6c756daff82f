import { readdirSync, readFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { answerOf, comparable, isRefusal, LAYOUTS, openSession, readCases, viewsOf } from "./answers.ts";
import { ACCEPTED, REFUSED } from "./refused.ts";

const FOLDER = "spark-answers/out";
const SETUP = readFileSync(`${FOLDER}/setup.sql`, "utf8");

export const CASES = readdirSync(FOLDER)
  .filter((file) => file.endsWith(".jsonl"))
  .flatMap((file) => readCases(`${FOLDER}/${file}`));

const READS_VIEW = new RegExp(`\\b(FROM|JOIN|TABLE)\\b.*\\b(${viewsOf(SETUP).join("|")})\\b`, "is");
const SHUFFLES = /\b(GROUP BY|ORDER BY|JOIN|UNION|INTERSECT|EXCEPT|OVER|DISTINCT|VALUES|range)\b/i;

/** A query of constants, or one that fails, does the same under every layout. */
function dependsOnLayout({ sql, error }) {
  return error === undefined && (READS_VIEW.test(sql) || SHUFFLES.test(sql));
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

    test.for(index === 0 ? CASES : CASES.filter(dependsOnLayout))("$id", async (recorded) => {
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
  return () => spark;
}
