import { expect, it } from "vitest";
import { OutputBudget } from "./output-budget.ts";

const line = (text, name = "stdout") => ({ kind: "stream", name, text });

it("stops at 20 MB, says so once, and still lets the error through", () => {
  const budget = new OutputBudget();
  const table = { kind: "table", columns: [], rows: [["a".repeat(8_000_000)]], truncated: false };
  const error = { kind: "error", name: "Error", message: "late", errorClass: null, position: null, trace: [] };
  const shown = [table, table, table, line("more"), error].flatMap((output) => budget.admit(output));
  expect(shown.slice(2)).toEqual([line(expect.stringContaining("not shown"), "stderr"), error]);
});

it("counts a stream as one output until something interrupts it", () => {
  const shownOf = (names) => {
    const budget = new OutputBudget();
    return Array.from({ length: 5000 }, (_, i) => budget.admit(line("x", names[i % names.length]))).flat().length;
  };
  expect(shownOf(["stdout"])).toBe(5000);
  expect(shownOf(["stdout", "stderr"])).toBe(1001);
});
