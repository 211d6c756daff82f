// What the adaptive rules share.
import type { Settings } from "../../../config/conf.ts";
import type { Adaptation } from "../../../events/events.ts";
import type { ShuffleIndex, ShuffleRange } from "../../../scheduler/lineage.ts";
import { exchangeBehind, isExchange, operatorsOf } from "../operators.ts";
import type { Exchange, PhysicalPlan, QueryStage, ShuffleRead } from "../physical.ts";
import { partitionSizes } from "./shuffle-ranges.ts";

export interface AdaptiveContext {
  readonly settings: Settings;
  readonly parallelism: number;
}

/** A changed plan, with the reasons for the changes. */
export interface Adapted {
  readonly plan: PhysicalPlan;
  readonly adaptations: readonly Adaptation[];
}

export interface FinishedShuffle {
  readonly stage: QueryStage;
  readonly exchange: Exchange;
  readonly shuffleId: number;
  readonly indexes: readonly ShuffleIndex[];
  /** The bytes of each reduce partition. Empty if there was no map task. */
  readonly sizes: readonly number[];
}

/** The shuffle that this operator is, or reads. */
export function finishedShuffle(plan: PhysicalPlan): FinishedShuffle | undefined {
  const stage = plan.kind === "shuffleRead" ? plan.child : plan;
  const exchange = exchangeBehind(stage);
  if (stage.kind !== "queryStage" || stage.result?.shuffleId === undefined || exchange?.kind !== "exchange") {
    return undefined;
  }
  const { shuffleId, indexes } = stage.result;
  return { stage, exchange, shuffleId, indexes, sizes: partitionSizes(indexes) };
}

/** Whether all the stages that it reads have finished. */
export function isReady(plan: PhysicalPlan): boolean {
  return operatorsOf(plan).every((node) =>
    node.kind === "queryStage" ? node.result !== undefined : !isExchange(node) && node.kind !== "cacheScan",
  );
}

export function broadcastThreshold(settings: Settings): number {
  return (
    settings.get("spark.sql.adaptive.autoBroadcastJoinThreshold") ??
    settings.get("spark.sql.autoBroadcastJoinThreshold")
  );
}

export function shuffleRead(
  child: QueryStage,
  ranges: readonly ShuffleRange[],
  manner: ShuffleRead["manner"],
): ShuffleRead {
  return { kind: "shuffleRead", child, ranges, manner, output: child.output };
}

export function wholePartition(partition: number): ShuffleRange {
  return { start: partition, end: partition + 1 };
}
