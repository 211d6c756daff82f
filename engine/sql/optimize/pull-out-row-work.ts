// Leaves UDF calls and functions that keep state per row, such as rand, only in projections and filters, so that
// each is computed once for a row. It comes last, since other rules would move them back.
import { SparkError } from "../../errors.ts";
import { alias, conjunction, conjunctsOf, toAttribute } from "../tree/builders.ts";
import { canonicalExpression } from "../tree/canonical.ts";
import type { Alias, Expression } from "../tree/expression.ts";
import { containsKind, findNode, idsOf, replaceNodes } from "../tree/expressions.ts";
import { outputOf } from "../tree/output.ts";
import type { Join, LogicalPlan } from "../tree/plan.ts";
import { expressionsOf, mapChildPlans, mapExpressions, transformPlanUp } from "../tree/plans.ts";
import { filter, partition, project, readsOnly, splitAggregate } from "./build.ts";
import { collapseProjects } from "./collapse-projects.ts";
import { isRowWork } from "./functions.ts";
import { isInner } from "./join-types.ts";

export function pullOutRowWork(plan: LogicalPlan): LogicalPlan {
  const pulled = transformPlanUp(plan, (node) => {
    if (node.kind === "project" || node.kind === "filter" || !expressionsOf(node).some(hasRowWork)) return node;
    switch (node.kind) {
      case "aggregate": {
        const split = splitAggregate(node);
        return { ...split, child: computeBelow(split.child) };
      }
      case "join":
        return fromJoin(node);
      case "inlineTable":
        throw unsupported("INVALID_INLINE_TABLE.CANNOT_EVALUATE_EXPRESSION_IN_INLINE_TABLE", "an inline table");
      default:
        return project(computeBelow(node), outputOf(node));
    }
  });
  return pulled === plan ? plan : collapseProjects(pulled);
}

function hasRowWork(expression: Expression): boolean {
  return findNode(expression, isRowWork) !== undefined;
}

/** Moves each piece of row work into a projection over the child whose columns it reads. */
function computeBelow(plan: LogicalPlan): LogicalPlan {
  const pulled = new Map<string, Alias>();
  const asColumn = (node: Expression): Expression | undefined => {
    if (!isRowWork(node) || containsKind(node, "lambdaVariable")) return undefined;
    const key = canonicalExpression(node);
    if (!pulled.has(key)) pulled.set(key, alias(node, "_nondeterministic"));
    return toAttribute(pulled.get(key)!);
  };
  const rewritten = mapExpressions(plan, (expression) => replaceNodes(expression, asColumn));
  let waiting = [...pulled.values()];
  const result = mapChildPlans(rewritten, (child) => {
    const ids = idsOf(outputOf(child));
    const [here, elsewhere] = partition(waiting, (work) => readsOnly(work, ids));
    waiting = elsewhere;
    return project(child, [...outputOf(child), ...here]);
  });
  if (waiting.length > 0) {
    throw unsupported("UNSUPPORTED_FEATURE.PYTHON_UDF_IN_ON_CLAUSE", "an outer or semi join, if it reads both sides");
  }
  return result;
}

function fromJoin(plan: Join): LogicalPlan {
  const sides = [plan.left, plan.right].map((side) => idsOf(outputOf(side)));
  const needsPairs = (node: Expression): boolean =>
    isRowWork(node) && (node.kind !== "udf" || !sides.some((ids) => readsOnly(node, ids)));
  const [after, within] = partition(
    conjunctsOf(plan.condition),
    (condition) => isInner(plan.joinType) && findNode(condition, needsPairs) !== undefined,
  );
  return project(filter(computeBelow({ ...plan, condition: conjunction(within) }), after), outputOf(plan));
}

function unsupported(errorClass: string, place: string): SparkError {
  const message = `A UDF or a non-deterministic function cannot be used in ${place}.`;
  return new SparkError(errorClass, message, { name: "AnalysisException" });
}
