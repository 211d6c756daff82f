// Replaces EXISTS, IN, correlated scalar subqueries and lateral joins by joins, innermost first. Filters should
// have been pushed down before it, so that each join lands near its table.
import { SparkError } from "../../../errors.ts";
import { conjunctsOf, newAttribute, predicate } from "../../tree/builders.ts";
import type { Expression, Subquery } from "../../tree/expression.ts";
import { idsOf, mapChildren } from "../../tree/expressions.ts";
import { outputOf } from "../../tree/output.ts";
import type { Filter, Join, LogicalPlan } from "../../tree/plan.ts";
import { expressionsOf, mapExpressions, transformPlanUp } from "../../tree/plans.ts";
import { BOOLEAN } from "../../types/data-type.ts";
import { filter, partition, project, readsOnly, splitAggregate } from "../build.ts";
import { isInner } from "../join-types.ts";
import { isJoinSubquery, needsJoin } from "../properties.ts";
import { pushFilters } from "../push-filters.ts";
import { lateralJoin, matchJoin, scalarJoin } from "./joins.ts";

export function rewriteSubqueries(plan: LogicalPlan): LogicalPlan {
  return transformPlanUp(plan, (node) => rewriteNode(node.kind === "lateralJoin" ? lateralJoin(node) : node));
}

function rewriteNode(plan: LogicalPlan): LogicalPlan {
  if (!expressionsOf(plan).some(needsJoin)) return plan;
  switch (plan.kind) {
    case "filter":
      return project(rewriteFilter(plan), outputOf(plan));
    case "join":
      return project(rewriteJoin(plan), outputOf(plan));
    case "aggregate": {
      const split = splitAggregate(plan);
      return rewriteUnary({ ...split, child: rewriteUnary(split.child) });
    }
    default:
      return project(rewriteUnary(plan), outputOf(plan));
  }
}

function rewriteUnary(plan: LogicalPlan): LogicalPlan {
  if (!("child" in plan)) throw unsupported("UNSUPPORTED_IN_EXISTS_SUBQUERY", "an inline table");
  const input = new Input(plan.child);
  const rewritten = mapExpressions(plan, (expression) => input.answer(expression)) as typeof plan;
  return { ...rewritten, child: input.plan };
}

function rewriteFilter({ child, condition }: Filter): LogicalPlan {
  const [nested, plain] = partition(conjunctsOf(condition), needsJoin);
  const input = new Input(filter(child, plain));
  for (const each of nested) {
    const test = asMatchTest(each);
    if (test === undefined) {
      const answered = input.answer(each);
      input.plan = filter(input.plan, [answered]);
    } else {
      const subquery = input.prepared(test.subquery);
      input.plan = matchJoin(input.plan, subquery, test.negated ? "leftAnti" : "leftSemi", test.negated);
    }
  }
  return input.plan;
}

function rewriteJoin(plan: Join): LogicalPlan {
  if (isInner(plan.joinType)) {
    return rewriteFilter({ kind: "filter", child: { ...plan, condition: undefined }, condition: plan.condition! });
  }
  const [left, right] = [new Input(plan.left), new Input(plan.right)];
  const answer = (node: Expression): Expression => {
    if (asMatchTest(node) === undefined && !isJoinSubquery(node)) return mapChildren(node, answer);
    const side = [left, right].find((input) => readsOnly(node, idsOf(outputOf(input.plan))));
    if (side !== undefined) return side.answer(node);
    throw unsupported("UNSUPPORTED_CORRELATED_EXPRESSION_IN_JOIN_CONDITION", "an outer join, if it reads both sides");
  };
  const condition = answer(plan.condition!);
  return { ...plan, left: left.plan, right: right.plan, condition };
}

function asMatchTest(node: Expression): { subquery: Subquery; negated: boolean } | undefined {
  const negated = node.kind === "call" && node.name === "not";
  const subquery = negated ? node.args[0]! : node;
  return subquery.kind === "subquery" && subquery.form !== "scalar" ? { subquery, negated } : undefined;
}

/** A plan that gains a join for each subquery that is asked of it. */
class Input {
  constructor(public plan: LogicalPlan) {}

  /** The expression, with columns of the plan in place of its subqueries. */
  answer(node: Expression): Expression {
    const test = asMatchTest(node);
    if (test !== undefined) {
      const subquery = this.prepared(test.subquery);
      const exists = newAttribute("exists", BOOLEAN, false);
      this.plan = { ...matchJoin(this.plan, subquery, "existence", test.negated), exists };
      return test.negated ? predicate("not", exists) : exists;
    }
    if (node.kind !== "subquery" || !isJoinSubquery(node)) return mapChildren(node, (child) => this.answer(child));
    const { plan, value } = scalarJoin(this.plan, this.prepared(node).plan);
    this.plan = plan;
    return value;
  }

  prepared(subquery: Subquery): Subquery {
    const inner = subquery.outer.length === 0 ? pushFilters(subquery.plan) : subquery.plan;
    return { ...subquery, values: subquery.values.map((value) => this.answer(value)), plan: rewriteSubqueries(inner) };
  }
}

function unsupported(subclass: string, place: string): SparkError {
  const message = `Unsupported subquery expression: this subquery cannot be used in ${place}.`;
  return new SparkError(`UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.${subclass}`, message, { name: "AnalysisException" });
}
