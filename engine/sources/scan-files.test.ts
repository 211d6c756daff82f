import fc from "fast-check";
import { gzipSync } from "node:zlib";
import { afterAll, expect, test } from "vitest";
import { field, LONG, STRING } from "../sql/types/data-type.ts";
import { csvOptions } from "./csv/csv-options.ts";
import { firstRecords } from "./csv/tokenizer.ts";
import { toOptions } from "./options.ts";
import { localScanner } from "./testing/local-scan.ts";

const scanner = await localScanner();
afterAll(() => scanner.close());

const strings = (width) => Array.from({ length: width }, (_, index) => field(`s${index}`, STRING));

test("no split size loses or repeats a CSV record", async () => {
  const cell = fc.string({ unit: fc.constantFrom("a", "é", "🙂", ",", '"', " "), minLength: 1, maxLength: 5 });
  const rows = fc.array(fc.tuple(cell, cell), { maxLength: 6 });
  const newline = fc.constantFrom("\n", "\r\n", "\r", "\n\n");
  const property = fc.asyncProperty(
    rows,
    newline,
    fc.boolean(),
    fc.integer({ min: 1, max: 30 }),
    async (records, end, closed, splitBytes) => {
      const lines = records.map((record) => record.map((value) => `"${value.replaceAll('"', '\\"')}"`).join(","));
      const text = `\uFEFF${["x,y", ...lines].join(end)}${closed ? end : ""}`;
      const read = await scanner.scan("csv", scanner.write(text), strings(2), {
        options: { header: true },
        splitBytes,
      });
      expect(read.rows).toEqual(records);
      expect(read.metrics).toMatchObject({ inputRecords: records.length, inputBytes: Buffer.byteLength(text) });
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test("any text gives the tokenizer's fields, whether a record is copied or rewritten", async () => {
  const unit = fc.constantFrom(
    "a",
    "b",
    ",",
    ",",
    ";",
    '"',
    '"',
    '""',
    "\\",
    "'",
    " ",
    "\t",
    "#",
    "\n",
    "\n",
    "\r\n",
    "\r",
    "\0",
  );
  const options = fc.record(
    {
      sep: fc.constantFrom(",", ";", "\t", " ", ",,"),
      quote: fc.constantFrom('"', "'", ""),
      escape: fc.constantFrom("\\", '"', ""),
      comment: fc.constant("#"),
      nullValue: fc.constant("b"),
      multiLine: fc.boolean(),
    },
    { requiredKeys: [] },
  );
  const text = fc.string({ unit, maxLength: 30, size: "max" });
  const property = fc.asyncProperty(text, options, fc.integer({ min: 1, max: 3 }), async (content, given, width) => {
    const dialect = csvOptions(toOptions(given));
    const expected = firstRecords(content, dialect, Infinity).map((fields) =>
      strings(width).map((_, index) => (fields[index] === dialect.nullValue ? null : (fields[index] ?? null))),
    );
    expect((await scanner.scan("csv", scanner.write(content), strings(width), { options: given })).rows).toEqual(
      expected,
    );
  });
  await fc.assert(property, { seed: 2, numRuns: 300 });
});

test("records that span lines, or are very long, stay whole across the batches of a gzip file", async () => {
  const records = Array.from({ length: 100_000 }, (_, id) => [
    `${id}`,
    id === 70_000 ? "東\n".repeat(400_000) : `line ${id}${id % 3 ? "" : "\n"}next, é`,
  ]);
  const text = records.map(([id, note]) => `${id},"${note}"\r\n`).join("");
  const options = { multiLine: true };
  const read = await scanner.scan("csv", scanner.write(gzipSync(text), ".csv.gz"), strings(2), {
    options,
  });
  expect(read.batches).toBeGreaterThan(2);
  expect(read.rows).toEqual(records);
});

test("a truncated gzip file fails with its name", async () => {
  const path = scanner.write(gzipSync("a,b\n".repeat(1000)).subarray(0, 30), ".csv.gz");
  await expect(scanner.scan("csv", path, strings(2))).rejects.toThrow(`reading file ${path}`);
});

test.each([1000, 7001, 30_000])("every Parquet row group is read once, in splits of %i bytes", async (splitBytes) => {
  const path = scanner.newPath(" [x]*.parquet");
  await scanner.query(
    `COPY (SELECT range AS id, 7 AS file_row_number FROM range(10000)) TO '${path}' (ROW_GROUP_SIZE 2048)`,
  );
  const { rows } = await scanner.scan("parquet", path, [field("ID", LONG)], { splitBytes });
  expect(rows.flat()).toEqual(Array.from({ length: 10_000 }, (_, id) => BigInt(id)));
});
