// What a result task does with its partition.
import { join } from "node:path";
import { writeFiles } from "../../sources/write-files.ts";
import { type Batch, type Batches, narrow } from "./batch.ts";
import { blockBytes } from "./blocks/size.ts";
import type { Context } from "./context.ts";
import { fileContext } from "./file-context.ts";
import { pagesBetween } from "./operators/limit.ts";
import type { Page } from "./pages/page.ts";
import { spool } from "./pages/spool.ts";
import { toValues } from "./pages/to-values.ts";
import type { Collected, KeySample, WrittenFile } from "./results.ts";
import { sampleKeys } from "./routing.ts";
import { named, namesOf, positional, select, sqlOf, typesOf } from "./sql.ts";
import type { Column, ResultStep, SortKey } from "./steps.ts";
import { checkFitsHeap } from "./workspace.ts";

const NUMBER_BYTES = 8;

async function collect(
  context: Context,
  batches: Batches,
  columns: readonly Column[],
  limit: number,
): Promise<Collected> {
  const types = typesOf(columns);
  const { metrics } = context.task;
  const values = types.map((): unknown[] => []);
  let rows = 0;
  for await (const page of pagesBetween(context, batches, types, 0, limit)) {
    rows += page.rows;
    metrics.resultSize += blockBytes(page);
    checkFitsHeap(context, metrics.resultSize, "A collected partition");
    types.forEach((type, column) => values[column]!.push(...toValues(page.vectors[column]!, type)));
  }
  return { rows, columns: values };
}

/** Computes each of `columns`, and no others. */
async function countRows(context: Context, batch: Batch, columns: readonly Column[]): Promise<number> {
  if (columns.length === 0 && batch.exact === true) return batch.rows;
  if (batch.store !== undefined) {
    let rows = 0;
    for await (const page of context.readStore(batch.store)) rows += page.rows;
    return rows;
  }
  const hashed = columns.length === 0 ? "" : `, max(hash(${namesOf(columns).join(",")}))`;
  const [totals] = await context.session.query(`SELECT count(*)${hashed} FROM ${named(batch.sql, columns)}`);
  return Number(totals![0]);
}

async function count(context: Context, batches: Batches, columns: readonly Column[]): Promise<number> {
  let rows = 0;
  for await (const batch of batches) {
    rows += await countRows(context, batch, columns);
    await context.task.pause();
  }
  context.task.metrics.resultSize = NUMBER_BYTES;
  return rows;
}

async function sample(
  context: Context,
  batches: Batches,
  columns: readonly Column[],
  order: readonly SortKey[],
  size: number,
): Promise<KeySample> {
  const keys = positional(typesOf(order));
  async function* keyBatches(): Batches {
    for await (const batch of batches)
      yield narrow(batch, (sql) => select(sqlOf(order), named(sql, columns)), "exactly");
  }
  const keyOrder = order.map((key, index) => ({ ...key, sql: keys[index]!.name }));
  const found = await sampleKeys(context, context.readAll(keyBatches(), typesOf(keys)), keys, keyOrder, size);
  context.task.metrics.resultSize = found.keys.reduce((sum, key) => sum + key.length, NUMBER_BYTES);
  return found;
}

async function broadcast(
  context: Context,
  batches: Batches,
  columns: readonly Column[],
  folder: string,
): Promise<WrittenFile> {
  const { task } = context;
  const types = typesOf(columns);
  let bytes = 0;
  async function* measured(): AsyncIterable<Page> {
    for await (const page of context.readAll(batches, types)) {
      bytes += blockBytes(page);
      yield page;
    }
  }
  // The task's id keeps a retry from meeting what an earlier attempt left.
  const file = join(folder, `part-${task.partition}-${task.id}.pages`);
  const { rows } = await spool(measured(), types, file);
  return { file: rows === 0 ? null : file, rows, bytes };
}

export function finish(
  context: Context,
  { action, columns, timeZone }: ResultStep,
  batches: Batches,
): Promise<unknown> {
  switch (action.kind) {
    case "collect":
      return collect(context, batches, columns, action.limit ?? Infinity);
    case "count":
      return count(context, batches, []);
    case "noop":
      return count(context, batches, columns);
    case "sampleKeys":
      return sample(context, batches, columns, action.order, action.size);
    case "broadcast":
      return broadcast(context, batches, columns, action.folder);
    case "write":
      return writeFiles(action.sink, batches, columns, fileContext(context, timeZone));
  }
}
