import { DuckDBInstance } from "@duckdb/node-api";
import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { emptyMetrics } from "../../events/events.ts";
import { toOptions } from "../options.ts";
import { scanFiles } from "../scan-files.ts";

/** Scans files in this thread, with no cluster, so that a property test can afford many of them. */
export async function localScanner() {
  const folder = mkdtempSync(join(tmpdir(), "spillway-scan-"));
  const instance = await DuckDBInstance.create(":memory:", { threads: "1" });
  const connection = await instance.connect();
  const query = async (sql) => (await connection.runAndReadAll(sql)).getRowsJS();
  let files = 0;
  const newPath = (suffix) => join(folder, `${files++}${suffix}`);

  return {
    query,
    newPath,
    write(content, suffix = ".csv") {
      const path = newPath(suffix);
      writeFileSync(path, content);
      return path;
    },
    async scan(format, path, schema, { options = {}, splitBytes = Infinity, batchBytes = 1 << 20 } = {}) {
      const { size } = statSync(path);
      const task = { metrics: emptyMetrics(), tempFile: newPath, pause: async () => {}, signal: { aborted: false } };
      const filter = { kind: "and", filters: [] };
      const source = {
        kind: "read",
        filter,
        format,
        options: toOptions(options),
        schema,
        ordinals: [...schema.keys()],
      };
      const pieces = [];
      for (let start = 0; start < size; start += splitBytes) {
        pieces.push({ path, size, partitionValues: [], start, length: Math.min(splitBytes, size - start) });
      }
      const rows = [];
      const context = { task, batchBytes, timeZone: "UTC", query };
      for await (const batch of scanFiles(source, pieces, schema, context)) rows.push(await query(batch.sql));
      return { rows: rows.flat(), batches: rows.length, metrics: task.metrics };
    },
    close() {
      connection.closeSync();
      instance.closeSync();
      rmSync(folder, { recursive: true });
    },
  };
}
