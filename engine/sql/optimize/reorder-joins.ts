// Orders a run of inner joins so that each has a condition, and otherwise as written. Filter pushdown applies this.
import { conjunctsOf } from "../tree/builders.ts";
import type { Expression } from "../tree/expression.ts";
import { idsOf, referencesOf } from "../tree/expressions.ts";
import { outputOf } from "../tree/output.ts";
import type { Join, LogicalPlan } from "../tree/plan.ts";
import { join } from "./build.ts";
import { isDeterministic } from "./functions.ts";
import { isInner } from "./join-types.ts";
import { needsJoin } from "./properties.ts";

/** Gives nothing if the order is already good. The joins' own conditions all end on the top one. */
export function reorderJoins(plan: Join, above: readonly Expression[]): Join | undefined {
  const inputs: LogicalPlan[] = [];
  const own: Expression[] = [];
  let first: LogicalPlan = plan;
  while (isReorderable(first)) {
    inputs.unshift(first.right);
    own.unshift(...conjunctsOf(first.condition));
    first = first.left;
  }
  if (inputs.length < 2) return undefined;

  const links = [...own, ...above]
    .filter((condition) => !needsJoin(condition))
    .map((condition) => referencesOf([condition]).map(({ id }) => id));
  const ordered = linkedOrder(first, inputs, links);
  if (ordered.every((input, index) => input === inputs[index])) return undefined;
  const allButLast = ordered.slice(0, -1).reduce((left, right) => join(left, right, "inner", []), first);
  return join(allButLast, ordered.at(-1)!, "inner", own);
}

function isReorderable(plan: LogicalPlan): plan is Join {
  return (
    plan.kind === "join" &&
    isInner(plan.joinType) &&
    plan.leftHint === undefined &&
    plan.rightHint === undefined &&
    conjunctsOf(plan.condition).every(isDeterministic)
  );
}

/** Each link lists the columns of one condition. */
function linkedOrder(first: LogicalPlan, inputs: readonly LogicalPlan[], links: readonly number[][]): LogicalPlan[] {
  const joined = idsOf(outputOf(first));
  const waiting = inputs.map((input) => ({ input, ids: idsOf(outputOf(input)) }));
  const isLinked = ({ ids }: { ids: Set<number> }): boolean =>
    links.some(
      (link) =>
        link.some((id) => ids.has(id)) &&
        link.some((id) => joined.has(id)) &&
        link.every((id) => ids.has(id) || joined.has(id)),
    );
  return inputs.map(() => {
    const next = waiting.splice(Math.max(0, waiting.findIndex(isLinked)), 1)[0]!;
    for (const id of next.ids) joined.add(id);
    return next.input;
  });
}
