// Compares Spillway with Apache Spark on seeded random queries: `npm run bench -- fuzz --python PATH`.
import { tmpdir } from "node:os";
import path from "node:path";
import { isDeepStrictEqual, parseArgs } from "node:util";
import {
  answerOf,
  type Case,
  comparable,
  isRefusal,
  type Layout,
  LAYOUTS,
  openSession,
} from "../../engine/sql/conformance/testing/answers.ts";
import { randomQuery } from "./queries.ts";
import { askSpark } from "./spark.ts";
import { setupSql } from "./tables.ts";

const { values: options } = parseArgs({
  options: {
    python: { type: "string" },
    seed: { type: "string", default: "1" },
    count: { type: "string", default: "2000" },
    cache: { type: "string", default: path.join(tmpdir(), "spillway-fuzz") },
    // The numbers of the queries to run again, with commas between them.
    only: { type: "string" },
  },
});

const seed = Number(options.seed);
const setup = setupSql(seed);
const questions = Array.from({ length: Number(options.count) }, (_, index) => {
  return { id: String(index), area: "fuzz", ...randomQuery(seed, index) };
});
const recorded = askSpark(setup, questions, options.python ?? process.env.PYSPARK_PYTHON, options.cache);
const cases = recorded.filter(({ id }) => options.only?.split(",").includes(id) ?? true);
const tally = { agree: 0, differ: 0, refused: 0, sparkFails: 0 };

async function compare(layout: Layout, share: readonly Case[]): Promise<void> {
  const spark = await openSession(layout, setup);
  for (const expected of share) {
    const answer = await answerOf(spark, expected.sql);
    const [ours, theirs] = [comparable(answer, expected), comparable(expected, expected)];
    if (isDeepStrictEqual(ours, theirs)) {
      tally.agree++;
    } else if (expected.error !== undefined && answer.error === undefined) {
      tally.sparkFails++;
      console.log(`Query ${expected.id} runs here, but fails in Spark with ${expected.error}.`);
    } else {
      tally[isRefusal(answer) ? "refused" : "differ"]++;
      console.log(`Query ${expected.id}, on ${layout.name}:\n  ${expected.sql}`);
      console.log(`  Spark:    ${JSON.stringify(theirs)}\n  Spillway: ${JSON.stringify(ours)}`);
    }
  }
  await spark.stop();
}

// The layouts take turns, so each sees every kind of query. Small tasks cost more than the work in them, so one
// partition gets most turns.
const TURNS = [0, 3, 0, 1, 0, 0, 0, 2];
for (const [index, layout] of LAYOUTS.entries()) {
  await compare(
    layout,
    cases.filter(({ id }) => TURNS[Number(id) % TURNS.length] === index),
  );
}
console.log(
  `Of ${cases.length} queries, ${tally.agree} agree, ${tally.differ} differ, ${tally.refused} are refused ` +
    `and ${tally.sparkFails} fail only in Spark.`,
);
process.exitCode = tally.differ + tally.refused === 0 ? 0 : 1;
