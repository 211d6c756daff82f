// A clause may name a column that a projection below it has dropped. The column is carried up, and dropped again.
import { toAttribute } from "../tree/builders.ts";
import type { Expression, NamedExpression } from "../tree/expression.ts";
import { idsOf, referencesOf } from "../tree/expressions.ts";
import { outputOf } from "../tree/output.ts";
import type { LogicalPlan } from "../tree/plan.ts";
import { mapChildPlans } from "../tree/plans.ts";
import { project } from "./build.ts";
import { mergedKeysOf, passesColumns } from "./scope.ts";

/** Adds columns to a plan's output. Aliases among them are computed by the nearest aggregate. */
export function provide(plan: LogicalPlan, wanted: readonly NamedExpression[]): LogicalPlan {
  if (wanted.length === 0) return plan;
  const present = idsOf(outputOf(plan));
  const missing = wanted.filter(({ id }) => !present.has(id));
  if (missing.length === 0) return plan;
  if (plan.kind === "aggregate") return { ...plan, list: [...plan.list, ...missing] };
  if (plan.kind === "project") {
    return { ...plan, list: [...plan.list, ...missing.map(toAttribute)], child: provide(plan.child, missing) };
  }
  if (passesColumns(plan)) return { ...plan, child: provide(plan.child, missing) };
  if (plan.kind !== "join") return plan;
  return mapChildPlans(plan, (side) => {
    const keys = idsOf(mergedKeysOf(side));
    return provide(
      side,
      missing.filter(({ id }) => keys.has(id)),
    );
  });
}

/** Builds a node that reads `expressions`, and hides whatever had to be provided for it. */
export function overProvided(
  child: LogicalPlan,
  expressions: readonly Expression[],
  build: (input: LogicalPlan) => LogicalPlan,
): LogicalPlan {
  const input = provide(child, referencesOf(expressions));
  return hideAdded(build(input), child, input);
}

/** Drops from `plan` the columns that `widened` has and `original` has not. */
export function hideAdded(plan: LogicalPlan, original: LogicalPlan, widened: LogicalPlan): LogicalPlan {
  if (widened === original) return plan;
  const before = idsOf(outputOf(original));
  const added = idsOf(outputOf(widened).filter(({ id }) => !before.has(id)));
  return project(
    outputOf(plan).filter(({ id }) => !added.has(id)),
    plan,
  );
}
