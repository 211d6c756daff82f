import type { Context } from "./context.ts";
import type { FileContext } from "./file-access.ts";
import { pagesFromValues } from "./pages/from-values.ts";
import { spool } from "./pages/spool.ts";
import { memoryStore } from "./pages/store.ts";

export function fileContext(context: Context, timeZone: string): FileContext {
  const { task, session, options } = context;
  return {
    task,
    batchBytes: options.batchBytes,
    timeZone,
    get hasLimit() {
      return context.hasLimit;
    },
    run: (sql) => session.run(sql),
    query: (sql) => session.query(sql),
    async *fromValues(types, columns, rows) {
      const store = memoryStore(types, [...pagesFromValues(columns, rows, types, timeZone)]);
      if (rows > 0) yield* context.over(store, (sql) => sql, { rows, exact: true });
    },
    async gather(batches, types) {
      const store = await spool(context.readAll(batches, types), types, task.tempFile(".pages"));
      // It stays lent until the task ends.
      return store.rows === 0 ? null : session.lend(store).batch.sql;
    },
  };
}
