// A join that became a broadcast no longer needs its shuffles' partitions, so each task reads whole map outputs,
// which lie on one executor. It comes after coalescing, which decides the number of tasks.
import { sliceStart } from "../../../scheduler/coalesce.ts";
import type { ShuffleRange } from "../../../scheduler/lineage.ts";
import { otherSide } from "../../optimize/join-types.ts";
import { patch } from "../../tree/expressions.ts";
import { rewriteUp } from "../operators.ts";
import type { PhysicalPlan } from "../physical.ts";
import { finishedShuffle, shuffleRead } from "./stages.ts";

/** The result may lack a partitioning that something above counts on, so check it. */
export function readProbesLocally(plan: PhysicalPlan): PhysicalPlan {
  return rewriteUp(plan, (node) => {
    if (node.kind !== "join" || node.strategy !== "broadcastHash") return node;
    const probe = otherSide(node.build);
    return patch(node, { [probe]: readLocally(node[probe]) });
  });
}

export function readLocally(plan: PhysicalPlan): PhysicalPlan {
  const shuffle = finishedShuffle(plan);
  if (shuffle?.exchange.origin !== "ENSURE_REQUIREMENTS" || shuffle.exchange.partitioning.kind !== "hash") return plan;
  const maps = shuffle.indexes.length;
  const partitions = shuffle.sizes.length;
  if (maps === 0) return plan;
  const tasks = plan.kind === "shuffleRead" ? plan.ranges.length : partitions;
  const ranges: ShuffleRange[] = slices(maps, tasks).flatMap(([mapStart, mapEnd]) =>
    slices(partitions, Math.max(1, Math.floor(tasks / maps))).map(([start, end]) => ({ start, end, mapStart, mapEnd })),
  );
  return shuffleRead(shuffle.stage, ranges, "local");
}

function slices(total: number, wanted: number): [number, number][] {
  const count = Math.min(total, wanted);
  return Array.from({ length: count }, (_, at) => [sliceStart(at, count, total), sliceStart(at + 1, count, total)]);
}
