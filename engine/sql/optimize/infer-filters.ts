// Adds the conditions that follow from others, so that rows are dropped sooner. It comes after filter pushdown,
// and pushes down what it adds.
import { conjunction, conjunctsOf, intLiteral, predicate } from "../tree/builders.ts";
import type { Attribute, Expression } from "../tree/expression.ts";
import { containsKind, distinctById, idsOf, referencesOf } from "../tree/expressions.ts";
import { outputOf } from "../tree/output.ts";
import type { Generate, Join, LogicalPlan } from "../tree/plan.ts";
import { mapChildPlans, replaceAttributes } from "../tree/plans.ts";
import { isFloating } from "../types/data-type.ts";
import { distinctExpressions, filter, readsOnly } from "./build.ts";
import { builtin, isDeterministic } from "./functions.ts";
import { filterableSides, matchOnlySides, otherSide, type Side } from "./join-types.ts";
import { needsJoin, notNullColumns } from "./properties.ts";
import { pushFilters } from "./push-filters.ts";

const SUBQUERY_JOINS = new Set(["leftSemi", "leftAnti", "existence"]);

/** As in Spark, nothing is inferred from the semi and anti joins that subqueries became. */
export function inferFilters(plan: LogicalPlan, afterSubqueries = false): LogicalPlan {
  return inferDown(addNotNull(plan), (node) => {
    if (node.kind === "join") return afterSubqueries && SUBQUERY_JOINS.has(node.joinType) ? node : inferFromJoin(node);
    return node.kind === "generate" ? skipEmptyCollections(node) : node;
  });
}

/** The right side of a lateral join is left as it was written, for decorrelation. */
function inferDown(plan: LogicalPlan, rule: (node: LogicalPlan) => LogicalPlan): LogicalPlan {
  if (plan.kind === "lateralJoin") return { ...plan, left: inferDown(plan.left, rule) };
  return mapChildPlans(rule(plan), (child) => inferDown(child, rule));
}

function addNotNull(plan: LogicalPlan): LogicalPlan {
  const node = mapChildPlans(plan, addNotNull);
  if (node.kind !== "filter" || !isDeterministic(node.condition)) return node;
  const own = conjunctsOf(node.condition);
  const known = distinctExpressions(own).length;
  const checks = notNullChecks(own, node.child).filter((check) => distinctExpressions([...own, check]).length > known);
  return checks.length === 0 ? node : filter(node.child, [...checks, ...own]);
}

function notNullChecks(conditions: readonly Expression[], input: LogicalPlan): Expression[] {
  const nullable = idsOf(outputOf(input).filter((column) => column.nullable));
  const plain = conditions.filter((each) => each.kind !== "call" || (each.name !== "or" && each.name !== "in"));
  return distinctById(plain.flatMap(notNullColumns))
    .filter(({ id }) => nullable.has(id))
    .map((column) => predicate("isnotnull", column));
}

function inferFromJoin(plan: Join): Join {
  const conditions = conjunctsOf(plan.condition).filter(isDeterministic);
  const narrowed = (side: Side): LogicalPlan => {
    if (!matchOnlySides(plan.joinType).includes(side)) return plan[side];
    const ids = idsOf(outputOf(plan[side]));
    const inferred = [
      ...conditions.flatMap((condition) => impliedPart(condition, ids) ?? []),
      ...mirrored(factsOf(plan[otherSide(side)]), conditions, ids),
      ...notNullChecks(conditions, plan[side]),
    ];
    return inferred.length === 0 ? plan[side] : pushFilters(plan[side], inferred.flatMap(conjunctsOf));
  };
  return { ...plan, left: narrowed("left"), right: narrowed("right") };
}

/** What a condition demands of some columns alone: of `(a AND x) OR (b AND y)`, that `a OR b`. */
function impliedPart(condition: Expression, ids: ReadonlySet<number>): Expression | undefined {
  if (readsOnly(condition, ids)) return isWorthRepeating(condition) ? condition : undefined;
  if (condition.kind !== "call" || (condition.name !== "and" && condition.name !== "or")) return undefined;
  const parts = condition.args.flatMap((operand) => impliedPart(operand, ids) ?? []);
  if (condition.name === "and") return conjunction(parts);
  return parts.length === condition.args.length ? predicate("or", ...parts) : undefined;
}

function isWorthRepeating(condition: Expression): boolean {
  return isDeterministic(condition) && !containsKind(condition, "udf") && !needsJoin(condition);
}

/** A condition that every row of a plan meets, and the one column that it reads. */
interface Fact {
  readonly column: Attribute;
  readonly condition: Expression;
}

function restated({ column, condition }: Fact, other: Attribute): Fact {
  return { column: other, condition: replaceAttributes(condition, new Map([[column.id, other]])) };
}

function factsOf(plan: LogicalPlan): Fact[] {
  switch (plan.kind) {
    case "filter":
      return [...factsOf(plan.child), ...conjunctsOf(plan.condition).flatMap(asFact)];
    case "project":
    case "aggregate": {
      const facts = factsOf(plan.child);
      if (facts.length === 0) return facts;
      return plan.list.flatMap((item, index) => {
        const source = item.kind === "alias" ? item.child : item;
        const about = facts.filter(({ column }) => source.kind === "attribute" && column.id === source.id);
        return about.map((fact) => restated(fact, outputOf(plan)[index]!));
      });
    }
    case "join":
      return filterableSides(plan.joinType).flatMap((side) => factsOf(plan[side]));
    case "sort":
    case "window":
    case "repartition":
    case "repartitionByExpression":
      return factsOf(plan.child);
    default:
      return [];
  }
}

function asFact(condition: Expression): Fact[] {
  const [column, ...others] = referencesOf([condition]);
  // Floating-point values can be equal and still tell apart, as 0.0 and -0.0 do.
  if (column === undefined || others.length > 0 || isFloating(column.type)) return [];
  const isNullCheck = condition.kind === "call" && condition.name === "isnotnull";
  return isNullCheck || !isWorthRepeating(condition) ? [] : [{ column, condition }];
}

/** The facts about one side's keys, as conditions on the keys that they must equal. */
function mirrored(facts: readonly Fact[], conditions: readonly Expression[], ids: ReadonlySet<number>): Expression[] {
  return conditions.flatMap((condition) => {
    if (condition.kind !== "call" || (condition.name !== "=" && condition.name !== "<=>")) return [];
    const keys = condition.args.filter((key) => key.kind === "attribute");
    const here = keys.find(({ id }) => ids.has(id));
    const there = keys.find(({ id }) => !ids.has(id));
    if (here === undefined || there === undefined) return [];
    return facts.filter(({ column }) => column.id === there.id).map((fact) => restated(fact, here).condition);
  });
}

function skipEmptyCollections(plan: Generate): Generate {
  const [collection] = plan.args;
  const unnests = ["explode", "posexplode", "inline"].includes(plan.generator);
  if (!unnests || plan.outer || collection?.kind !== "attribute") return plan;
  const hasElements = predicate(">", builtin("size", collection), intLiteral(0));
  return { ...plan, child: pushFilters(plan.child, [hasElements, ...notNullChecks([collection], plan.child)]) };
}
