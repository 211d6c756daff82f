// Merges small neighbouring partitions. Shuffles that must stay lined up are merged alike. It comes after skew
// splitting, and leaves the pieces of that alone.
import type { Adaptation } from "../../../events/events.ts";
import { formatBytes } from "../../../events/format.ts";
import type { ShuffleRange } from "../../../scheduler/lineage.ts";
import { exchangeBehind, inputsOf, isShuffledJoin, mapInputs } from "../operators.ts";
import type { PhysicalPlan, ShuffleRead } from "../physical.ts";
import { mergeRuns, sum } from "./shuffle-ranges.ts";
import { type Adapted, type AdaptiveContext, type FinishedShuffle, finishedShuffle } from "./stages.ts";
import { shuffleRead, wholePartition } from "./stages.ts";

interface Member extends FinishedShuffle {
  readonly node: PhysicalPlan;
  /** What each task reads so far. */
  readonly ranges: readonly ShuffleRange[];
}

export function coalescePartitions(plan: PhysicalPlan, { settings, parallelism }: AdaptiveContext): Adapted {
  if (!settings.get("spark.sql.adaptive.coalescePartitions.enabled")) return { plan, adaptations: [] };
  const groups = groupsOf(plan);
  const bytesOf = (group: readonly Member[]): number => sum(group.flatMap(({ sizes }) => sizes));
  const wanted = settings.get("spark.sql.adaptive.coalescePartitions.parallelismFirst") ? parallelism : 1;
  const least = settings.get("spark.sql.adaptive.coalescePartitions.minPartitionSize");
  const advisory = settings.get("spark.sql.adaptive.advisoryPartitionSizeInBytes");
  const allBytes = Math.max(1, sum(groups.map(bytesOf)));

  const reads = new Map<PhysicalPlan, PhysicalPlan>();
  const adaptations: Adaptation[] = [];
  for (const group of groups) {
    const bytes = bytesOf(group);
    const share = Math.max(1, Math.round((wanted * bytes) / allBytes));
    const target = Math.max(least, Math.min(advisory, Math.ceil(bytes / share)));
    const before = Math.max(...group.map(({ ranges }) => ranges.length));
    const merged = mergeGroup(group, target, least);
    const after = merged[0]!.length;
    if (after >= before) continue;
    for (const [index, member] of group.entries()) reads.set(member.node, reading(member, merged[index]!));
    adaptations.push({
      change: "coalesce",
      shuffleIds: group.map(({ shuffleId }) => shuffleId),
      reason: `${before} partitions hold ${formatBytes(bytes)}, so they are read as ${after}, aiming at ${formatBytes(target)} each.`,
      numbers: {
        before,
        after,
        bytes,
        targetBytes: target,
        minBytes: least,
        advisoryBytes: advisory,
        parallelism: share,
      },
    });
  }
  const replace = (node: PhysicalPlan): PhysicalPlan => reads.get(node) ?? mapInputs(node, replace);
  return { plan: replace(plan), adaptations };
}

function groupsOf(plan: PhysicalPlan): Member[][] {
  const isLinedUp = plan.kind === "join" ? isShuffledJoin(plan) : exchangeBehind(plan) !== undefined;
  if (!isLinedUp) return inputsOf(plan).flatMap(groupsOf);
  const members = leavesOf(plan).map(asMember);
  if (members.length === 0 || !members.every((member) => member !== undefined)) return [];
  const counts = new Set(members.map(({ ranges }) => ranges.length).filter((count) => count > 0));
  return counts.size === 1 ? [members] : [];
}

function leavesOf(plan: PhysicalPlan): PhysicalPlan[] {
  const source = exchangeBehind(plan);
  if (source !== undefined) return source.kind === "exchange" ? [plan] : [];
  return inputsOf(plan).length === 0 ? [plan] : inputsOf(plan).flatMap(leavesOf);
}

function asMember(node: PhysicalPlan): Member | undefined {
  const shuffle = finishedShuffle(node);
  if (shuffle === undefined) return undefined;
  const { origin, partitioning } = shuffle.exchange;
  if (origin === "REPARTITION_BY_NUM" || partitioning.kind === "single") return undefined;
  const ranges = node.kind === "shuffleRead" ? node.ranges : shuffle.sizes.map((_, index) => wholePartition(index));
  return { ...shuffle, node, ranges };
}

/** Each member's new ranges. A task that reads a piece of a skewed partition ends a stretch that can be merged. */
function mergeGroup(group: readonly Member[], target: number, least: number): ShuffleRange[][] {
  const tasks = group.find(({ ranges }) => ranges.length > 0)!.ranges;
  const merged: ShuffleRange[][] = group.map(() => []);
  let stretch: number[] = [];
  const endStretch = (): void => {
    const sizes = stretch.map((partition) => sum(group.map((member) => member.sizes[partition] ?? 0)));
    for (const [from, to] of mergeRuns(sizes, target, least)) {
      for (const ranges of merged) ranges.push({ start: stretch[from]!, end: stretch[to - 1]! + 1 });
    }
    stretch = [];
  };
  for (const [task, { start }] of tasks.entries()) {
    if (group.every(({ ranges }) => ranges[task]?.mapStart === undefined)) {
      stretch.push(start);
      continue;
    }
    endStretch();
    for (const [index, { ranges }] of group.entries()) merged[index]!.push(ranges[task]!);
  }
  endStretch();
  return merged[0]!.length > 0 ? merged : group.map(() => [{ start: 0, end: tasks.length }]);
}

function reading({ stage }: Member, ranges: readonly ShuffleRange[]): ShuffleRead {
  const isSkewed = ranges.some(({ mapStart }) => mapStart !== undefined);
  return shuffleRead(stage, ranges, isSkewed ? "coalesced and skewed" : "coalesced");
}
