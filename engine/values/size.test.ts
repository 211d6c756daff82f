import v8 from "node:v8";
import vm from "node:vm";
import { expect, test } from "vitest";
import { sizeOfAll } from "./size.ts";

v8.setFlagsFromString("--expose-gc");
const gc = vm.runInNewContext("gc");
const shared = Array.from({ length: 10_000 }, (_, n) => n);
const flat = (text) => Buffer.from(text).toString();

function used() {
  gc();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

test.each([
  ["numbers", 1_000_000, (n) => n / 3],
  ["pairs", 200_000, (n) => [n, n + 1]],
  ["strings", 200_000, (n) => flat(`some words and then ${n}`)],
  ["records", 200_000, (n) => ({ id: n, city: flat(`city-${n}`), amount: n / 7, tags: [n] })],
  ["records that share an array", 200_000, (n) => ({ id: n, shared })],
  // Last, since their memory is given back only some time after a collection.
  ["typed arrays", 10_000, () => new Float64Array(200)],
])("the estimate for %s is within 2× of the heap really used", (_, length, make) => {
  const before = used();
  const values = Array.from({ length }, (_, n) => make(n));
  const real = used() - before;
  expect(Math.abs(Math.log2(sizeOfAll(values) / real))).toBeLessThan(1);
});
