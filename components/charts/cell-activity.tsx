import { type ReactNode, useState } from "react";
import type { RunId } from "../../engine/events/events.ts";
import { type EngineState, MAX_ITEMISED_TASKS, type Run } from "../../engine/events/state/index.ts";
import styles from "./cell-activity.module.css";
import { RunCounts } from "./run-counts.tsx";
import { StageProgress } from "./stage-progress.tsx";
import { mostTelling, stageRows, stageTitle, statusOf, type StageRow } from "./stage-rows.ts";
import { formatCount, formatDuration, plural } from "./text.ts";

const FOLDED_ROWS = 6;
/** Past this many bars, a segment per task would be more elements than a frame can afford. */
const MAX_SEGMENTED_ROWS = 100;

export interface CellActivityProps {
  readonly state: EngineState;
  readonly runId: RunId;
}

function segmentsFor(bars: number): number {
  if (bars > MAX_SEGMENTED_ROWS) return 1;
  return bars > 2 ? MAX_ITEMISED_TASKS / 2 : MAX_ITEMISED_TASKS;
}

function overview(run: Run, rows: readonly StageRow[]): string {
  const skipped = rows.filter((row) => statusOf(row) === "skipped").length;
  const dropped = run.numStages - run.stageIds.length;
  return [
    plural(run.numJobs, "job"),
    plural(run.numStages, "stage"),
    skipped > 0 && `${formatCount(skipped)} skipped`,
    dropped > 0 && (rows.length === 0 ? "details no longer kept" : `the first ${formatCount(dropped)} no longer kept`),
  ]
    .filter(Boolean)
    .join(" · ");
}

/** What a cell's run made the engine do. It draws nothing for a run without jobs. */
export function CellActivity({ state, runId }: CellActivityProps): ReactNode {
  const [unfolded, setUnfolded] = useState(false);
  const run = state.runs.findLast((known) => known.runId === runId);
  if (!run) return null;
  const rows = stageRows(state, run);
  const foldable = rows.length > FOLDED_ROWS;
  const shown = foldable && !unfolded ? mostTelling(rows, FOLDED_ROWS) : rows;

  return (
    <div className={styles.activity} data-activity={runId}>
      <div className={styles.work}>
        {(foldable || run.stageIds.length < run.numStages) && (
          <div className={styles.overview}>
            {overview(run, rows)}
            {foldable && (
              <button type="button" aria-expanded={unfolded} onClick={() => setUnfolded(!unfolded)}>
                {unfolded ? "Show fewer" : "Show all"}
              </button>
            )}
          </div>
        )}
        {shown.length > 0 && (
          <ol className={styles.stages} data-size={shown.length} aria-label="Stages">
            {shown.map(({ stage, attempt }, index) => (
              <StageProgress
                key={`${stage.stageId}.${attempt?.attempt ?? 0}`}
                stage={stage}
                attempt={attempt}
                title={stageTitle(state, stage)}
                first={index === 0}
                maxSegments={segmentsFor(shown.length)}
              />
            ))}
          </ol>
        )}
      </div>
      <b className={styles.duration} title="The time during which this run's jobs were running">
        {formatDuration(run.duration)}
      </b>
      <RunCounts blocks={run.blocks} spill={run.spill} />
    </div>
  );
}
