// Reads a lineage the ways that scheduling needs. The walks are loops, since lineages can be very long.
import type { ExecutorId } from "../events/events.ts";
import type { Level } from "../events/level.ts";
import type { SplitPlan } from "../executor/protocol.ts";
import type { MapOutputs } from "../shuffle/map-outputs.ts";
import type { BlockDirectory } from "./block-directory.ts";
import type { RddNode, Shuffle } from "./lineage.ts";

export interface CacheView {
  readonly directory: BlockDirectory;
  levelOf(rddId: number): Level | undefined;
}

/** The nodes of the stage that ends in `last`, last first, stopping short of `isEnd` nodes. */
export function nodesOfStage(last: RddNode, isEnd: (node: RddNode) => boolean = () => false): RddNode[] {
  const nodes = new Set([last]);
  const inside: RddNode[] = [];
  for (const node of nodes) {
    if (isEnd(node)) continue;
    inside.push(node);
    for (const dependency of node.dependencies) if (dependency.kind === "narrow") nodes.add(dependency.parent);
  }
  return inside;
}

export function shufflesOf(nodes: readonly RddNode[]): Shuffle[] {
  const dependencies = nodes.flatMap((node) => node.dependencies);
  return [
    ...new Set(dependencies.flatMap((dependency) => (dependency.kind === "shuffle" ? [dependency.shuffle] : []))),
  ];
}

function holdersOf(cache: CacheView, node: RddNode, partition: number): ExecutorId[] {
  return cache.levelOf(node.id) === undefined ? [] : cache.directory.holdersOfPartition(node.id, partition);
}

/** The shuffles that a stage reads, but for those behind a dataset that is wholly cached. */
export function neededShuffles(last: RddNode, cache: CacheView): Shuffle[] {
  function isCached(node: RddNode): boolean {
    for (let partition = 0; partition < node.numPartitions; partition++) {
      if (holdersOf(cache, node, partition).length === 0) return false;
    }
    return true;
  }
  return shufflesOf(nodesOfStage(last, isCached));
}

interface Visit {
  readonly node: RddNode;
  readonly partition: number;
}

/** Numbers each partition that a task reaches, once, in the order of first mention. */
class Visits {
  readonly list: Visit[] = [];
  private readonly places = new Map<string, number>();

  placeOf(node: RddNode, partition: number): number {
    const key = `${node.id}/${partition}`;
    const place = this.places.get(key) ?? this.list.push({ node, partition }) - 1;
    this.places.set(key, place);
    return place;
  }
}

/** The holders of the nearest cached block that the task would read. */
export function preferredExecutors(last: RddNode, lastPartition: number, cache: CacheView): ExecutorId[] {
  const visits = new Visits();
  visits.placeOf(last, lastPartition);
  for (const { node, partition } of visits.list) {
    const holders = holdersOf(cache, node, partition);
    if (holders.length > 0) return holders;
    for (const dependency of node.dependencies) {
      if (dependency.kind !== "narrow") continue;
      for (const parent of dependency.partitionsOf(partition)) visits.placeOf(dependency.parent, parent);
    }
  }
  return [];
}

/** Each node's inputs as they are now. A checkpoint changes them in place, even while another job's stage runs. */
export type StageInputs = ReadonlyMap<RddNode, Pick<RddNode, "dependencies" | "splitData">>;

export function inputsOfStage(last: RddNode): StageInputs {
  return new Map(
    nodesOfStage(last).map((node) => [
      node,
      { dependencies: node.dependencies, splitData: node.splitData?.bind(node) },
    ]),
  );
}

export function planSplits(
  last: RddNode,
  inputs: StageInputs,
  lastPartition: number,
  executorId: ExecutorId,
  cache: CacheView,
  outputs: MapOutputs,
): SplitPlan[] {
  const visits = new Visits();
  visits.placeOf(last, lastPartition);
  const splits: SplitPlan[] = [];
  for (const { node, partition } of visits.list) {
    const { dependencies, splitData } = inputs.get(node) ?? node;
    splits.push({
      rddId: node.id,
      partition,
      data: splitData?.(partition),
      heldElsewhere: holdersOf(cache, node, partition).some((holder) => holder !== executorId),
      inputs: dependencies.map((dependency) => {
        if (dependency.kind === "narrow") {
          const parents = dependency.partitionsOf(partition);
          return { kind: "narrow", splits: parents.map((parent) => visits.placeOf(dependency.parent, parent)) };
        }
        const { shuffle } = dependency;
        return {
          kind: "shuffle",
          shuffleId: shuffle.id,
          segments: outputs.segments(shuffle, dependency.rangeOf(partition)),
        };
      }),
    });
  }
  return splits;
}
