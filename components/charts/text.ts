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

/** A DataFrame's name is its whole plan. The first line has to do, without its codegen mark and attribute ids. */
export function datasetTitle({ label, name, api }: Dataset): string {
  if (label !== null || api === "rdd") return label ?? name;
  return (name.trim().split("\n", 1)[0] ?? "").replaceAll(/^\*\(\d+\) |#\d+L?/g, "");
}

export function executorName(executorId: ExecutorId): string {
  return executorId === "driver" ? "the driver" : `executor ${executorId}`;
}
