// Computes grouping expressions in a projection below their aggregate, so that every key is a column. It comes
// before any rule that rewrites expressions, after which a key might no longer be found in the aggregate's list.
import { alias, stripAlias, toAttribute } from "../tree/builders.ts";
import { canonicalExpression } from "../tree/canonical.ts";
import type { Expression } from "../tree/expression.ts";
import { replaceNodes } from "../tree/expressions.ts";
import { outputOf } from "../tree/output.ts";
import type { Aggregate, LogicalPlan } from "../tree/plan.ts";
import { transformPlanUp } from "../tree/plans.ts";
import { aggregate, distinctExpressions, mapList, partition, project } from "./build.ts";

export function pullOutGrouping(plan: LogicalPlan): LogicalPlan {
  return transformPlanUp(plan, (node) => (node.kind === "aggregate" ? groupByColumns(node) : node));
}

function groupByColumns(plan: Aggregate): Aggregate {
  const [constants, varying] = partition(
    distinctExpressions(plan.grouping.map(stripAlias)),
    (key) => key.kind === "literal",
  );
  const keys = (varying.length > 0 ? varying : constants.slice(0, 1)).map((key) =>
    key.kind === "attribute" ? key : alias(key, "_groupingexpression"),
  );
  const computed = keys.filter((key) => key.kind === "alias");
  if (computed.length === 0) return { ...plan, grouping: keys };

  const columns = new Map(computed.map((key) => [canonicalExpression(key), toAttribute(key)]));
  const asColumn = (node: Expression): Expression | undefined =>
    node.kind === "aggregateCall" || node.kind === "literal" ? node : columns.get(canonicalExpression(node));
  return aggregate(
    project(plan.child, [...outputOf(plan.child), ...computed]),
    keys.map(toAttribute),
    mapList(plan.list, (expression) => replaceNodes(expression, asColumn)),
  );
}
