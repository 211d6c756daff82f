// The executor's side of a write: one file for each task, in a folder that the driver commits later.
import { randomUUID } from "node:crypto";
import { stat } from "node:fs/promises";
import { join } from "node:path";
import type { Batch } from "../sql/runtime/batch.ts";
import type { FileContext } from "../sql/runtime/file-access.ts";
import type { Column } from "../sql/runtime/steps.ts";
import type { Schema } from "../sql/types/data-type.ts";
import { duckType } from "../sql/types/duck-type.ts";
import { selectList } from "./duck-sql.ts";
import { writerNamed } from "./formats.ts";
import type { Options } from "./options.ts";

export interface FileSink {
  readonly format: string;
  readonly options: Options;
  readonly schema: Schema;
  readonly folder: string;
}

/** Gives the file that it wrote. Of the empty partitions only the first writes one, which keeps the schema. */
export async function writeFiles(
  planned: unknown,
  batches: AsyncIterable<Batch>,
  _columns: readonly Column[],
  context: FileContext,
): Promise<string | null> {
  const { format, options, schema, folder } = planned as FileSink;
  const { task } = context;
  const types = schema.map(({ type }) => type);
  const noRows = `SELECT ${selectList(types.map((type) => `CAST(NULL AS ${duckType(type)})`))} WHERE false`;
  const select = await context.gather(batches, types);
  if (select === null && task.partition > 0) return null;

  // Each attempt has a name of its own, so one that was given up can never be mistaken for the one that counts.
  const file = join(folder, randomUUID());
  const rows = await writerNamed(format).write(select ?? noRows, file, schema, options, context);
  if (rows === 0 && task.partition > 0) return null;
  task.metrics.outputRecords += rows;
  task.metrics.outputBytes += (await stat(file)).size;
  return file;
}
