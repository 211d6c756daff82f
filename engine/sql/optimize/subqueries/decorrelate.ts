// Turns a correlated plan into one that answers for all outer values at once. Each outer column that it reads gets
// a stand-in column, whose values come from an equality with an inner expression, or else from the domain: the
// distinct values in the outer plan. Joining on the stand-ins then gives each outer row its own answer.
import { SparkError } from "../../../errors.ts";
import { alias, conjunction, conjunctsOf, intLiteral, predicate, toAttribute } from "../../tree/builders.ts";
import type { Alias, Attribute, Expression, SortOrder, WindowCall } from "../../tree/expression.ts";
import { containsKind, distinctById, replaceNodes } from "../../tree/expressions.ts";
import { asNullableColumn, outputOf } from "../../tree/output.ts";
import type { Aggregate, Join, LogicalPlan, Union } from "../../tree/plan.ts";
import { mapExpressions, replaceAttributes } from "../../tree/plans.ts";
import { INTEGER } from "../../types/data-type.ts";
import {
  aggregate,
  byPosition,
  coalesce,
  filter,
  freshColumn,
  join,
  mapList,
  project,
  splitAggregate,
} from "../build.ts";
import { orEmptyResult } from "../functions.ts";
import { filterableSides, otherSide } from "../join-types.ts";
import { type Slice, sliceOf } from "../properties.ts";
import { isCorrelated, pullUpConditions, resolveOuter } from "./correlation.ts";

/** A plan without outer references. `standIns` are among its columns, in the order of the outer ones. */
export interface Bound {
  readonly plan: LogicalPlan;
  readonly standIns: readonly Attribute[];
}

export function sameValues(left: readonly Attribute[], right: readonly Attribute[]): Expression[] {
  return left.map((column, index) => {
    const other = right[index]!;
    return predicate(column.nullable && other.nullable ? "<=>" : "=", column, other);
  });
}

export class Decorrelation {
  constructor(
    private readonly outerPlan: LogicalPlan,
    private readonly outerColumns: readonly Attribute[],
  ) {}

  bind(plan: LogicalPlan): Bound {
    const pulled = pullUpConditions(plan);
    if (!isCorrelated(pulled.plan)) return this.bindConditions(pulled.plan, pulled.conditions);
    switch (plan.kind) {
      case "globalLimit":
      case "offset":
        return this.bindSlice(sliceOf(plan));
      case "aggregate":
        return this.bindAggregate(plan);
      case "join":
        return this.bindJoin(plan);
      case "union":
        return this.bindUnion(plan);
      case "inlineTable": {
        const children = plan.rows.map((row, position) => {
          const list = plan.output.map(({ name, id }, at) => alias(row[at]!, name, position === 0 ? id : undefined));
          return project({ kind: "oneRow", output: [] }, list);
        });
        return this.bindUnion({ kind: "union", children });
      }
      case "sort":
      case "repartition":
      case "repartitionByExpression":
        return this.bind(plan.child);
      default:
        return this.bindUnary(plan);
    }
  }

  /** The aggregate with one group for each outer value that has rows. */
  groupByStandIns(plan: Aggregate): Bound {
    const { plan: child, standIns } = this.bind(plan.child);
    const { grouping, list } = this.resolved(plan, standIns);
    return { plan: aggregate(child, [...grouping, ...standIns], [...list, ...standIns]), standIns };
  }

  private domain(): Bound {
    const list = this.outerColumns.map((column) => alias(column, column.name));
    return { plan: aggregate(this.outerPlan, this.outerColumns, list), standIns: list.map(toAttribute) };
  }

  private resolve(expression: Expression, standIns: readonly Attribute[]): Expression {
    return resolveOuter(expression, byPosition(this.outerColumns, standIns));
  }

  private resolved<Plan extends LogicalPlan>(plan: Plan, standIns: readonly Attribute[]): Plan {
    return mapExpressions(plan, (expression) => this.resolve(expression, standIns)) as Plan;
  }

  private bindConditions(plan: LogicalPlan, conditions: readonly Expression[]): Bound {
    const equalities = this.outerColumns.flatMap((column) => equalityOn(column, conditions) ?? []);
    if (equalities.length < this.outerColumns.length) {
      const { plan: domain, standIns } = this.domain();
      const resolved = conditions.map((condition) => this.resolve(condition, standIns));
      return { plan: join(plan, domain, "inner", resolved), standIns };
    }
    const aliases = equalities.map(({ inner }, index) => alias(inner, this.outerColumns[index]!.name));
    const standIns = aliases.map((each) => ({ ...toAttribute(each), nullable: false }));
    const notNull = equalities.map(({ inner }) => predicate("isnotnull", inner));
    const others = conditions.filter((each) => !equalities.some(({ condition }) => condition === each));
    const withStandIns = project(filter(plan, notNull), [...outputOf(plan), ...aliases]);
    const resolved = others.map((condition) => this.resolve(condition, standIns));
    return { plan: filter(withStandIns, resolved), standIns };
  }

  private bindUnary(original: LogicalPlan): Bound {
    if (!("child" in original)) throw unsupported(original);
    const { plan: child, standIns } = this.bind(original.child);
    const plan = { ...this.resolved(original, standIns), child };
    switch (plan.kind) {
      case "filter":
      case "generate":
        return { plan, standIns };
      case "project":
        return { plan: { ...plan, list: [...plan.list, ...standIns] }, standIns };
      case "expand": {
        const copies = standIns.map(freshColumn);
        const projections = plan.projections.map((row) => [...row, ...standIns]);
        return { plan: { ...plan, projections, output: [...plan.output, ...copies] }, standIns: copies };
      }
      case "window": {
        const partitionBy = [...plan.partitionBy, ...standIns];
        const within = (node: Expression): Expression | undefined =>
          node.kind === "windowCall" ? { ...node, partitionBy } : undefined;
        const list = mapList(plan.list, (expression) => replaceNodes(expression, within)) as Alias[];
        return { plan: { ...plan, partitionBy, list }, standIns };
      }
      default:
        throw unsupported(original);
    }
  }

