// Runs operators on a real kernel, with a task whose memory the test controls.
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect } from "vitest";
import { emptyMetrics } from "../../../events/events.ts";
import type { Split, Task } from "../../../executor/kernel.ts";
import type { DataType } from "../../types/data-type.ts";
import type { Batch } from "../batch.ts";
import { columnsOf } from "../columns.ts";
import { ColumnsKernel } from "../kernel.ts";
import { Duck } from "../duck.ts";
import { type Collected, toArrays } from "../results.ts";
import { Session } from "../session.ts";
import type { Action, Column, Operator, SortKey } from "../steps.ts";

export class FakeTask implements Task {
  readonly id = 1;
  readonly metrics = emptyMetrics();
  readonly controller = new AbortController();
  readonly signal = this.controller.signal;
  readonly accounts: { bytes: number; spill?: () => Promise<void> }[] = [];
  readonly broadcasts: Batch[] = [];
  private readonly cleanUps: (() => unknown)[] = [];
  private files = 0;

  constructor(
    private readonly scratch: string,
    private readonly memory: number,
    readonly partition: number,
  ) {}

  get used() {
    return this.accounts.reduce((sum, { bytes }) => sum + bytes, 0);
  }

  async pause() {
    this.signal.throwIfAborted();
  }

  reserve(_operator: string, spill?: () => Promise<void>) {
    const take = (bytes: number) => {
      account.bytes += Math.max(0, Math.min(bytes - account.bytes, this.memory - this.used));
      this.metrics.peakExecutionMemory = Math.max(this.metrics.peakExecutionMemory, this.used);
      return account.bytes >= bytes;
    };
    const account = {
      bytes: 0,
      spill,
      growTo: async (bytes: number) => {
        for (const other of this.accounts)
          if (other !== account && !take(bytes) && other.bytes > 0) await other.spill?.();
        return take(bytes);
      },
      shrinkTo: (bytes: number) => void (account.bytes = Math.min(account.bytes, bytes)),
    };
    this.accounts.push(account);
    return account;
  }

  tempFile(suffix: string) {
    const file = join(this.scratch, `temp${this.files++}${suffix}`);
    this.onEnd(() => rmSync(file, { force: true, recursive: true }));
    return file;
  }

  recordSpill(_operator: string, memoryBytes: number, diskBytes: number) {
    this.metrics.memoryBytesSpilled += memoryBytes;
    this.metrics.diskBytesSpilled += diskBytes;
  }

  async *broadcast<T>({ id }: { id: number }) {
    yield this.broadcasts[id] as T;
  }

  async unpack<T>({ packed }: { packed: unknown }) {
    return packed as T;
  }

  onEnd(cleanUp: () => unknown) {
    this.cleanUps.push(cleanUp);
  }

  async end() {
    for (const cleanUp of this.cleanUps.toReversed()) await cleanUp();
  }
}

export interface Setting {
  memory?: number;
  batchBytes?: number;
  heapBytes?: number;
  partition?: number;
  /** The batches of each narrow dependency. */
  parents?: unknown[][];
  segments?: unknown[];
  broadcasts?: Batch[];
  data?: unknown;
  timeZone?: string;
}

export class Harness {
  private constructor(
    readonly duck: Duck,
    readonly scratch: string,
  ) {}

  static async open() {
    return new Harness(await Duck.open(), mkdtempSync(join(tmpdir(), "spillway-runtime-")));
  }

  async close() {
    await this.duck.close();
    rmSync(this.scratch, { recursive: true });
  }

  query(sql: string) {
    return Session.during(this.duck, undefined, (session) => session.query(sql));
  }

  /** Runs `use` as a task, and checks that the task leaves nothing behind, however it ends. */
  async inTask<T>(setting: Setting, use: (kernel: ColumnsKernel, task: FakeTask) => Promise<T>) {
    const { memory = Infinity, batchBytes = 2 ** 22, heapBytes = 2 ** 30, partition = 0 } = setting;
    const kernel = new ColumnsKernel(this.duck, { scratch: this.scratch, cores: 1, heapBytes, batchBytes });
    const task = new FakeTask(this.scratch, memory, partition);
    task.broadcasts.push(...(setting.broadcasts ?? []));
    try {
      return { result: await use(kernel, task), metrics: task.metrics };
    } finally {
      await task.end();
      expect([this.duck.feeds.size, this.duck.busyConnections, task.used]).toEqual([0, 0, 0]);
      expect(readdirSync(this.scratch).filter((name) => !name.startsWith("kept"))).toEqual([]);
    }
  }

  compute(kernel: ColumnsKernel, task: Task, root: Operator, setting: Setting) {
    const split = {
      partition: task.partition,
      data: setting.data,
      parents: (dependency: number) => [() => each(setting.parents![dependency]!)],
      segments: () => setting.segments,
    } as Split;
    const step = { kernel: "columns", root, timeZone: setting.timeZone ?? "UTC" } as const;
    return kernel.compute(step, split, task) as AsyncIterable<Batch>;
  }

  act<T>(root: Operator, action: Action, setting: Setting = {}) {
    const step = { kernel: "columns", timeZone: "UTC", columns: columnsOf(root), action } as const;
    return this.inTask(setting, async (kernel, task) => {
      return (await kernel.finish(step, this.compute(kernel, task, root, setting), task)) as T;
    });
  }

  async collect(root: Operator, setting: Setting = {}) {
    const { result, metrics } = await this.act<Collected>(root, { kind: "collect" }, setting);
    return { rows: toArrays([result]), metrics };
  }

  /** The rows of one plain statement, as JavaScript values. */
  async plain(sql: string, types: readonly DataType[]) {
    const columns = types.map((type, index) => ({ name: `c${index}`, type }));
    return (await this.collect(parent(columns), { parents: [[{ sql, rows: Infinity }]] })).rows;
  }
}

export async function* each<T>(items: Iterable<T>) {
  yield* items;
}

export function parent(columns: readonly Column[], dependency = 0): Operator {
  return { kind: "parent", dependency, columns };
}

export function range(end: number, slices = 1): Operator {
  return { kind: "range", name: "id", start: 0n, end: BigInt(end), step: 1n, slices };
}

export function project(input: Operator, columns: Record<string, [string, DataType]>): Operator {
  return {
    kind: "project",
    input,
    columns: Object.entries(columns).map(([name, [sql, type]]) => ({ name, sql, type })),
  };
}

export function ascending(sql: string, type: DataType): SortKey {
  return { sql, type, descending: false, nullsFirst: true };
}

/** Rows as text, which compares much faster than nested values do. */
export function lines(rows: readonly unknown[]) {
  const plain = (_key: string, value: unknown) => {
    if (value instanceof Map) return [...value];
    return typeof value === "bigint" || Number.isNaN(value) ? String(value) : value;
  };
  return rows.map((row) => JSON.stringify(row, plain));
}
