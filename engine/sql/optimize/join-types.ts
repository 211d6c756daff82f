import type { Join } from "../tree/plan.ts";

export type JoinType = Join["joinType"];
export type Side = "left" | "right";

export function isInner(type: JoinType): boolean {
  return type === "inner" || type === "cross";
}

/** The sides whose rows are never padded with nulls, so that a filter on the result can be put on them. */
export function filterableSides(type: JoinType): readonly Side[] {
  if (isInner(type)) return ["left", "right"];
  if (type === "fullOuter") return [];
  return type === "rightOuter" ? ["right"] : ["left"];
}

/** The sides whose rows count only where they match, so that a part of the join's condition can be put on them. */
export function matchOnlySides(type: JoinType): readonly Side[] {
  if (isInner(type) || type === "leftSemi") return ["left", "right"];
  if (type === "fullOuter") return [];
  return type === "rightOuter" ? ["left"] : ["right"];
}

export function otherSide(side: Side): Side {
  return side === "left" ? "right" : "left";
}
