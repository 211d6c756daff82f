// Words and numbers that several charts print.
import { format } from "d3";
import type { ExecutorId } from "../../engine/events/events.ts";
import type { Dataset } from "../../engine/events/state/index.ts";

export const formatCount: (count: number) => string = format(",d");

/** At most four characters or so, for a narrow column. */
export function formatShortCount(count: number): string {
  return count < 1000 ? String(count) : format(".2~s")(count);
}

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function formatDuration(milliseconds: number): string {
  if (milliseconds < 999.5) return `${Math.round(milliseconds)} ms`;
  if (milliseconds < 59_950) return `${(milliseconds / 1000).toFixed(1)} s`;
  const seconds = Math.round(milliseconds / 1000);
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

/** A DataFrame's name is its whole plan, of which the first line has to do. */
export function datasetTitle({ label, name }: Pick<Dataset, "label" | "name">): string {
  return label ?? name.trim().split("\n", 1)[0] ?? "";
}

export function executorName(executorId: ExecutorId): string {
  return executorId === "driver" ? "the driver" : `executor ${executorId}`;
}
