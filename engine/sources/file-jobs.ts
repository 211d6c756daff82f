// Jobs over files that no query plan stands behind.
import type { Settings } from "../config/conf.ts";
import type { Backend } from "../scheduler/backend.ts";
import type { RddNode } from "../scheduler/lineage.ts";
import { toArrays, type Collected } from "../sql/runtime/results.ts";
import {
  columnsFormat,
  type Action,
  type ComputeStep,
  type LocalRows,
  type ResultStep,
  type Scan,
} from "../sql/runtime/steps.ts";
import { STRING } from "../sql/types/data-type.ts";
import type { Inspection } from "./scan-files.ts";
import type { FilePiece } from "./splits.ts";
import type { FileSink } from "./write-files.ts";

interface LeafJob {
  readonly name: string;
  readonly operation: string;
  readonly root: Scan | LocalRows;
  readonly splits: readonly unknown[];
  readonly action: Action;
}

/** Has executors answer a question about each piece. */
export async function inspectFiles<Answer>(
  inspection: Omit<Inspection, "kind">,
  splits: readonly (readonly FilePiece[])[],
  backend: Backend,
  settings: Settings,
): Promise<Answer[]> {
  const source: Inspection = { ...inspection, kind: "inspect" };
  const root: Scan = { kind: "scan", source, columns: [{ name: "answer", type: STRING }] };
  const job: LeafJob = {
    name: inspection.format,
    operation: "infer schema",
    root,
    splits,
    action: { kind: "collect" },
  };
  return toArrays(await run<Collected>(job, backend, settings)).map(([json]) => JSON.parse(json as string) as Answer);
}

/** Writes the one file that keeps the schema of a query without partitions. */
export function writeEmptyFile(sink: FileSink, backend: Backend, settings: Settings): Promise<string[]> {
  const root: LocalRows = { kind: "local", form: "values", columns: [] };
  return run(
    { name: sink.format, operation: "write", root, splits: [[]], action: { kind: "write", sink } },
    backend,
    settings,
  );
}

function run<Result>(
  { name, operation, root, splits, action }: LeafJob,
  backend: Backend,
  settings: Settings,
): Promise<Result[]> {
  const timeZone = settings.get("spark.sql.session.timeZone");
  const step: ComputeStep = { kernel: "columns", timeZone, root };
  const node: RddNode = {
    id: backend.nextRddId(),
    className: root.kind === "scan" ? "FileScanRDD" : "ParallelCollectionRDD",
    operation,
    numPartitions: splits.length,
    dependencies: [],
    format: columnsFormat(root.columns.map(({ type }) => type)),
    step: () => step,
    splitData: (partition) => splits[partition],
  };
  const result: ResultStep = { kernel: "columns", timeZone, columns: root.columns, action };
  return backend.runJob<Result>({ name, node, action: result });
}
