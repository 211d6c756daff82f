import type { Task } from "../executor/kernel.ts";
import { Batcher } from "./batches.ts";
import type { Batches, JoinKind } from "./steps.ts";

type Cogrouped = [key: unknown, sides: [left: unknown[], right: unknown[]]];

const NO_MATCH = [null];

/** Turns each key's two lists into a join's pairs. A side without a match is null. */
export async function* joinGroups(groups: Batches, kind: JoinKind, task: Task): Batches {
  const batcher = new Batcher();
  for await (const batch of groups) {
    for (const [key, [lefts, rights]] of batch as Cogrouped[]) {
      if (kind === "intersect") {
        if (lefts.length > 0 && rights.length > 0 && batcher.add(key)) yield batcher.take();
      } else if (kind === "subtract") {
        if (rights.length > 0) continue;
        for (const left of lefts) if (batcher.add([key, left])) yield batcher.take();
      } else {
        const outerLefts = lefts.length === 0 && (kind === "right" || kind === "full") ? NO_MATCH : lefts;
        const outerRights = rights.length === 0 && (kind === "left" || kind === "full") ? NO_MATCH : rights;
        for (const left of outerLefts) {
          for (const right of outerRights) {
            if (!batcher.add([key, [left, right]])) continue;
            yield batcher.take();
            await task.pause();
          }
        }
      }
    }
  }
  if (batcher.values.length > 0) yield batcher.take();
}
