import { range } from "d3";
import type { ReactNode } from "react";
import { rowAt, type StageAttempt } from "../../engine/events/state/index.ts";
import styles from "./task-bar.module.css";

interface TaskBarProps {
  readonly numTasks: number;
  readonly attempt: StageAttempt | null;
  /** With more tasks than this, the bar has a stretch per status instead of a segment per task. */
  readonly maxSegments: number;
}

function segments({ numTasks, attempt }: TaskBarProps): ReactNode {
  return range(numTasks).map((index) => (
    <span key={index} data-task={(attempt && rowAt(attempt.progress, index)) ?? "waiting"} />
  ));
}

function stretches({ numTasks, attempt }: TaskBarProps): ReactNode {
  const succeeded = attempt?.done ?? 0;
  const running = attempt?.tasks.running ?? 0;
  return Object.entries({ succeeded, running, waiting: numTasks - succeeded - running })
    .filter(([, count]) => count > 0)
    .map(([status, count]) => <span key={status} data-task={status} style={{ flexGrow: count, minWidth: 4 }} />);
}

export function TaskBar(props: TaskBarProps): ReactNode {
  const { numTasks, maxSegments } = props;
  return (
    <div className={styles.bar} data-dense={numTasks > maxSegments / 2 || undefined} aria-hidden>
      {numTasks <= maxSegments ? segments(props) : stretches(props)}
    </div>
  );
}

/** The bar of a stage that will not run. */
export function UnusedBar(): ReactNode {
  return <div className={`${styles.bar} ${styles.unused}`} aria-hidden />;
}
