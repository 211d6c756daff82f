// Later phases recurse over plans, and visit a plan that is used twice two times. Loops that build a DataFrame from
// itself can outgrow both the stack and the user's patience, so they are stopped here.
import type { LogicalPlan } from "../tree/plan.ts";
import { childPlans } from "../tree/plans.ts";
import { analysisError } from "./errors.ts";

export const MAX_PLAN_DEPTH = 1500;
export const MAX_PLAN_NODES = 100_000;

interface Size {
  readonly depth: number;
  readonly nodes: number;
}

const sizes = new WeakMap<LogicalPlan, Size>();

function sizeOf(plan: LogicalPlan): Size {
  let size = sizes.get(plan);
  if (size === undefined) {
    const children = childPlans(plan).map(sizeOf);
    size = {
      depth: 1 + children.reduce((deepest, { depth }) => Math.max(deepest, depth), 0),
      nodes: 1 + children.reduce((sum, { nodes }) => sum + nodes, 0),
    };
    sizes.set(plan, size);
  }
  return size;
}

export function checkPlanSize(plan: LogicalPlan): void {
  const { depth, nodes } = sizeOf(plan);
  if (depth <= MAX_PLAN_DEPTH && nodes <= MAX_PLAN_NODES) return;
  const excess =
    depth > MAX_PLAN_DEPTH ? `is more than ${MAX_PLAN_DEPTH} steps deep` : `has more than ${MAX_PLAN_NODES} steps`;
  throw analysisError("PLAN_TOO_COMPLEX", `The plan ${excess}. Cut it short with checkpoint() or localCheckpoint().`);
}
