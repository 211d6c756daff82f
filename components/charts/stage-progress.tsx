import { memo, type ReactNode } from "react";
import styles from "./cell-activity.module.css";
import { type StageRow, type StageStatus, statusOf, STEP } from "./stage-rows.ts";
import { TaskBar, UnusedBar } from "./task-bar.tsx";
import { formatCount, formatDuration, plural } from "./text.ts";

interface StageProgressProps extends StageRow {
  readonly title: string;
  /** Only the first of a row of stages spells out the word. */
  readonly first: boolean;
  readonly maxSegments: number;
}

const MAX_STEPS = 8;

const WORDS: Partial<Record<StageStatus, string>> = { skipped: "skipped", abandoned: "not run", failed: "failed" };

function explain({ stage, attempt }: StageRow): string {
  if (!attempt) {
    if (stage.unsubmitted === "pending") return `${plural(stage.numTasks, "task")} waiting for an earlier stage.`;
    if (stage.unsubmitted === "abandoned") return "Not run, since its job ended first.";
    return "Skipped: what it would produce is already in shuffle files or a cache.";
  }
  const { done, numTasks, tasks, submittedAt, endedAt, failure } = attempt;
  const time =
    endedAt === null ? `, ${formatCount(tasks.running)} running` : ` in ${formatDuration(endedAt - submittedAt)}`;
  return [
    attempt.attempt > 0 && "A retry, of only the tasks whose output was missing.",
    `${formatCount(done)} of ${plural(numTasks, "task")} done${time}.`,
    tasks.failed > 0 && `${plural(tasks.failed, "task attempt")} failed.`,
    failure,
  ]
    .filter(Boolean)
    .join(" ");
}

export const StageProgress = memo(function StageProgress(props: StageProgressProps): ReactNode {
  const { stage, attempt, title, first, maxSegments } = props;
  const status = statusOf(props);
  const numTasks = (attempt ?? stage).numTasks;
  const retry = attempt && attempt.attempt > 0 ? ` retry ${attempt.attempt}` : "";
  const failed = status === "failed" ? 0 : (attempt?.tasks.failed ?? 0);
  const [source, ...steps] = title.split(STEP, MAX_STEPS);
  const description = `Stage ${stage.stageId}${retry}, ${title}. ${explain(props)}`;
  return (
    <li
      className={styles.stage}
      data-stage={stage.stageId}
      data-status={status}
      title={description}
      aria-label={description}
    >
      <div className={styles.caption}>
        <span className={styles.name}>
          <span>
            {first && "Stage "}
            {stage.stageId}
            <span className={styles.warning}>{retry}</span> · {source}
          </span>
          {steps.map((step, index) => (
            <span key={index}>{STEP + step}</span>
          ))}
        </span>
        {failed > 0 && <span className={styles.warning}>{formatCount(failed)} failed</span>}
        <span className={status === "failed" ? styles.warning : styles.muted}>
          {WORDS[status] ?? `${formatCount(attempt?.done ?? 0)}/${formatCount(numTasks)}`}
        </span>
      </div>
      {status === "skipped" || status === "abandoned" ? (
        <UnusedBar />
      ) : (
        <TaskBar numTasks={numTasks} attempt={attempt} maxSegments={maxSegments} />
      )}
    </li>
  );
});
