// Spares a large scan most of its shuffle. Where a join's other side is filtered, the scan waits for that side. If
// that turns out small, either the join becomes a broadcast, or the scan keeps only the rows whose keys it has.
// Spark does the like with Bloom filters, for scans over 10 GB. On one machine it pays much sooner.
import type { Settings } from "../../../config/conf.ts";
import type { Adaptation } from "../../../events/events.ts";
import { formatBytes } from "../../../events/format.ts";
import { sizeInBytes } from "../../../sources/plan-scan.ts";
import { byPosition, freshColumn } from "../../optimize/build.ts";
import { matchOnlySides, otherSide, type Side } from "../../optimize/join-types.ts";
import { conjunctsOf } from "../../tree/builders.ts";
import { referencesOf } from "../../tree/expressions.ts";
import { replaceAttributes } from "../../tree/plans.ts";
import {
  broadcastExchange,
  exchange,
  exchangeBehind,
  inputsOf,
  isExchange,
  isShuffledJoin,
  mapInputs,
  projected,
  withoutImpliedSort,
} from "../operators.ts";
import { partitioningOf } from "../partitioning.ts";
import type { Join, PhysicalPlan, QueryStage } from "../physical.ts";
import { broadcastableSides } from "../plan-joins.ts";
import { type KeysAt, lineageOf } from "./key-lineage.ts";
import { sum } from "./shuffle-ranges.ts";
import { type Adapted, broadcastThreshold, isReady } from "./stages.ts";

/** What a key is taken to cost in a broadcast. */
const KEY_BYTES = 16;

export interface Filtered extends Adapted {
  /** The parts of the plan in which no shuffle or broadcast is to start yet. */
  readonly waiting: ReadonlySet<PhysicalPlan>;
}

export function addRuntimeFilters(plan: PhysicalPlan, settings: Settings): Filtered {
  const waiting = new Set<PhysicalPlan>();
  const adaptations: Adaptation[] = [];
  const leastBytes = settings.get("spark.spillway.runtimeFilter.minScanSize");
  const mostKeys = broadcastThreshold(settings) / KEY_BYTES;
  const visit = (node: PhysicalPlan): PhysicalPlan => {
    const source = node.kind === "join" ? sourceSide(node, leastBytes) : undefined;
    if (node.kind !== "join" || source === undefined) return mapInputs(node, visit);
    const started = measured(node, visit(node[source]));
    const join: Join = { ...node, [source]: started };
    if (isReady(started)) return mapInputs(filtered(join, source, mostKeys, adaptations), visit);
    waiting.add(join[otherSide(source)]);
    return join;
  };
  const applies = leastBytes >= 0 && mostKeys > 0 && bytesToShuffle(plan) >= leastBytes;
  return { plan: applies ? visit(plan) : plan, adaptations, waiting };
}

/** The side that should run first, if one should. */
function sourceSide(plan: Join, leastBytes: number): Side | undefined {
  if (plan.keys.length === 0 || plan.nullAware || plan.runtimeFilter !== undefined) return undefined;
  if (isShuffledJoin(plan) && plan.hinted) return undefined;
  const canHelp = (side: Side): boolean =>
    matchOnlySides(plan.joinType).includes(otherSide(side)) ||
    (isShuffledJoin(plan) && broadcastableSides(plan.joinType).includes(side));
  // A side that a runtime filter has narrowed is the likelier to be small.
  const promise = (side: Side): number => Number(hasAnywhere(plan[side], isRuntimeFilter));
  const sides: Side[] = isShuffledJoin(plan) ? ["left", "right"] : [plan.build];
  return sides
    .filter(
      (side) =>
        canHelp(side) && bytesToShuffle(plan[otherSide(side)]) >= leastBytes && hasAnywhere(plan[side], dropsRows),
    )
    .sort((a, b) => promise(b) - promise(a) || bytesToShuffle(plan[a]) - bytesToShuffle(plan[b]))[0];
}

/** The size of the files and caches that shuffles have yet to read. */
function bytesToShuffle(plan: PhysicalPlan, isShuffled = false): number {
  const scan = plan.kind === "queryStage" ? plan.plan : plan;
  if (scan.kind === "fileScan") return isShuffled ? sizeInBytes(scan.relation) : 0;
  if (scan.kind === "cacheScan") return isShuffled && scan.cache.isFilled ? scan.cache.sizeInBytes : 0;
  const isBelowShuffle = plan.kind === "exchange" || (isShuffled && plan.kind !== "broadcastExchange");
  return sum(inputsOf(plan).map((input) => bytesToShuffle(input, isBelowShuffle)));
}

