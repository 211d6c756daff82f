// A map task's data file: the frames of each partition in turn. Rows are put in order a run at a time,
// by counting and not by sorting, so writing takes no execution memory.
import { closeSync, openSync, renameSync, writeFileSync } from "node:fs";
import type { ShuffleIndex } from "../../scheduler/lineage.ts";
import { typed } from "../codegen/sql-text.ts";
import { LONG } from "../types/data-type.ts";
import type { Batches } from "./batch.ts";
import type { Context } from "./context.ts";
import { sorted } from "./operators/sort.ts";
import { PageFile, type Routed, writeRuns } from "./pages/page-file.ts";
import { allocate } from "./pages/page.ts";
import { unrouted } from "./pages/spool.ts";
import { type Extent, readFully } from "./pages/store.ts";
import { XorShiftRandom } from "./random.ts";
import { routeByRange, routeBySql } from "./routing.ts";
import { bucketOf, namesOf, typesOf } from "./sql.ts";
import type { ShuffleStep } from "./steps.ts";

const COPY_BYTES = 2 ** 20;

async function* roundRobin(
  context: Context,
  batches: Batches,
  { columns, numPartitions }: ShuffleStep,
  sortFirst: boolean,
): AsyncIterable<Routed> {
  const byHash = { sql: `hash(${namesOf(columns).join(",")}) >> 1`, type: LONG, descending: false, nullsFirst: true };
  const input = sortFirst && columns.length > 0 ? sorted(context, batches, columns, [byHash]) : batches;
  let position = new XorShiftRandom(BigInt(context.task.partition)).nextInt(numPartitions);
  for await (const page of context.readAll(input, typesOf(columns))) {
    yield { page, partitions: new Int32Array(page.rows).map(() => (position = (position + 1) % numPartitions)) };
  }
}

function route(context: Context, batches: Batches, step: ShuffleStep): AsyncIterable<Routed> {
  const { columns, partitioner, numPartitions } = step;
  if (numPartitions === 1 || partitioner.kind === "single") return unrouted(context.readAll(batches, typesOf(columns)));
  switch (partitioner.kind) {
    case "hash":
      return routeBySql(
        context,
        batches,
        columns,
        bucketOf(
          partitioner.keys.map(({ sql, type }) => typed(sql, type)),
          numPartitions,
          0,
        ),
      );
    case "expression":
      return routeBySql(context, batches, columns, partitioner.sql);
    case "range":
      return routeByRange(context, batches, columns, { ...partitioner, boundsApart: false });
    case "roundRobin":
      return roundRobin(context, batches, step, partitioner.sortFirst);
  }
}

/** Rewrites the file with its extents in the given order. */
async function reorder({ task }: Context, file: string, extents: readonly Extent[]): Promise<void> {
  const runs = task.tempFile(".runs");
  renameSync(file, runs);
  const buffer = allocate(COPY_BYTES);
  const from = openSync(runs, "r");
  try {
    let filled = 0;
    for (const { offset, length } of extents) {
      for (let done = 0; done < length;) {
        const part = buffer.subarray(filled, filled + length - done);
        readFully(from, part, offset + done);
        done += part.length;
        filled += part.length;
        if (filled < buffer.length) continue;
        writeFileSync(file, buffer, { flag: "a" });
        filled = 0;
        await task.pause();
      }
    }
    writeFileSync(file, buffer.subarray(0, filled), { flag: "a" });
  } finally {
    closeSync(from);
  }
}

export async function writeShuffle(
  context: Context,
  step: ShuffleStep,
  batches: Batches,
  file: string,
): Promise<ShuffleIndex> {
  const count = step.numPartitions;
  const partitions = await writeRuns(
    route(context, batches, step),
    new PageFile(file),
    count,
    context.options.batchBytes,
  );
  const extents = partitions.flat();
  if (extents.length === 0) writeFileSync(file, "");
  if (extents.some((extent, index) => index > 0 && extent.offset < extents[index - 1]!.offset))
    await reorder(context, file, extents);
  const totals = (field: "rows" | "length"): Float64Array =>
    Float64Array.from(partitions, (parts) => parts.reduce((sum, extent) => sum + extent[field], 0));
  return { rows: totals("rows"), bytes: totals("length") };
}
