import type { ReactNode } from "react";
import { cellTitle } from "../../engine/events/notebook/state.ts";
import { summarize } from "../../engine/events/state/index.ts";
import { runningCell, useShown } from "./connection/context.ts";
import type { Shown } from "./connection/store.ts";
import styles from "./workbench.module.css";

function activityOf(shown: Shown): string {
  const { driver, queue } = shown.notebook;
  if (shown.link !== "open") return shown.link === "connecting" ? "Connecting" : "Not connected";
  if (driver.kind !== "ready") return driver.kind === "starting" ? "Starting the engine" : "The engine is not running";
  const cell = runningCell(shown);
  if (cell === undefined) return "Ready";
  const waiting = queue.length > 0 ? `, ${queue.length} waiting` : "";
  return `${cellTitle(cell.executionCount)} ${cell.run?.status}${waiting}`;
}

export function StatusBar(): ReactNode {
  const activity = useShown(activityOf);
  const summary = useShown(({ engine }) => summarize(engine));
  return (
    <footer className={styles.status}>
      <output aria-label="Activity">{activity}</output> · {summary}
    </footer>
  );
}
