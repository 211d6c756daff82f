// The join that answers each kind of subquery. The subquery's plan has no subquery of these kinds left in it.
import { outerColumnsOf } from "../../analyze/subqueries.ts";
import { alias, conjunction, conjunctsOf, intLiteral, predicate, toAttribute } from "../../tree/builders.ts";
import type { Expression, Subquery } from "../../tree/expression.ts";
import { asNullableColumn, outputOf } from "../../tree/output.ts";
import type { Aggregate, Join, LateralJoin, LogicalPlan } from "../../tree/plan.ts";
import { mapExpressions, replaceAttributes } from "../../tree/plans.ts";
import { aggregate, filter, ifElse, join, project, splitAggregate } from "../build.ts";
import { aggregateCall, builtin, isDeterministic } from "../functions.ts";
import { sliceOf } from "../properties.ts";
import { limited } from "../simplify-limits.ts";
import { isCorrelated, type Pulled, pullUpConditions, resolveOuter } from "./correlation.ts";
import { type Bound, Decorrelation, resultsAfterOuterJoin, sameValues } from "./decorrelate.ts";

/** A plan to join with, which has the subquery's columns, and the conditions to join on. */
function joinable(outer: LogicalPlan, inner: LogicalPlan): Pulled {
  const pulled = pullUpConditions(inner);
  if (!isCorrelated(pulled.plan)) return { ...pulled, conditions: pulled.conditions.map((each) => resolveOuter(each)) };
  const outerColumns = outerColumnsOf(inner);
  const { plan, standIns } = new Decorrelation(outer, outerColumns).bind(inner);
  return { plan, conditions: sameValues(outerColumns, standIns) };
}

/** Matches an EXISTS or IN. Under NOT, a null on either side of IN counts as a match, so that the row is dropped. */
export function matchJoin(outer: LogicalPlan, subquery: Subquery, joinType: Join["joinType"], negated: boolean): Join {
  const inner = subquery.form === "exists" ? rowsOnly(subquery.plan) : subquery.plan;
  const { plan, conditions } = joinable(outer, inner);
  const equalities = subquery.values.map((value, index) => {
    const equal = predicate("=", value, outputOf(inner)[index]!);
    return negated && equal.nullable ? predicate("or", equal, predicate("isnull", equal)) : equal;
  });
  const all = [...equalities, ...conditions];
  return join(outer, all.length === 0 ? limited(project(plan, []), 1) : plan, joinType, all);
}

/** Drops what cannot change whether there are rows. */
function rowsOnly(plan: LogicalPlan): LogicalPlan {
  if (plan.kind === "project" || plan.kind === "sort") return rowsOnly(plan.child);
  if (plan.kind === "aggregate" && plan.grouping.length > 0) return rowsOnly(plan.child);
  const { offset, limit, child } = sliceOf(plan);
  return child !== plan && offset === 0 && limit > 0 ? rowsOnly(child) : plan;
}

/** Adds to the outer plan what a correlated scalar subquery needs, and gives its value in terms of that. */
export function scalarJoin(outer: LogicalPlan, inner: LogicalPlan): { plan: LogicalPlan; value: Expression } {
  const outerColumns = outerColumnsOf(inner);
  const decorrelation = new Decorrelation(outer, outerColumns);
  const joined = ({ plan, standIns }: Bound): LogicalPlan =>
    join(outer, plan, "leftOuter", sameValues(outerColumns, standIns));

  const row = singleRow(inner);
  if (row !== undefined) {
    const condition = conjunction(row.conditions);
    const value = row.values.get(outputOf(inner)[0]!.id)!;
    return {
      plan: row.calls === undefined ? outer : joined(decorrelation.groupByStandIns(row.calls)),
      value: resolveOuter(condition === undefined ? value : ifElse(condition, value)),
    };
  }
  const { plan, standIns } = decorrelation.bind(inner);
  const first = alias(aggregateCall("first", outputOf(inner)[0]!), "value");
  const count = alias(aggregateCall("count", intLiteral(1)), "rows");
  return {
    plan: joined({ plan: aggregate(plan, standIns, [first, count, ...standIns]), standIns }),
    value: builtin("single_row_value", ...[count, first].map(toAttribute).map(asNullableColumn)),
  };
}

/** A plan that has one row if its conditions hold: its columns by id, in terms of the aggregate calls below. */
interface SingleRow {
  readonly calls: Aggregate | undefined;
  readonly values: ReadonlyMap<number, Expression>;
  readonly conditions: readonly Expression[];
}

function singleRow(plan: LogicalPlan): SingleRow | undefined {
  const computing = (row: SingleRow, list: readonly (Expression & { id: number })[]): SingleRow => {
    const computed = (item: Expression): Expression =>
      replaceAttributes(item.kind === "alias" ? item.child : item, row.values);
    return { ...row, values: new Map(list.map((item) => [item.id, computed(item)])) };
  };
  switch (plan.kind) {
    case "oneRow":
      return { calls: undefined, values: new Map(), conditions: [] };
    case "aggregate": {
      if (plan.grouping.length > 0) return undefined;
      const { list, child: calls } = splitAggregate(plan);
      return computing({ calls, values: resultsAfterOuterJoin(calls), conditions: [] }, list);
    }
    case "project": {
      const row = plan.list.every(isDeterministic) ? singleRow(plan.child) : undefined;
      return row && computing(row, plan.list);
    }
    case "filter": {
      const row = singleRow(plan.child);
      return row && { ...row, conditions: [...row.conditions, replaceAttributes(plan.condition, row.values)] };
    }
    default:
      return undefined;
  }
}

export function lateralJoin(plan: LateralJoin): LogicalPlan {
  const { left, right, joinType } = plan;
  const own = conjunctsOf(plan.condition);
  const grafted = joinType === "leftOuter" ? undefined : graft(right, left);
  if (grafted !== undefined) return filter(grafted, own);
  const { plan: inner, conditions } = joinable(left, right);
  const type = joinType === "leftOuter" ? joinType : "inner";
  return project(join(left, inner, type, [...conditions, ...own]), outputOf(plan));
}

/** A right side that reads no table can work on the left rows directly. */
function graft(plan: LogicalPlan, left: LogicalPlan): LogicalPlan | undefined {
  if (plan.kind === "oneRow") return left;
  if (plan.kind !== "project" && plan.kind !== "filter" && plan.kind !== "generate") return undefined;
  const child = graft(plan.child, left);
  if (child === undefined) return undefined;
  const resolved = mapExpressions({ ...plan, child }, (expression) => resolveOuter(expression));
  return resolved.kind === "project" ? { ...resolved, list: [...outputOf(left), ...resolved.list] } : resolved;
}
