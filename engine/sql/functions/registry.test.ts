import { expect, test } from "vitest";
import { CASES } from "../conformance/testing/suite.ts";
import { functionNames, lookupFunction } from "./registry.ts";

/** These differ from run to run, or SQL spells them as operators. */
const UNRECORDED = ["version", "bitwise_not"];

test("there are at least 300 functions, not counting aliases", () => {
  expect(new Set(functionNames().map((name) => lookupFunction(name).name)).size).toBeGreaterThanOrEqual(300);
});

test("every function has an answer recorded from Spark", () => {
  const answered = CASES.filter(({ error }) => error === undefined).map(({ sql }) => sql);
  const failing = CASES.filter(({ error }) => error === "USER_RAISED_EXCEPTION").map(({ sql }) => sql);
  const called = new Set(
    [...[...answered, ...failing].join("\n").matchAll(/(\w+)\(/g)].map(([, name]) => lookupFunction(name)?.name),
  );
  const missing = functionNames().filter((name) => !called.has(lookupFunction(name).name));
  expect(missing.toSorted()).toEqual(UNRECORDED.toSorted());
});
