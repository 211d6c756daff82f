import { castTo } from "../functions/resolve.ts";
import { newId } from "../tree/builders.ts";
import type { Attribute, Expression, Subquery } from "../tree/expression.ts";
import { distinctById, nodesOfKind } from "../tree/expressions.ts";
import { outputOf } from "../tree/output.ts";
import type { ParsedSubquery } from "../tree/parsed-expression.ts";
import type { ParsedPlan } from "../tree/parsed-plan.ts";
import type { LogicalPlan } from "../tree/plan.ts";
import { childPlans, expressionsOf } from "../tree/plans.ts";
import { widerType } from "../types/coercion.ts";
import { BOOLEAN } from "../types/data-type.ts";
import { castColumns } from "./build.ts";
import { analysisError, quoteExpression, quoteType } from "./errors.ts";
import { withFreshIds } from "./fresh-ids.ts";
import { analyzeChild, resolve, type Scope } from "./scope.ts";

/** Its ids are always new, since the optimizer will join it to a query that may read the same view. */
export function analyzeInner(plan: ParsedPlan, around: Scope): LogicalPlan {
  return withFreshIds(analyzeChild(plan, { ...around.context, outer: around }));
}

export function outerColumnsOf(plan: LogicalPlan): Attribute[] {
  const own = nodesOfKind(expressionsOf(plan), "outer").map((reference) => reference.attribute);
  // The outer references on the right of a lateral join are to its left.
  const children = plan.kind === "lateralJoin" ? [plan.left] : childPlans(plan);
  return distinctById([...own, ...children.flatMap(outerColumnsOf)]);
}

export function resolveSubquery(node: ParsedSubquery, scope: Scope): Subquery {
  const plan = analyzeInner(node.plan, scope);
  const { form } = node;
  const base = { kind: "subquery", form, id: newId(), plan, values: [], outer: outerColumnsOf(plan) } as const;
  if (form === "exists") return { ...base, type: BOOLEAN, nullable: false };
  const columns = outputOf(plan);
  if (form === "in") {
    const values = widenedValues(
      node.values.map((value) => resolve(value, scope)),
      columns,
      node,
    );
    const nullable = [...values, ...columns].some((item) => item.nullable);
    return {
      ...base,
      plan: castColumns(
        plan,
        values.map(({ type }) => type),
      ),
      values,
      type: BOOLEAN,
      nullable,
    };
  }
  const [column] = columns;
  if (column !== undefined && columns.length === 1) return { ...base, type: column.type, nullable: true };
  const message = `A scalar subquery must return only one column, but this one returns ${columns.length}.`;
  throw analysisError("INVALID_SUBQUERY_EXPRESSION.SCALAR_SUBQUERY_RETURN_MORE_THAN_ONE_OUTPUT_COLUMN", message, node);
}

function widenedValues(values: Expression[], columns: readonly Attribute[], node: ParsedSubquery): Expression[] {
  if (values.length !== columns.length) {
    const message = `The left side of IN has ${values.length} columns, but the subquery returns ${columns.length}.`;
    throw analysisError("DATATYPE_MISMATCH.IN_SUBQUERY_LENGTH_MISMATCH", message, node);
  }
  return values.map((value, index) => {
    const other = columns[index]?.type ?? value.type;
    const type = widerType(value.type, other);
    if (type !== undefined) return castTo(value, type);
    const message = `${quoteExpression(value)} is ${quoteType(value.type)}, but the subquery gives ${quoteType(other)}.`;
    throw analysisError("DATATYPE_MISMATCH.IN_SUBQUERY_DATA_TYPE_MISMATCH", message, node);
  });
}
