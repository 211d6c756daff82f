// Chooses how to join: by hint, else by broadcasting a small side, else by shuffling both.
import type { Settings } from "../../config/conf.ts";
import { readsOnly } from "../optimize/build.ts";
import { filterableSides, isInner, type JoinType, otherSide, type Side } from "../optimize/join-types.ts";
import { conjunction, conjunctsOf } from "../tree/builders.ts";
import { semanticEquals } from "../tree/canonical.ts";
import type { Expression } from "../tree/expression.ts";
import { idsOf, referencesOf } from "../tree/expressions.ts";
import { outputOf } from "../tree/output.ts";
import type * as logical from "../tree/plan.ts";
import { sameType } from "../types/data-type.ts";
import type { Join, JoinKey, PhysicalPlan } from "./physical.ts";
import { estimateSize } from "./statistics.ts";

const BOTH_SIDES: readonly Side[] = ["left", "right"];

export function planJoin(plan: logical.Join, left: PhysicalPlan, right: PhysicalPlan, settings: Settings): Join {
  const { joinType, condition } = plan;
  const keyOf = (each: Expression): JoinKey | undefined => asKey(each, idsOf(left.output), idsOf(right.output));
  const conditions = conjunctsOf(condition).map((each) => ({ each, key: keyOf(each) }));
  const nestedLoop: Join = {
    kind: "join",
    strategy: "broadcastNestedLoop",
    joinType,
    left,
    right,
    keys: [],
    condition,
    build: "right",
    nullAware: false,
    hinted: false,
    skewed: false,
    output: outputOf(plan),
  };
  const notIn = joinType === "leftAnti" ? notInEquality(condition) : undefined;
  const notInKey = notIn && keyOf(notIn);
  if (notInKey !== undefined) {
    return { ...nestedLoop, strategy: "broadcastHash", keys: [notInKey], condition: undefined, nullAware: true };
  }
  const keyed: Join = {
    ...nestedLoop,
    keys: conditions.flatMap(({ key }) => key ?? []),
    condition: conjunction(conditions.flatMap(({ each, key }) => (key === undefined ? each : []))),
  };
  const hintedSides = (hint: logical.JoinStrategy): Side[] => BOTH_SIDES.filter((side) => plan[`${side}Hint`] === hint);
  const hinted = byHint(keyed, nestedLoop, hintedSides);
  if (hinted !== undefined) return { ...hinted, hinted: true };
  return keyed.keys.length > 0 ? bySizeWithKeys(keyed, settings) : bySizeWithoutKeys(nestedLoop, settings);
}

function byHint(keyed: Join, nestedLoop: Join, sidesWith: (hint: logical.JoinStrategy) => Side[]): Join | undefined {
  if (keyed.keys.length > 0) {
    const allowed = broadcastableSides(keyed.joinType);
    const broadcast = smallerOf(
      keyed,
      sidesWith("broadcast").filter((side) => allowed.includes(side)),
    );
    if (broadcast !== undefined) return { ...keyed, strategy: "broadcastHash", build: broadcast };
    if (sidesWith("merge").length > 0) return { ...keyed, strategy: "sortMerge" };
    const hashed = smallerOf(keyed, sidesWith("shuffle_hash"));
    if (hashed !== undefined) return { ...keyed, strategy: "shuffledHash", build: hashed };
  } else {
    const broadcast = smallerOf(nestedLoop, sidesWith("broadcast"));
    if (broadcast !== undefined) return { ...nestedLoop, build: broadcast };
  }
  const replicates = sidesWith("shuffle_replicate_nl").length > 0 && isInner(keyed.joinType);
  return replicates ? { ...nestedLoop, strategy: "cartesian" } : undefined;
}

function bySizeWithKeys(plan: Join, settings: Settings): Join {
  const threshold = settings.get("spark.sql.autoBroadcastJoinThreshold");
  const broadcast = smallerOf(plan, smallSides(plan, broadcastableSides(plan.joinType), threshold));
  if (broadcast !== undefined) return { ...plan, strategy: "broadcastHash", build: broadcast };
  if (settings.get("spark.sql.join.preferSortMergeJoin")) return { ...plan, strategy: "sortMerge" };
  const fitting = smallSides(plan, BOTH_SIDES, threshold * settings.get("spark.sql.shuffle.partitions"));
  const hashed = fitting.find((side) => estimateSize(plan[side]) * 3 <= estimateSize(plan[otherSide(side)]));
  return hashed === undefined
    ? { ...plan, strategy: "sortMerge" }
    : { ...plan, strategy: "shuffledHash", build: hashed };
}

function bySizeWithoutKeys(plan: Join, settings: Settings): Join {
  const small = smallSides(plan, BOTH_SIDES, settings.get("spark.sql.autoBroadcastJoinThreshold"));
  const allowed = broadcastableSides(plan.joinType);
  const preferred = smallerOf(plan, allowed.length > 0 ? allowed : BOTH_SIDES)!;
  if (small.length > 0) return { ...plan, build: small.includes(preferred) ? preferred : small[0]! };
  return isInner(plan.joinType) ? { ...plan, strategy: "cartesian" } : { ...plan, build: preferred };
}

/** A side can go to every task only if no task has to know which of its rows the others matched. */
export function broadcastableSides(type: JoinType): readonly Side[] {
  return filterableSides(type).map(otherSide);
}

export function smallSides(plan: Join, sides: readonly Side[], threshold: number): Side[] {
  return sides.filter((side) => estimateSize(plan[side]) <= threshold);
}

export function smallerOf(plan: Join, sides: readonly Side[] = BOTH_SIDES): Side | undefined {
  if (sides.length < 2) return sides[0];
  return estimateSize(plan.right) <= estimateSize(plan.left) ? "right" : "left";
}

function asKey(condition: Expression, leftIds: Set<number>, rightIds: Set<number>): JoinKey | undefined {
  if (condition.kind !== "call" || (condition.name !== "=" && condition.name !== "<=>")) return undefined;
  const operandOn = (ids: Set<number>): Expression | undefined =>
    condition.args.find((operand) => referencesOf([operand]).length > 0 && readsOnly(operand, ids));
  const [left, right] = [operandOn(leftIds), operandOn(rightIds)];
  if (left === undefined || right === undefined || !sameType(left.type, right.type)) return undefined;
  return { left, right, nullSafe: condition.name === "<=>" };
}

/** The `a = b` of `a = b OR isnull(a = b)`. */
function notInEquality(condition: Expression | undefined): Expression | undefined {
  if (condition?.kind !== "call" || condition.name !== "or") return undefined;
  const [equal, check] = condition.args;
  if (equal?.kind !== "call" || equal.name !== "=" || check?.kind !== "call" || check.name !== "isnull")
    return undefined;
  return semanticEquals(equal, check.args[0]!) ? equal : undefined;
}
