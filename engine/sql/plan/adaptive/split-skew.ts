// Cuts an oversized shuffle partition between map tasks. In a join, the other side's partition is read once for each
// piece, so a side can be cut only if the other's unmatched rows are not kept.
import type { Adaptation } from "../../../events/events.ts";
import { formatBytes } from "../../../events/format.ts";
import type { ShuffleRange } from "../../../scheduler/lineage.ts";
import { filterableSides, type Side } from "../../optimize/join-types.ts";
import { ensureRequirements } from "../ensure-requirements.ts";
import { isShuffledJoin, mapInputs, rewriteUp, withoutImpliedSort } from "../operators.ts";
import type { Join, PhysicalPlan } from "../physical.ts";
import { cutRuns, median, sum } from "./shuffle-ranges.ts";
import { type Adapted, type AdaptiveContext, type FinishedShuffle, finishedShuffle } from "./stages.ts";
import { shuffleRead, wholePartition } from "./stages.ts";

/** For each reduce partition, the pieces to read it in. */
type Pieces = ShuffleRange[][];

export function splitSkew(plan: PhysicalPlan, context: AdaptiveContext): Adapted {
  const adaptations: Adaptation[] = [];
  const splitsJoins = context.settings.get("spark.sql.adaptive.skewJoin.enabled");
  const split = rewriteUp(plan, (node) => {
    if (node.kind === "queryStage") return splitRebalance(node, context, adaptations);
    return node.kind === "join" && splitsJoins && isShuffledJoin(node) ? splitJoin(node, context, adaptations) : node;
  });
  // An operator further up may count on the join's partitioning, and a split is not worth another shuffle.
  const isValid = split === plan || ensureRequirements(split, context.settings) === split;
  return isValid ? { plan: split, adaptations } : { plan, adaptations: [] };
}

function splitRebalance(plan: PhysicalPlan, { settings }: AdaptiveContext, adaptations: Adaptation[]): PhysicalPlan {
  const shuffle = finishedShuffle(plan);
  if (!shuffle?.exchange.origin.startsWith("REBALANCE")) return plan;
  const target = settings.get("spark.sql.adaptive.advisoryPartitionSizeInBytes");
  const ranges = cut(shuffle, target, target, adaptations).flat();
  return ranges.length > shuffle.sizes.length ? shuffleRead(shuffle.stage, ranges, "skewed") : plan;
}

function splitJoin(plan: Join, { settings }: AdaptiveContext, adaptations: Adaptation[]): PhysicalPlan {
  const [left, right] = [plan.left, plan.right].map((side) => finishedShuffle(withoutImpliedSort(side)));
  if (!isSplittable(left) || !isSplittable(right)) return plan;
  const piecesOf = (shuffle: FinishedShuffle, side: Side): Pieces => {
    const threshold = Math.max(
      settings.get("spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes"),
      median(shuffle.sizes) * settings.get("spark.sql.adaptive.skewJoin.skewedPartitionFactor"),
    );
    const usual = shuffle.sizes.filter((size) => size <= threshold);
    const advisory = settings.get("spark.sql.adaptive.advisoryPartitionSizeInBytes");
    const target = Math.max(advisory, sum(usual) / Math.max(1, usual.length));
    return cut(shuffle, filterableSides(plan.joinType).includes(side) ? threshold : Infinity, target, adaptations);
  };
  const [leftPieces, rightPieces] = [piecesOf(left, "left"), piecesOf(right, "right")];
  const pairs = leftPieces.flatMap((pieces, partition) =>
    pieces.flatMap((one) => rightPieces[partition]!.map((other) => ({ left: one, right: other }))),
  );
  if (pairs.length === leftPieces.length) return plan;
  const reading = ({ stage }: FinishedShuffle, side: Side): PhysicalPlan => {
    const ranges = pairs.map((pair) => pair[side]);
    const read = shuffleRead(stage, ranges, ranges.some(({ mapStart }) => mapStart !== undefined) ? "skewed" : "");
    return plan[side].kind === "sort" ? mapInputs(plan[side], () => read) : read;
  };
  return { ...plan, left: reading(left, "left"), right: reading(right, "right"), skewed: true };
}

function isSplittable(shuffle: FinishedShuffle | undefined): shuffle is FinishedShuffle {
  return shuffle?.exchange.origin === "ENSURE_REQUIREMENTS" && shuffle.sizes.length > 0;
}

function cut(shuffle: FinishedShuffle, threshold: number, target: number, adaptations: Adaptation[]): Pieces {
  return shuffle.sizes.map((bytes, partition) => {
    const whole = wholePartition(partition);
    const runs =
      bytes > threshold
        ? cutRuns(
            shuffle.indexes.map((index) => index.bytes[partition]!),
            target,
          )
        : [];
    if (runs.length < 2) return [whole];
    const medianBytes = median(shuffle.sizes);
    adaptations.push({
      change: "splitSkew",
      shuffleIds: [shuffle.shuffleId],
      reason:
        `Partition ${partition} holds ${formatBytes(bytes)}, where the median is ${formatBytes(medianBytes)} and ` +
        `the threshold ${formatBytes(threshold)}, so it is read in ${runs.length} pieces.`,
      numbers: { partition, bytes, medianBytes, thresholdBytes: threshold, targetBytes: target, pieces: runs.length },
    });
    return runs.map(([mapStart, mapEnd]) => ({ ...whole, mapStart, mapEnd }));
  });
}
