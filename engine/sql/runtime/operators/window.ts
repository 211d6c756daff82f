import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../../errors.ts";
import { formatBytes } from "../../../events/format.ts";
import { typed } from "../../codegen/sql-text.ts";
import type { DataType } from "../../types/data-type.ts";
import { type Batches, notLast } from "../batch.ts";
import { columnsOf } from "../columns.ts";
import type { Context } from "../context.ts";
import type { Page } from "../pages/page.ts";
import type { Store } from "../pages/store.ts";
import { Session } from "../session.ts";
import { namesOf, numbered, select, stableOrder, typesOf } from "../sql.ts";
import type { Window } from "../steps.ts";
import { costOf, outOfMemory, Workspace } from "../workspace.ts";
import { rangePieces } from "./pieces.ts";
import type { Scope } from "./scope.ts";

/** With less than this DuckDB fails where it should spill, so a smaller key is not worth one of its own. */
const SMALLEST_LIMIT = 96 * 2 ** 20;

function bytesIn(folder: string): number {
  if (!existsSync(folder)) return 0;
  return readdirSync(folder).reduce(
    (sum, name) => sum + (statSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0),
    0,
  );
}

/** Runs one statement in a DuckDB of its own, which has a memory limit and spills for itself. */
async function* apart(
  context: Context,
  store: Store,
  wrap: (sql: string) => string,
  types: readonly DataType[],
  limit: number,
): AsyncIterable<Page> {
  const { task } = context;
  const folder = task.tempFile(".spill");
  const duck = await context.session.duck.openAnother({ memory_limit: `${Math.ceil(limit)}B`, temp_directory: folder });
  const session = new Session(duck, task.signal);
  task.onEnd(() => duck.close());
  try {
    let measured = false;
    for await (const page of session.stream(wrap(session.lend(store).batch.sql), types)) {
      // A window gives its first row only once it has taken in all of them.
      const written = measured ? 0 : bytesIn(folder);
      if (written > 0) task.recordSpill("window", costOf(store), written);
      measured = true;
      yield page;
      await task.pause();
    }
  } catch (error) {
    if (!messageOf(error).startsWith("Out of Memory")) throw error;
    throw outOfMemory(`One window partition of ${formatBytes(store.bytes)} needs more memory than its task can get.`);
  } finally {
    await session.end();
    await duck.close();
  }
}

export async function* window(operator: Window, { context, run }: Scope): Batches {
  const { input, partitionBy, order, functions } = operator;
  const columns = columnsOf(input);
  const types = typesOf(columnsOf(operator));
  const keys = partitionBy.map((key) => ({ ...key, descending: false, nullsFirst: true }));
  const expressions = [...namesOf(columns), ...functions.map(({ sql, type }) => typed(sql, type))];
  const compute = (sql: string): string =>
    `${select(expressions, numbered(sql, columns))} ${stableOrder([...keys, ...order])}`;
  const workspace = new Workspace(context, "window", typesOf(columns));
  try {
    const all = await workspace.hold(run(input));
    if (all.rows === 0) return;
    for await (const { store, oversized } of rangePieces(workspace, all, columns, keys)) {
      const last = store.rows === all.rows;
      const limit = Math.max(workspace.budget, SMALLEST_LIMIT);
      if (!oversized || costOf(store) <= limit)
        yield* context.over(store, compute, { rows: store.rows, exact: true, last });
      else yield* notLast(context.batchesOf(apart(context, store, compute, types, limit), types));
    }
  } finally {
    workspace.release();
  }
}
