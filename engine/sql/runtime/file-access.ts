// The seam between the kernel and the file formats.
import type { Task } from "../../executor/kernel.ts";
import type { DataType } from "../types/data-type.ts";
import type { Batch } from "./batch.ts";
import type { Column } from "./steps.ts";

/** What a format may use in a task. */
export interface FileContext {
  /** For `tempFile`, `pause` and the input and output metrics. */
  readonly task: Task;
  readonly batchBytes: number;
  readonly timeZone: string;
  /** Whether the task may stop after its first rows. If not, the fewer the batches the better. */
  readonly hasLimit: boolean;
  /** Runs a statement, and gives the number of rows that it changed or copied. */
  run(sql: string): Promise<number>;
  /** A small answer's rows, as DuckDB's client converts them to JavaScript. */
  query(sql: string): Promise<unknown[][]>;
  /** Rows that were decoded in JavaScript, as one batch. Use it with `yield*`. */
  fromValues(types: readonly DataType[], columns: readonly (readonly unknown[])[], rows: number): AsyncIterable<Batch>;
  /** All of `batches` as one SELECT, in order, for a COPY into one file. Null if there are none. */
  gather(batches: AsyncIterable<Batch>, types: readonly DataType[]): Promise<string | null>;
}

/**
 * Reads one partition. Batches have `columns` by position, as `duckType`s. The kernel cuts a large
 * one down itself, so a batch can be all of a split's part of a file.
 */
export type ScanFiles = (
  source: unknown,
  splitData: unknown,
  columns: readonly Column[],
  context: FileContext,
) => AsyncIterable<Batch>;

/** Writes one partition, whose batches have `columns` by position, and gives the task's answer. */
export type WriteFiles = (
  sink: unknown,
  batches: AsyncIterable<Batch>,
  columns: readonly Column[],
  context: FileContext,
) => Promise<unknown>;
