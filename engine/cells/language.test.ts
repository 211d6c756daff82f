import { afterAll, describe, expect, test } from "vitest";
import { MAX_PRINTED } from "./outbox.ts";
import { startDriver } from "./testing/driver.ts";

const { run, value, start, folder, stop } = await startDriver();
afterAll(stop);

describe("variables", () => {
  test.each([
    ["const a: number = 1, { b, c: [d = 3], ...e } = { b: 2, c: [], f: 4 }", "[a, b, d, e]", "[ 1, 2, 3, { f: 4 } ]"],
    ["let unset = 1", "let unset\nunset === undefined", "true"],
    ["for (var i = 0; i < 3; i++) if (i) var last = i; else var first = i", "[i, last, first]", "[ 3, 2, 0 ]"],
    ["for (var [key] of [[7]]);", "key", "7"],
    ["{ const inner = 1 }", "typeof inner", "'undefined'"],
    ["const early = hoisted(); function hoisted() { return 5 }", "[early, hoisted.name]", "[ 5, 'hoisted' ]"],
    ["class Box<T> { constructor(readonly item: T) {} }\n[1].length", "new Box(2)", "Box { item: 2 }"],
    ["enum Colour { Red, Green }", "Colour.Green", "1"],
    ["export const shared = await Promise.resolve(1)\nexport default 3\nexport { shared as b }", "shared", "1"],
    ["const one = 1\nconst two = 2\n;[one, two].length", "two // a comment", "2"],
  ])("carry over from %j", async (first, second, expected) => {
    await value(first);
    expect(await value(second)).toBe(expected);
  });

  test("can be declared again, and earlier functions see the change", async () => {
    await value("const rate = 2; function tax(n) { return n * rate } const bill = (n) => tax(n) + fee");
    await value("const rate = 3, fee = 1");
    expect(await value("bill(10)")).toBe("31");
    expect(await value("function tax() { return 0 }\nbill(10)")).toBe("1");
  });

  test("may take the name of a global without harming the engine", async () => {
    const other = await startDriver();
    await other.value("const performance = 1, Map = 2, process = 3, Promise = 4, F = 5");
    expect(await other.value("[performance, Map, process, Promise, F]")).toBe("[ 1, 2, 3, 4, 5 ]");
    expect(await other.stop()).toBe(0);
  });
});

describe("output", () => {
  test.each([
    ["Promise.resolve(1n)", "1n"],
    ["{ a: 1, b: 2 }", "{ a: 1, b: 2 }"],
    ["let assigned; assigned = 4;", "4"],
    ["const quiet = 1", undefined],
    ["'two\\nlines'", "two\nlines"],
    ["", undefined],
  ])("shows the last expression of %j", async (source, expected) => {
    expect(await value(source)).toBe(expected);
  });

  test("keeps its order", async () => {
    const { outputs } = await run("console.log('a'); console.error('b'); display(1); process.stdout.write('c'); 2");
    expect(outputs.map(({ name, text }) => [name, text])).toEqual([
      ["stdout", "a\n"],
      ["stderr", "b\n"],
      [undefined, "1"],
      ["stdout", "c"],
      [undefined, "2"],
    ]);
  });

  test("is cut off at a limit, and says so", async () => {
    const { printed, value } = await run("for (let n = 0; n < 1000; n++) console.log('x'.repeat(1000)); 'done'");
    expect(printed.slice(MAX_PRINTED)).toContain("Only the first 500,000 characters");
    expect([printed.length < MAX_PRINTED + 100, value]).toEqual([true, "'done'"]);
  });

  test("from a timer goes to the cell that set it, even an exception", async () => {
    const first = await run(
      "const go = new Promise((r) => (globalThis.release = r)).then(() => setTimeout(() => null.x))",
    );
    const late = first.nextOutput();
    expect((await run("release(); await new Promise((r) => setTimeout(r, 20))")).outcome).toBe("succeeded");
    expect(await late).toMatchObject({ name: "TypeError", position: { line: 1, column: 90 } });
  });
});

