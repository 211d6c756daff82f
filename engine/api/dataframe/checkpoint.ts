import type { RddSource } from "../../sql/plan/physical.ts";
import type { Query } from "../../sql/session/query.ts";
import { analyzed } from "../../sql/tree/parsed-builders.ts";
import type { ParsedPlan } from "../../sql/tree/parsed-plan.ts";

export interface CheckpointOptions {
  /** Runs the job at once, which is the default. Otherwise the first action over the result does. */
  readonly eager?: boolean;
}

export async function checkpointPlan(
  input: Query,
  kind: "reliable" | "local",
  { eager = true }: CheckpointOptions,
): Promise<ParsedPlan> {
  const node = await input.execution.columnsNode();
  const checkpoint = input.session.backend.checkpoint(node, kind);
  if (eager) await checkpoint.save();
  const handle: RddSource = { node: () => Promise.resolve(node) };
  return analyzed({ kind: "logicalRdd", handle, output: input.output });
}
