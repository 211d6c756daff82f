// Moves each condition as far down as it can go. It needs wrappers and set operations to be gone.
import { conjunction, conjunctsOf } from "../tree/builders.ts";
import type { Expression } from "../tree/expression.ts";
import { containsKind, idsOf, nodesOfKind, referencesOf } from "../tree/expressions.ts";
import { outputOf } from "../tree/output.ts";
import type { Aggregate, Filter, Join, LogicalPlan, Project } from "../tree/plan.ts";
import { mapChildPlans, replaceAttributes } from "../tree/plans.ts";
import { byPosition, definitionsOf, distinctExpressions, filter, partition, project, readsOnly } from "./build.ts";
import { narrowOuterJoin } from "./eliminate-outer-joins.ts";
import { isDeterministic } from "./functions.ts";
import { filterableSides, isInner, matchOnlySides } from "./join-types.ts";
import { MAX_INLINED_NODES, needsJoin, nodeCount } from "./properties.ts";
import { reorderJoins } from "./reorder-joins.ts";

/** `conditions` are deterministic, and are to hold of the plan's rows. */
export function pushFilters(plan: LogicalPlan, conditions: readonly Expression[] = []): LogicalPlan {
  switch (plan.kind) {
    case "filter":
      return throughFilter(plan, conditions);
    case "project":
      return throughList(plan, conditions);
    case "aggregate":
      return plan.grouping.length === 0 ? stopAbove(plan, conditions) : throughList(plan, conditions);
    case "window":
      return whereReading(idsOf(plan.partitionBy.filter((key) => key.kind === "attribute")), plan, conditions);
    case "generate":
      return whereReading(idsOf(outputOf(plan.child)), plan, conditions);
    case "sort":
    case "repartition":
    case "repartitionByExpression":
      return { ...plan, child: pushFilters(plan.child, conditions) };
    case "union": {
      const [kept, pushed] = partition(conditions, needsJoin);
      const children = plan.children.map((child) => {
        const columns = byPosition(outputOf(plan), outputOf(child));
        return pushFilters(
          child,
          pushed.map((condition) => replaceAttributes(condition, columns)),
        );
      });
      return filter({ ...plan, children }, kept);
    }
    case "join": {
      const narrowed = narrowOuterJoin(plan, conditions);
      const reordered = reorderJoins(narrowed, conditions);
      const joined = throughJoin(reordered ?? narrowed, conditions);
      return reordered === undefined ? joined : project(joined, outputOf(narrowed));
    }
    case "lateralJoin":
      // Decorrelation wants the right side's conditions where they were written.
      return filter({ ...plan, left: pushFilters(plan.left) }, conditions);
    default:
      return stopAbove(plan, conditions);
  }
}

function stopAbove(plan: LogicalPlan, conditions: readonly Expression[]): LogicalPlan {
  return filter(
    mapChildPlans(plan, (child) => pushFilters(child)),
    distinctExpressions(conditions),
  );
}

function throughFilter(plan: Filter, conditions: readonly Expression[]): LogicalPlan {
  const own = conjunctsOf(plan.condition);
  const firstRandom = own.findIndex((condition) => !isDeterministic(condition));
  if (firstRandom === -1) return pushFilters(plan.child, [...own, ...conditions]);
  // A random condition must see the same rows as before, except that a join needs its conditions.
  const [pushed, kept] =
    plan.child.kind === "join" ? partition(own, isDeterministic) : [own.slice(0, firstRandom), own.slice(firstRandom)];
  return filter(filter(pushFilters(plan.child, pushed), kept), distinctExpressions(conditions));
}

function throughList(plan: Project | Aggregate, conditions: readonly Expression[]): LogicalPlan {
  if (conditions.length === 0 || !plan.list.every(isDeterministic)) return stopAbove(plan, conditions);
  const definitions = definitionsOf(plan.list);
  const kept: Expression[] = [];
  const pushed: Expression[] = [];
  for (const condition of conditions) {
    const used = referencesOf([condition]).flatMap(({ id }) => definitions.get(id) ?? []);
    const computed = used.filter((definition) => definition.kind !== "attribute");
    const below = replaceAttributes(condition, definitions);
    const staysWith = (definition: Expression): boolean =>
      containsKind(definition, "aggregateCall") ||
      needsJoin(definition) ||
      nodeCount(below) > MAX_INLINED_NODES ||
      hasCorrelatedScalar(condition) ||
      (needsJoin(condition) && containsKind(definition, "subquery"));
    if (computed.some(staysWith)) kept.push(condition);
    else pushed.push(below);
  }
  return filter({ ...plan, child: pushFilters(plan.child, pushed) }, distinctExpressions(kept));
}

/** Its outer columns must stay columns, for decorrelation to find the equalities on them. */
function hasCorrelatedScalar(condition: Expression): boolean {
  return nodesOfKind([condition], "subquery").some(({ form, outer }) => form === "scalar" && outer.length > 0);
}

function whereReading(ids: ReadonlySet<number>, plan: LogicalPlan, conditions: readonly Expression[]): LogicalPlan {
  const [pushed, kept] = partition(conditions, (condition) => readsOnly(condition, ids));
  return filter(
    mapChildPlans(plan, (child) => pushFilters(child, pushed)),
    distinctExpressions(kept),
  );
}

function throughJoin(plan: Join, conditions: readonly Expression[]): LogicalPlan {
  const ids = { left: idsOf(outputOf(plan.left)), right: idsOf(outputOf(plan.right)) };
  const pushed = { left: [] as Expression[], right: [] as Expression[] };
  const remainder = (candidates: readonly Expression[], sides: readonly ("left" | "right")[]): Expression[] =>
    candidates.filter((condition) => {
      const side = isDeterministic(condition) ? sides.find((each) => readsOnly(condition, ids[each])) : undefined;
      if (side !== undefined) pushed[side].push(condition);
      return side === undefined;
    });
  const above = remainder(conditions, filterableSides(plan.joinType));
  const own = remainder(conjunctsOf(plan.condition), matchOnlySides(plan.joinType));
  const [kept, joining] = isInner(plan.joinType) ? partition([...above, ...own], needsJoin) : [above, own];
  const joined: Join = {
    ...plan,
    left: pushFilters(plan.left, pushed.left),
    right: pushFilters(plan.right, pushed.right),
    condition: conjunction(distinctExpressions(joining)),
  };
  return filter(joined, distinctExpressions(kept));
}
