import type { Settings } from "../config/conf.ts";
import type { Backend } from "../scheduler/backend.ts";
import type { RddNode } from "../scheduler/lineage.ts";
import { toArrays, type Collected } from "../sql/runtime/results.ts";
import { columnsFormat, type ComputeStep, type ResultStep } from "../sql/runtime/steps.ts";
import { STRING } from "../sql/types/data-type.ts";
import type { Inspection } from "./scan-files.ts";
import type { FilePiece } from "./splits.ts";

/** Runs a job in which executors answer a question about each piece. */
export async function inspectFiles<Answer>(
  inspection: Omit<Inspection, "kind">,
  partitions: readonly (readonly FilePiece[])[],
  backend: Backend,
  settings: Settings,
): Promise<Answer[]> {
  const columns = [{ name: "answer", type: STRING }];
  const timeZone = settings.get("spark.sql.session.timeZone");
  const source: Inspection = { ...inspection, kind: "inspect" };
  const step: ComputeStep = { kernel: "columns", timeZone, root: { kind: "scan", source, columns } };
  const node: RddNode = {
    id: backend.nextRddId(),
    className: "FileScanRDD",
    operation: "infer schema",
    numPartitions: partitions.length,
    dependencies: [],
    format: columnsFormat([STRING]),
    step: () => step,
    splitData: (partition) => partitions[partition],
  };
  const action: ResultStep = { kernel: "columns", timeZone, columns, action: { kind: "collect" } };
  const parts = await backend.runJob<Collected>({ name: inspection.format, node, action });
  return toArrays(parts).map(([json]) => JSON.parse(json as string) as Answer);
}