/** Looks inside stages too. */
function hasAnywhere(plan: PhysicalPlan, test: (node: PhysicalPlan) => boolean): boolean {
  if (plan.kind === "queryStage") return hasAnywhere(exchangeBehind(plan) ?? plan.plan, test);
  return test(plan) || inputsOf(plan).some((input) => hasAnywhere(input, test));
}

function isRuntimeFilter(plan: PhysicalPlan): boolean {
  return plan.kind === "join" && plan.runtimeFilter === "is";
}

function dropsRows(plan: PhysicalPlan): boolean {
  if (plan.kind !== "filter")
    return isRuntimeFilter(plan) || plan.kind === "globalLimit" || plan.kind === "takeOrdered";
  return conjunctsOf(plan.condition).some((each) => each.kind !== "call" || each.name !== "isnotnull");
}

/** A HAVING that is already in place for the join gets a stage of its own, or nothing would tell how much it left. */
function measured(join: Join, side: PhysicalPlan): PhysicalPlan {
  const input = withoutImpliedSort(side);
  const having = input.kind === "project" ? input.child : input;
  const isHaving = having.kind === "filter" && having.child.kind === "hashAggregate" && dropsRows(having);
  const partitioning = partitioningOf(input);
  if (!isHaving || !isShuffledJoin(join) || !isReady(input) || partitioning.kind !== "hash") return side;
  const stage = exchange(input, { ...partitioning, keys: partitioning.keys.map((same) => same.slice(0, 1)) });
  return input === side ? stage : mapInputs(side, () => stage);
}

/** Puts a semi join with the source's keys as far down the other side as they lead. */
function filtered(plan: Join, source: Side, mostKeys: number, adaptations: Adaptation[]): Join {
  const target = otherSide(source);
  const done: Join = { ...plan, runtimeFilter: "considered" };
  const lineage = (side: Side, positions: Iterable<number>): KeysAt[] =>
    lineageOf({ plan: plan[side], keys: new Map([...positions].map((at) => [at, plan.keys[at]![side]])) });
  const from = lineage(source, plan.keys.keys()).at(-1)!;
  const rows = from.plan.kind === "queryStage" ? from.plan.result?.rows : undefined;
  if (rows === undefined || rows > mostKeys || !matchOnlySides(plan.joinType).includes(target)) return done;

  const path = lineage(target, from.keys.keys());
  // It goes above a scan's own filter and projection, which are cheaper.
  const lowest = path.findLastIndex(({ plan: node }) => !["project", "filter"].includes(node.kind) && !isLeaf(node));
  const to = path[lowest + 1];
  if (to === undefined || !path.slice(0, lowest + 1).some((step) => isExchange(step.plan))) return done;

  const semiJoin = semiJoinOf(plan, to, from);
  const replace = (node: PhysicalPlan): PhysicalPlan => (node === to.plan ? semiJoin : mapInputs(node, replace));
  const bytes = bytesToShuffle(plan[target]);
  adaptations.push({
    change: "runtimeFilter",
    shuffleIds: [],
    reason:
      `The ${source} side of a join has at most ${rows} keys, so the ${target} side, which reads ` +
      `${formatBytes(bytes)}, drops the rows with other keys before it shuffles.`,
    numbers: { rows, bytes },
  });
  return { ...done, [target]: replace(plan[target]) };
}

function isLeaf(plan: PhysicalPlan): boolean {
  return inputsOf(plan).length === 0;
}

function semiJoinOf(plan: Join, to: KeysAt, from: KeysAt): Join {
  // The source's columns get new ids, since a decorrelated subquery has copies of them on the other side.
  const output = from.plan.output.map(freshColumn);
  const renamed = byPosition(from.plan.output, output);
  const target = exchangeBehind(from.plan)!;
  const reused: QueryStage = { ...(from.plan as QueryStage), plan: { kind: "reusedExchange", target, output }, output };
  const keys = [...to.keys].map(([at, left]) => ({
    left,
    right: replaceAttributes(from.keys.get(at)!, renamed),
    nullSafe: plan.keys[at]!.nullSafe,
  }));
  const sourceKeys = keys.map(({ right }) => right);
  return {
    kind: "join",
    strategy: "broadcastHash",
    joinType: "leftSemi",
    left: to.plan,
    right:
      target.kind === "broadcastExchange"
        ? reused
        : broadcastExchange(projected(reused, referencesOf(sourceKeys)), sourceKeys),
    keys,
    condition: undefined,
    build: "right",
    nullAware: false,
    hinted: true,
    skewed: false,
    runtimeFilter: "is",
    output: to.plan.output,
  };
}
