import fc from "fast-check";
import { expect, it } from "vitest";
import { CELL_KINDS, newCell } from "../../engine/events/notebook/document.ts";
import { parseNotebook, serializeNotebook } from "./ipynb.ts";

const FROM_JUPYTER = {
  cells: [
    {
      attachments: { "a.png": { "image/png": "AAAA" } },
      cell_type: "markdown",
      id: "text",
      metadata: { tags: ["intro"] },
      source: ["# Title\n", "![](attachment:a.png)"],
    },
    {
      cell_type: "code",
      execution_count: 3,
      id: "plot",
      metadata: { collapsed: true },
      outputs: [
        {
          data: { "image/png": "AAAA", "text/plain": ["<Figure>"] },
          execution_count: 3,
          metadata: { needs_background: "light" },
          output_type: "execute_result",
        },
        { ename: "KeyError", evalue: "'a'", output_type: "error", traceback: ["\u001b[31mline 1\u001b[0m"] },
        { output_type: "from_the_future" },
      ],
      source: ["plot()"],
    },
    { cell_type: "raw", id: "raw", metadata: { format: "text/latex" }, source: ["\\LaTeX"] },
  ],
  metadata: { kernelspec: { display_name: "Python 3", name: "python3" }, widgets: { state: {} } },
  nbformat: 4,
  nbformat_minor: 5,
};

const table = {
  kind: "table",
  columns: [{ name: "<b>", type: "bigint" }],
  rows: [["9007199254740993"], [null]],
  truncated: true,
};

function written(outputs) {
  return serializeNotebook({ cells: [{ ...newCell("sql", "SELECT 1"), outputs, executionCount: 1 }], conf: {} });
}

it("writes a Jupyter notebook back byte for byte", () => {
  const text = `${JSON.stringify(FROM_JUPYTER, null, 1)}\n`;
  const { notebook, original } = parseNotebook(text);
  expect(serializeNotebook(notebook, original)).toBe(text);
  expect(notebook.cells[1].outputs.slice(0, 2)).toMatchObject([{ text: "<Figure>" }, { trace: ["line 1"] }]);
});

it("keeps an edited cell's metadata and outputs, and drops only what its new type forbids", () => {
  const { notebook, original } = parseNotebook(JSON.stringify(FROM_JUPYTER));
  const plot = notebook.cells[1];
  const save = (cell) => JSON.parse(serializeNotebook({ cells: [cell], conf: {} }, original)).cells[0];
  expect(save({ ...plot, source: "new" })).toEqual({ ...FROM_JUPYTER.cells[1], source: ["new"] });
  expect(save({ ...plot, kind: "markdown" })).toEqual({
    cell_type: "markdown",
    id: "plot",
    metadata: { collapsed: true },
    source: ["plot()"],
  });
});

it("reads back any cells and settings that it writes", () => {
  const source = fc.string({ unit: fc.constantFrom("a", "\n", "\r", '"', "\\", "😀", "\0") });
  const specs = fc.array(fc.tuple(fc.constantFrom(...CELL_KINDS), source));
  fc.assert(
    fc.property(specs, fc.dictionary(fc.constantFrom("spark.a", "spark.b"), fc.string()), (cells, conf) => {
      const notebook = { cells: cells.map(([kind, text]) => newCell(kind, text)), conf };
      expect(parseNotebook(serializeNotebook(notebook)).notebook).toEqual(notebook);
    }),
    { seed: 1 },
  );
});

it("gives other viewers a table as escaped HTML and as text, with every digit", () => {
  const { data } = JSON.parse(written([table])).cells[0].outputs[0];
  expect(data["text/html"].join("")).toContain("<th>&#60;b&#62;</th></tr>\n<tr><td>9007199254740993</td>");
  expect(data["text/plain"].join("")).toBe("<b>\n9007199254740993\nNULL\nonly showing top 2 rows");
});

it("reads its own outputs back, without what only a live driver can use", () => {
  const stream = { kind: "stream", name: "stderr", text: "a\nb\n" };
  const schema = { kind: "schema", columns: table.columns, handle: "7" };
  const { outputs } = parseNotebook(written([table, stream, schema])).notebook.cells[0];
  expect(outputs).toEqual([table, stream, { ...schema, handle: null }]);
});

it("gives cells without a usable id the same unique ones on every read", () => {
  const cells = [undefined, "cell-2", "cell-2", "not valid"].map((id) => ({ id, cell_type: "code", source: "" }));
  const { notebook } = parseNotebook(`\uFEFF${JSON.stringify({ nbformat: 4, nbformat_minor: 2, cells })}`);
  expect(notebook.cells.map(({ id }) => id)).toEqual(["cell-0", "cell-2", "cell-2-", "cell-3"]);
});

it.each([
  ["", "is not valid JSON"],
  ["[]", "is not a notebook"],
  ['{"nbformat":3,"worksheets":[]}', "only nbformat 4"],
  ['{"nbformat":4,"cells":[{"cell_type":"code","source":1}]}', "cells.0.source"],
])("refuses %j with the reason", (text, reason) => {
  expect(() => parseNotebook(text)).toThrow(reason);
});
