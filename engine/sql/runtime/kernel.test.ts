import { mkdirSync, readFileSync, rmSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { ShuffleIndex } from "../../scheduler/lineage.ts";
import { arrayOf, type DataType, LONG, STRING } from "../types/data-type.ts";
import type { Batch } from "./batch.ts";
import { columnsOf } from "./columns.ts";
import { type KeySample, rangeBounds, type WrittenFile } from "./results.ts";
import { positional, typesOf } from "./sql.ts";
import { broadcastFormat, columnsFormat, type Operator, type Partitioner } from "./steps.ts";
import { ascending, Harness, lines, parent, project, range, type Setting } from "./testing/harness.ts";
import { createTable, keyKind, runs, tableShape } from "./testing/tables.ts";

const MIB = 2 ** 20;
const ENDLESS = "SELECT max(hash(range)) >> 1 FROM range(1000000000000)";

let harness: Harness;
beforeAll(async () => {
  harness = await Harness.open();
});
afterAll(() => harness.close());

describe("a shuffle", () => {
  async function write(root: Operator, partitioner: Partitioner, numPartitions: number, setting: Setting = {}) {
    const file = join(harness.scratch, "kept.data");
    rmSync(file, { force: true });
    const step = { kernel: "columns", timeZone: "UTC", columns: columnsOf(root), partitioner, numPartitions } as const;
    const { result, metrics } = await harness.inTask(setting, (kernel, task) =>
      kernel.writeShuffle(step, harness.compute(kernel, task, root, setting), file, task),
    );
    return { file, index: result, metrics };
  }

  async function read(root: Operator, { file, index }: { file: string; index: ShuffleIndex }) {
    const partitions = [];
    let byteOffset = 0;
    for (const [partition, bytes] of index.bytes.entries()) {
      const segments = [{ file, byteOffset, bytes, rows: index.rows[partition] }];
      const input: Operator = { kind: "shuffle", dependency: 0, columns: columnsOf(root) };
      partitions.push((await harness.collect({ kind: "filter", input, condition: "true" }, { segments })).rows);
      byteOffset += bytes;
    }
    expect(statSync(file).size).toBe(byteOffset);
    return partitions;
  }

  test("keeps each key together and its rows in order, with no execution memory", () =>
    fc.assert(
      fc.asyncProperty(
        tableShape,
        keyKind,
        fc.constantFrom(1, 2, 7),
        fc.boolean(),
        async (shape, key, count, byRange) => {
          const { columns, batches } = await createTable(harness, "t", shape, key);
          const setting = { parents: [batches], batchBytes: 60_000 };
          const root = parent(columns);
          const order = [ascending("t_key", key[0])];
          const sample = await harness.act<KeySample>(root, { kind: "sampleKeys", order, size: 60 }, setting);
          expect(sample.result.rows).toBe(shape.rows);
          const bounds = rangeBounds([sample.result], count);
          const written = await write(
            root,
            byRange ? { kind: "range", order, bounds } : { kind: "hash", keys: order },
            count,
            setting,
          );
          expect(written.metrics).toMatchObject({ peakExecutionMemory: 0, diskBytesSpilled: 0 });

          const partitions = await read(root, written);
          const homes = new Map(partitions.flatMap((rows, home) => rows.map((row) => [lines([row[1]])[0], home])));
          const homeOf = (row: unknown[]) => homes.get(lines([row[1]])[0])!;
          const all = await harness.plain("FROM t", typesOf(columns));
          expect(partitions.map((rows) => lines(rows).join())).toEqual(
            partitions.map((_, home) => lines(all.filter((row) => homeOf(row) === home)).join()),
          );
          const inKeyOrder = (await harness.plain("FROM t ORDER BY t_key NULLS FIRST", typesOf(columns))).map(homeOf);
          expect(!byRange || inKeyOrder.every((home, row) => home >= (inKeyOrder[row - 1] ?? 0))).toBe(true);
        },
      ),
      runs(15),
    ));

  test("cuts ranges of like size", async () => {
    const order = [ascending("id", LONG)];
    const { result } = await harness.act<KeySample>(range(100_000), { kind: "sampleKeys", order, size: 400 });
    const { index } = await write(range(100_000), { kind: "range", order, bounds: rangeBounds([result], 4) }, 4);
    for (const rows of index.rows) expect(Math.abs(rows - 25_000)).toBeLessThan(6000);
  });

  test("deals rows evenly, and when it sorts first, alike whatever their order", async () => {
    const dealt = [];
    for (const sql of ["id", "100 - id"]) {
      const { file, index } = await write(
        project(range(101), { c: [sql, LONG] }),
        { kind: "roundRobin", sortFirst: true },
        4,
      );
      expect([...index.rows].sort((a, b) => a - b)).toEqual([25, 25, 25, 26]);
      dealt.push(readFileSync(file));
    }
    expect(dealt[0]).toEqual(dealt[1]);
  });

  test("fails on a file that is cut short or gone", async () => {
    const written = await write(range(10_000), { kind: "expression", sql: "id % 2" }, 2);
    truncateSync(written.file, 100);
    await expect(read(range(1), written)).rejects.toThrow("shorter than its index");
    rmSync(written.file);
    await expect(read(range(1), written)).rejects.toMatchObject({ code: "ENOENT" });
  });
});

describe("a block", () => {
  async function build(sql: string, types: DataType[], deserialized: boolean) {
    const { result } = await harness.inTask({}, async (kernel, task) => {
      const format = kernel.blocks(columnsFormat(types));
      const builder = format.builder(deserialized);
      const sizes = [];
      const batches = harness.compute(kernel, task, parent(positional(types)), {
        parents: [[{ sql, rows: Infinity }]],
      });
      for await (const batch of format.cut!(batches, task)) sizes.push(await builder.append(batch));
      return { format, block: await builder.finish(), sizes };
    });
    return result;
  }

  async function textOf(batches: AsyncIterable<unknown>, types: DataType[]) {
    const rows = [];
    for await (const batch of batches) {
      const { sql, slice, rows: count } = batch as Batch;
      const half = Math.floor(count / 2);
      const parts = (slice ? [slice(0, half), slice(half, count)] : [sql]).map((part) => `(${part})`);
      const [[text]] = (await harness.query(
        `SELECT string_agg(t::VARCHAR) FROM (${parts.join(" UNION ALL ")}) t(${types.map((_, index) => `c${index}`).join()})`,
      )) as [[string]];
      rows.push(text);
    }
    return rows.join();
  }

  test("gives its rows back in order, from memory and from disk", () =>
    fc.assert(
      fc.asyncProperty(tableShape, keyKind, fc.boolean(), async (shape, key, deserialized) => {
        const types = typesOf((await createTable(harness, "t", shape, key)).columns);
        const { format, block } = await build("FROM t", types, deserialized);
        const [evicted, direct] = [join(harness.scratch, "kept[1]"), join(harness.scratch, "kept2")];
        await block.writeFile(evicted);
        expect([block.rows, await format.writeFile(block.read(), direct)]).toEqual([shape.rows, shape.rows]);
        const [[expected]] = (await harness.query(
          "SELECT coalesce(string_agg(t::VARCHAR), '') FROM t t(c0, c1, c2)",
        )) as [[string]];
        for (const batches of [block.read(), format.readFile(evicted), format.readFile(direct)]) {
          expect((await textOf(batches, types)) === expected).toBe(true);
        }
        await block.free();
      }),
      runs(12),
    ));

  test.each([
    ["numbers", "SELECT range, hash(range) >> 1 FROM range(300000)", [LONG, LONG]],
    ["short text", "SELECT (range % 7)::VARCHAR FROM range(400000)", [STRING]],
    ["long text", "SELECT repeat(md5(range::VARCHAR), 20) FROM range(5000)", [STRING]],
    ["lists", "SELECT range(range % 9) FROM range(40000)", [arrayOf(LONG)]],
  ])("of %s has a size within 2× of its memory, and frees it", async (_name, sql, types) => {
    const used = async () =>
      Number((await harness.query("SELECT sum(memory_usage_bytes) FROM duckdb_memory()"))[0]![0]);
    const before = await used();
    const { block, sizes } = await build(sql, types, true);
    const ratio = ((await used()) - before) / block.bytes;
    expect(ratio).toBeGreaterThan(0.5);
    expect(ratio).toBeLessThan(2);
    expect(sizes[0]).toBeLessThan(1.5 * MIB);
    await block.free();
    expect((await used()) - before).toBeLessThan(MIB / 8);
  });

  test("of a broadcast is read from its tasks' files, and from disk", async () => {
    const folder = join(harness.scratch, "kept");
    mkdirSync(folder);
    const { result: written } = await harness.act<WrittenFile>(range(5000), { kind: "broadcast", folder });
    const { result } = await harness.inTask({}, async (kernel, task) => {
      const format = kernel.blocks(broadcastFormat(columnsFormat([LONG])));
      const builder = format.builder(true);
      for await (const batch of format.cut!(format.readFile(written.file!), task)) await builder.append(batch);
      const block = await builder.finish();
      await block.writeFile(join(folder, "evicted"));
      return [await textOf(block.read(), [LONG]), await textOf(format.readFile(join(folder, "evicted")), [LONG])];
    });
    const expected = Array.from({ length: 5000 }, (_, id) => `{'c0': ${id}}`).join();
    expect([written.rows, ...result]).toEqual([5000, expected, expected]);
  });

  test("is smaller serialized", async () => {
    const sql = "SELECT range, 'row-' || range % 100 FROM range(100000)";
    const [table, serialized] = [await build(sql, [LONG, STRING], true), await build(sql, [LONG, STRING], false)];
    expect(serialized.block.bytes).toBeLessThan(table.block.bytes / 2);
    await table.block.free();
  });
});

describe("stopping", () => {
  const endless = {
    parents: [
      [
        { sql: "FROM range(100000)", rows: Infinity },
        { sql: ENDLESS, rows: 1 },
      ],
    ],
    memory: 0,
    batchBytes: 50_000,
  };
  const sort: Operator = { kind: "sort", input: parent([{ name: "id", type: LONG }]), order: [ascending("id", LONG)] };

  test.each([0, 60])("a task killed after %i ms interrupts DuckDB and leaves nothing", async (delay) => {
    const killed = harness.inTask(endless, async (kernel, task) => {
      setTimeout(() => task.controller.abort(), delay);
      await harness.compute(kernel, task, sort, endless)[Symbol.asyncIterator]().next();
    });
    await expect(killed).rejects.toMatchObject({ name: "AbortError" });
  });

  test("an error after many rows fails the task", async () => {
    const root = project(range(2_000_000), { c: ["CASE WHEN id = 1900000 THEN error('late') ELSE id END", LONG] });
    await expect(harness.collect({ kind: "tail", input: root, limit: 1 })).rejects.toThrow("late");
  });

  test("a task that ends part-way through its batches leaves nothing", async () => {
    const root: Operator = { kind: "limit", input: range(10_000_000), offset: 1, limit: null };
    const { result } = await harness.inTask({ batchBytes: 50_000 }, (kernel, task) =>
      harness.compute(kernel, task, root, {})[Symbol.asyncIterator]().next(),
    );
    expect(result.done).toBe(false);
  });

  test("close waits for every call", async () => {
    const other = await Harness.open();
    const outcomes = Promise.allSettled([1, 2, 3, 4, 5, 6].map(() => other.query(ENDLESS)));
    await sleep(30);
    await other.close();
    expect((await outcomes).map(({ status }) => status)).toEqual(Array.from({ length: 6 }, () => "rejected"));
  });

  test("DuckDB loads no extension", async () => {
    const sql = "SELECT current_setting('autoinstall_known_extensions'), current_setting('autoload_known_extensions')";
    expect(await harness.query(sql)).toEqual([[false, false]]);
  });
});
