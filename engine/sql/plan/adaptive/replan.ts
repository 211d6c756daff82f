// Plans the part of a query that has not started again, from the sizes of the stages that have finished.
import type { Settings } from "../../../config/conf.ts";
import type { Adaptation } from "../../../events/events.ts";
import { formatBytes } from "../../../events/format.ts";
import type { Side } from "../../optimize/join-types.ts";
import { essentialSides } from "../../optimize/propagate-empty.ts";
import { ensureRequirements } from "../ensure-requirements.ts";
import { isShuffledJoin, operatorsOf, rewriteUp } from "../operators.ts";
import type { Join, PhysicalPlan } from "../physical.ts";
import { broadcastableSides, smallerOf, smallSides } from "../plan-joins.ts";
import { estimateSize } from "../statistics.ts";
import { type Adapted, broadcastThreshold, finishedShuffle } from "./stages.ts";

export function replan(plan: PhysicalPlan, settings: Settings): Adapted {
  const adaptations: Adaptation[] = [];
  const bare = rewriteUp(plan, (node) => {
    if (node.kind === "exchange" && node.origin === "ENSURE_REQUIREMENTS") return node.child;
    if (node.kind === "broadcastExchange") return node.child;
    if (node.kind === "sort" && node.implied) return node.child;
    return (
      skipIfEmpty(node, adaptations) ?? (node.kind === "join" ? switchToBroadcast(node, settings, adaptations) : node)
    );
  });
  const replanned = ensureRequirements(bare, settings);
  const saved = shufflesIn(plan) - shufflesIn(replanned);
  const isBetter = saved > 0 || (saved === 0 && adaptations.length > 0);
  return isBetter ? { plan: replanned, adaptations } : { plan, adaptations: [] };
}

function shufflesIn(plan: PhysicalPlan): number {
  return operatorsOf(plan).filter(({ kind }) => kind === "exchange").length;
}

function shuffleIdsIn(plan: PhysicalPlan): number[] {
  return operatorsOf(plan).flatMap((node) => (node.kind === "queryStage" ? (node.result?.shuffleId ?? []) : []));
}

function skipIfEmpty(plan: PhysicalPlan, adaptations: Adaptation[]): PhysicalPlan | undefined {
  const empty = essentialInputs(plan).find(
    (input) => input.kind === "emptyRelation" || (input.kind === "queryStage" && input.result?.rows === 0),
  );
  if (empty === undefined) return undefined;
  if (empty.kind === "queryStage") {
    const reason = `Stage ${empty.id} of the query gave no rows, so the operators that need them are not run.`;
    adaptations.push({ change: "skipEmpty", shuffleIds: shuffleIdsIn(empty), reason, numbers: { rows: 0 } });
  }
  return { kind: "emptyRelation", output: plan.output };
}

/** The inputs without whose rows an operator gives none. */
function essentialInputs(plan: PhysicalPlan): PhysicalPlan[] {
  if (plan.kind === "join") return essentialSides(plan.joinType).map((side) => plan[side]);
  if (plan.kind === "hashAggregate") return plan.keys.length > 0 ? [plan.child] : [];
  return "child" in plan && plan.kind !== "exchange" && plan.kind !== "coalesce" ? [plan.child] : [];
}

function switchToBroadcast(plan: Join, settings: Settings, adaptations: Adaptation[]): Join {
  if (!isShuffledJoin(plan) || plan.hinted) return plan;
  const thresholdBytes = broadcastThreshold(settings);
  const isMeasured = (side: Side): boolean =>
    operatorsOf(plan[side]).some((node) => node.kind === "queryStage" && node.result !== undefined);
  const candidates = broadcastableSides(plan.joinType).filter(
    (side) => isMeasured(side) && !isBetterShuffled(plan, side, settings),
  );
  const build = smallerOf(plan, smallSides(plan, candidates, thresholdBytes));
  if (build === undefined) return plan;
  const bytes = estimateSize(plan[build]);
  adaptations.push({
    change: "broadcast",
    shuffleIds: shuffleIdsIn(plan[build]),
    reason:
      `The ${build} side of a join turned out to be about ${formatBytes(bytes)}, within the threshold of ` +
      `${formatBytes(thresholdBytes)}, so it is broadcast.`,
    numbers: { bytes, thresholdBytes },
  });
  return { ...plan, strategy: "broadcastHash", build };
}

/** Where most of a side's partitions are empty, most tasks of a shuffled join end at once. */
function isBetterShuffled(plan: Join, side: Side, settings: Settings): boolean {
  const sizes = finishedShuffle(plan[side])?.sizes ?? [];
  const filled = sizes.filter((size) => size > 0).length;
  const ratio = settings.get("spark.sql.adaptive.nonEmptyPartitionRatioForBroadcastJoin");
  return essentialSides(plan.joinType).includes(side) && filled > 0 && filled / sizes.length < ratio;
}
