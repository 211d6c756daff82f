// Which stages a cell shows, and under what names.
import { type EngineState, rowAt, type Run, type Stage, type StageAttempt } from "../../engine/events/state/index.ts";

/** One bar: an attempt at a stage, or a stage that has had none. */
export interface StageRow {
  readonly stage: Stage;
  readonly attempt: StageAttempt | null;
}

export function stageRows(state: EngineState, run: Run): StageRow[] {
  return run.stageIds.flatMap((stageId): StageRow[] => {
    const stage = rowAt(state.stages, stageId);
    if (!stage) return [];
    if (stage.attempts.length === 0) return [{ stage, attempt: null }];
    return stage.attempts.map((attempt) => ({ stage, attempt }));
  });
}

export type StageStatus = Stage["unsubmitted"] | StageAttempt["status"];

export function statusOf({ stage, attempt }: StageRow): StageStatus {
  return attempt?.status ?? stage.unsubmitted;
}

const URGENCY: Readonly<Record<StageStatus, number>> = {
  active: 0,
  failed: 1,
  complete: 2,
  pending: 3,
  skipped: 3,
  abandoned: 3,
};

/** The rows that matter most, in their own order: what is running, what failed, and then the latest. */
export function mostTelling(rows: readonly StageRow[], limit: number): StageRow[] {
  const ranked = rows.toReversed().sort((a, b) => URGENCY[statusOf(a)] - URGENCY[statusOf(b)]);
  const chosen = new Set(ranked.slice(0, limit));
  return rows.filter((row) => chosen.has(row));
}

export const STEP = " → ";

/** The way of a stage's rows, from its last cached dataset if it has one: "trips → join → aggregate → shuffle". */
export function stageTitle(state: EngineState, stage: Stage): string {
  const steps = [stage.shuffleId === null ? stage.name : "shuffle"];
  for (const { rddId, operation } of stage.rdds) {
    const label = rowAt(state.datasets, rddId)?.label;
    if (label) return [label, ...steps.filter((step) => step !== "scan cache")].join(STEP);
    steps.unshift(...operation.split(", "));
  }
  return steps.join(STEP);
}