  /** Without grouping an aggregate has a row for every outer value, also for those that match nothing. */
  private bindAggregate(plan: Aggregate): Bound {
    if (plan.grouping.length > 0) return this.groupByStandIns(plan);
    const { list, child: calls } = splitAggregate(plan);
    const grouped = this.groupByStandIns(calls);
    const { plan: domain, standIns } = this.domain();
    const everyValue = join(domain, grouped.plan, "leftOuter", sameValues(standIns, grouped.standIns));
    const results = resultsAfterOuterJoin(calls);
    const computed = mapList(list, (each) => this.resolve(replaceAttributes(each, results), standIns));
    return { plan: project(everyValue, [...computed, ...standIns]), standIns };
  }

  private bindJoin(plan: Join): Bound {
    const joinWith = (standIns: readonly Attribute[], sides: Partial<Join>, more: Expression[] = []): Join => {
      const conditions = [...conjunctsOf(this.resolved(plan, standIns).condition), ...more];
      return { ...plan, ...sides, condition: conjunction(conditions) };
    };
    const only = filterableSides(plan.joinType).find((side) => !isCorrelated(plan[otherSide(side)]));
    if (only !== undefined) {
      const { plan: side, standIns } = this.bind(plan[only]);
      return { plan: joinWith(standIns, { [only]: side }), standIns };
    }
    const [left, right] = [this.bind(plan.left), this.bind(plan.right)];
    const joined = joinWith(
      left.standIns,
      { left: left.plan, right: right.plan },
      sameValues(left.standIns, right.standIns),
    );
    if (plan.joinType !== "fullOuter") {
      return { plan: joined, standIns: plan.joinType === "rightOuter" ? right.standIns : left.standIns };
    }
    const either = left.standIns.map((column, index) =>
      alias(coalesce(asNullableColumn(column), asNullableColumn(right.standIns[index]!)), column.name),
    );
    return { plan: project(joined, [...outputOf(joined), ...either]), standIns: either.map(toAttribute) };
  }

  private bindUnion(plan: Union): Bound {
    const children = plan.children.map((child) => {
      const bound = this.bind(child);
      return project(bound.plan, [...outputOf(child), ...bound.standIns]);
    });
    const union: Union = { kind: "union", children };
    return { plan: union, standIns: outputOf(union).slice(outputOf(plan).length) };
  }

  /** A limit applies to each outer value's rows apart, so it becomes a filter on their numbers. */
  private bindSlice({ offset, limit, child }: Slice): Bound {
    if (child.kind === "project") {
      const { plan, standIns } = this.bindSlice({ offset, limit, child: child.child });
      return { plan: project(plan, distinctById([...this.resolved(child, standIns).list, ...standIns])), standIns };
    }
    const { plan, standIns } = this.bind(child);
    const orderBy = child.kind === "sort" ? this.resolved(child, standIns).order : [];
    const number = alias(rowNumber(standIns, orderBy), "rn");
    const numbered: LogicalPlan = { kind: "window", child: plan, list: [number], partitionBy: standIns, orderBy };
    const last = Math.min(offset + limit, 2 ** 31 - 1);
    const bounds = [
      predicate(">", toAttribute(number), intLiteral(offset)),
      predicate("<=", toAttribute(number), intLiteral(last)),
    ];
    return { plan: filter(numbered, bounds), standIns };
  }
}

/** What each of an aggregate's bare calls is worth after an outer join, where null can mean that it had no rows. */
export function resultsAfterOuterJoin(calls: Aggregate): Map<number, Expression> {
  const results = new Map<number, Expression>();
  for (const item of calls.list) {
    if (item.kind === "alias") results.set(item.id, orEmptyResult(asNullableColumn(toAttribute(item)), item.child));
  }
  return results;
}

function equalityOn(
  column: Attribute,
  conditions: readonly Expression[],
): { condition: Expression; inner: Expression } | undefined {
  for (const condition of conditions) {
    if (condition.kind !== "call" || condition.name !== "=") continue;
    const inner = condition.args.find((operand) => !containsKind(operand, "outer"));
    const isOnColumn = condition.args.some((operand) => operand.kind === "outer" && operand.attribute.id === column.id);
    if (inner !== undefined && isOnColumn) return { condition, inner };
  }
  return undefined;
}

function rowNumber(partitionBy: readonly Expression[], orderBy: readonly SortOrder[]): WindowCall {
  const frame = { unit: "rows", start: { kind: "unboundedPreceding" }, end: { kind: "currentRow" } } as const;
  const typed = { type: INTEGER, nullable: false };
  return {
    kind: "windowCall",
    name: "row_number",
    args: [],
    ignoreNulls: false,
    partitionBy,
    orderBy,
    frame,
    ...typed,
  };
}

function unsupported(plan: LogicalPlan): SparkError {
  return new SparkError(
    "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.ACCESSING_OUTER_QUERY_COLUMN_IS_NOT_ALLOWED",
    `Unsupported subquery expression: a column of the outer query cannot be read below a ${plan.kind}.`,
    { name: "AnalysisException" },
  );
}
