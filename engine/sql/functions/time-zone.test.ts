import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { sessionsForFile } from "../../testing/session.ts";
import { answerOf, comparable, readCases } from "../conformance/testing/answers.ts";

const FOLDER = "spark-answers/out/time-zone";
const open = sessionsForFile({ "spark.master": "local[1]" });

test.for(readCases(`${FOLDER}/cases.jsonl`))("$id, across changes of daylight saving time", async (recorded) => {
  const { spark } = await open();
  await spark.sql(readFileSync(`${FOLDER}/setup.sql`, "utf8")).collect();
  expect(comparable(await answerOf(spark, recorded.sql), recorded)).toEqual(comparable(recorded, recorded));
});
