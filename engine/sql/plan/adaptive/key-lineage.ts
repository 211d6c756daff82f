// Follows a join's keys down through the operators that only pass their values on.
import { definitionsOf, readsOnly } from "../../optimize/build.ts";
import { isDeterministic } from "../../optimize/functions.ts";
import { filterableSides } from "../../optimize/join-types.ts";
import type { Expression, NamedExpression } from "../../tree/expression.ts";
import { containsKind, idsOf } from "../../tree/expressions.ts";
import { replaceAttributes } from "../../tree/plans.ts";
import { expressionsIn } from "../operators.ts";
import type { PhysicalPlan } from "../physical.ts";

/** An operator, and some of the join's keys in terms of its columns, by their positions among the keys. */
export interface KeysAt {
  readonly plan: PhysicalPlan;
  readonly keys: ReadonlyMap<number, Expression>;
}

/**
 * The plan, then each input from which it takes some of the keys. Dropping the rows with certain key values from any
 * of these drops only rows with those values from the plan.
 */
export function lineageOf(start: KeysAt): KeysAt[] {
  const below = stepDown(start);
  return below === undefined ? [start] : [start, ...lineageOf(below)];
}

function stepDown({ plan, keys }: KeysAt): KeysAt | undefined {
  if (!expressionsIn(plan).every(isDeterministic)) return undefined;
  const into = (input: PhysicalPlan, ...lists: (readonly NamedExpression[])[]): KeysAt | undefined => {
    const ids = idsOf(input.output);
    const kept = [...keys]
      .map(
        ([position, key]) =>
          [position, lists.reduce((each, list) => replaceAttributes(each, definitionsOf(list)), key)] as const,
      )
      .filter(([, key]) => readsOnly(key, ids) && !containsKind(key, "udf"));
    return kept.length === 0 ? undefined : { plan: input, keys: new Map(kept) };
  };
  switch (plan.kind) {
    case "project":
      return into(plan.child, plan.list);
    case "hashAggregate":
      return into(plan.child, plan.results ?? [], plan.keys);
    case "filter":
    case "sort":
    case "broadcastExchange":
      return into(plan.child);
    case "exchange":
      return plan.origin === "ENSURE_REQUIREMENTS" ? into(plan.child) : undefined;
    case "join":
      return filterableSides(plan.joinType).flatMap((side) => into(plan[side]) ?? [])[0];
    default:
      return undefined;
  }
}
