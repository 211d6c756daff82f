// A user's class outlives the task that brought it, and records can bring it to any other. So the
// accumulators and broadcasts that it uses belong to whichever task is running on this thread.
import type { Reference } from "../closure/sendable.ts";

export interface LiveTask {
  revive(reference: Reference): Promise<unknown>;
}

/** Empty on the driver. */
export const liveTasks = new Set<LiveTask>();

export function latestTask(): LiveTask | undefined {
  return [...liveTasks].at(-1);
}