describe("errors", () => {
  test.each([
    ["const a: number = 1;\nconst b: Array<string> = a && missing;", "ReferenceError", 2, 31],
    ["let n: number = 1; for (const k of [1]) n && (await (null as any).x)", "TypeError", 1, 67],
    ["const s: string = `${1}`;\nconst f = <T,>(x: T): T => (x as any).x.x; f({})", "TypeError", 2, 41],
    ["\n\nconst x = (1 +;", "SyntaxError", 3, 15],
    ["let twice: number; let twice: string", "SyntaxError", 1, 24],
    ["const fixed = 1;\n  fixed = 2", "TypeError", 2, 3],
    ["\nimport { nothing } from 'node:fs'; nothing()", "SyntaxError", 2, 25],
    ["import x from 'no-such-package'", "Error", 1, 15],
    ["async function late() { await 0; throw new RangeError('r') }\nlate(); 1", "RangeError", 1, 40],
  ])("point into %j", async (source, name, line, column) => {
    const { outcome, errors } = await run(source);
    expect([outcome, errors]).toMatchObject(["failed", [{ name, position: { line, column } }]]);
  });

  test("list only the user's frames, across cells", async () => {
    await run("function parse(text: string) {\n  return JSON.parse(text)\n}");
    const { errors } = await run("\n['{'].map((text) => parse(text))");
    expect(errors[0].position).toEqual({ line: 2, column: 21 });
    expect(errors[0].trace.join("|")).toMatch(/^parse \(Cell \d+:2:15\)\|Cell \d+:2:21\|Cell \d+:2:7$/);
  });

  test("that are caught late do not fail the cell", async () => {
    const source = "const p = Promise.reject(1); await new Promise((r) => setTimeout(r, 5)); await p.catch(() => 2)";
    expect(await run(source)).toMatchObject({ outcome: "succeeded", value: "2" });
  });

  test.each([
    ["c && c", "a.and(b)"],
    ["c || c", "a.or(b)"],
    ["!c", "a.not()"],
    ["1 === c", "a.equalTo(b)"],
    ["[c].map((x) => (x ? 1 : 2))", "F.when"],
  ])("give the fix for %s on a Column", async (source, fix) => {
    await expect(value(`const c = F.col("a"); ${source}`)).rejects.toThrow(fix);
  });

  test("spare a check for a missing Column", async () => {
    expect(await value("[c === undefined, c != null, Object.is(c ?? 1, c)]")).toBe("[ false, true, true ]");
  });
});

describe("imports", () => {
  test("reach Node, the folder's packages and the driver's own Spillway", async () => {
    folder.write("node_modules/only-esm/package.json", `{ "type": "module", "exports": { "import": "./a.js" } }`);
    folder.write("node_modules/only-esm/a.js", "export default 1");
    folder.write("node_modules/computed/index.js", "module.exports = Object.fromEntries([['two', 2]])");
    await value(`import one from "only-esm"; import { two } from "computed"; import * as path from "node:path"
      import { SparkSession as Own, Row, type Other } from "spillway"`);
    expect(await value("[one, two, path.sep, Own === SparkSession]")).toBe("[ 1, 2, '/', true ]");
  });

  test("pick up edits to local files, however deep", async () => {
    folder.write(
      "lib/top.ts",
      `import { n } from "./deep"; import data from "../data.json"; export const sum = n + data.k`,
    );
    folder.write("lib/deep.ts", "export const n: number = 1");
    folder.write("data.json", `{ "k": 10 }`);
    folder.write("old.cjs", "exports.m = 1");
    const source = `import { sum } from "./lib/top.js"; import { m } from "./old.cjs"; [sum, m]`;
    expect(await value(source)).toBe("[ 11, 1 ]");
    expect(await value(`Object.is(await import("./lib/top.ts"), await import("./lib/top"))`)).toBe("true");
    folder.write("lib/deep.ts", "export const n: number = 20");
    folder.write("old.cjs", "exports.m = 22");
    expect(await value(source)).toBe("[ 30, 22 ]");
  });

  test("point into a local file that fails", async () => {
    folder.write("fails.ts", "export const fail = (n: number): never => n.a.b");
    const { errors } = await run(`import { fail } from "./fails.ts"; fail(1)`);
    expect(errors[0].trace[0]).toBe("fail (fails.ts:1:47)");
    folder.write("broken.ts", "\nconst = 1");
    await expect(value(`import "./broken.ts"`)).rejects.toThrow("broken.ts:2:7");
  });
});

describe("Stop", () => {
  test.each([
    "while (true) {}",
    "await null; for (;;);",
    "while (true) await null",
    "do { try { while (true) {} } catch {} } while (true)",
    "const fib = (n) => (n < 2 ? n : fib(n - 1) + fib(n - 2)); fib(99)",
    "await new Promise(() => setTimeout(() => { while (true) {} }))",
    "await new Promise(() => {})",
  ])("ends %j and keeps the variables", async (source) => {
    const running = start(`const kept = ${source.length}; console.log("go"); ${source}`);
    await running.firstOutput;
    expect(await running.cancel()).toMatchObject({ outcome: "cancelled", errors: [] });
    expect(await value("let turns = 0; while (turns < 1e5) turns++; kept")).toBe(String(source.length));
  });

  test("keeps the rest of the cell from running later", async () => {
    const running = start(
      "let resume, after = false; console.log(1); await new Promise((r) => (resume = r)); after = true",
    );
    await running.firstOutput;
    await running.cancel();
    expect(await value("resume(); await new Promise(setImmediate); after")).toBe("false");
  });
});
