import type { Attribute, Expression, LambdaVariable } from "../tree/expression.ts";
import { idsOf, referencesOf } from "../tree/expressions.ts";
import { outputOf } from "../tree/output.ts";
import type { ParsedExpression, WindowSpec } from "../tree/parsed-expression.ts";
import type { ParsedPlan } from "../tree/parsed-plan.ts";
import type { LogicalPlan } from "../tree/plan.ts";
import { childPlans } from "../tree/plans.ts";
import type { Catalog } from "./catalog.ts";

/** What a plan can see besides its children. Names in maps are in lower case. */
export interface Context {
  readonly catalog: Catalog;
  readonly commonTables: ReadonlyMap<string, () => LogicalPlan>;
  readonly windows: ReadonlyMap<string, WindowSpec>;
  /** The scope around a subquery. As in Spark, a subquery sees one level out. */
  readonly outer: Scope | undefined;
  /** The two entry points, passed along so that the rules need not import each other. */
  readonly rules: {
    readonly plan: (plan: ParsedPlan, context: Context) => LogicalPlan;
    readonly expression: (expression: ParsedExpression, scope: Scope) => Expression;
  };
}

/** A column that an expression asks for. */
export interface Reference {
  /** Gives it, or the nested field of it that was named, if it is among these columns. */
  readonly among: (columns: readonly Attribute[]) => Expression | undefined;
  /** Whether it names a table or DataFrame too. */
  readonly qualified: boolean;
}

export type Lookup = (reference: Reference) => Expression | undefined;

/** What an expression can see. */
export interface Scope {
  readonly context: Context;
  readonly input: LogicalPlan;
  readonly lookup: Lookup;
  /** The innermost come first. */
  readonly variables: readonly LambdaVariable[];
  /** In HAVING and ORDER BY, an aggregate function reads the rows from before the grouping. */
  readonly aggregateInput?: LogicalPlan | undefined;
  readonly inSelectList?: boolean | undefined;
  /** The column that `window(time, …)` has become. */
  readonly timeWindow?: Attribute | undefined;
}

export function analyzeChild(plan: ParsedPlan, context: Context): LogicalPlan {
  return context.rules.plan(plan, context);
}

export function resolve(expression: ParsedExpression, scope: Scope): Expression {
  return scope.context.rules.expression(expression, scope);
}

export function scopeOf(input: LogicalPlan, context: Context): Scope {
  return { context, input, lookup: (reference) => lookupIn(input, reference), variables: [] };
}

/** For expressions that stand where there are no rows to read. */
export function emptyScope(context: Context): Scope {
  return scopeOf({ kind: "oneRow", output: [] }, context);
}

export function withFallback(scope: Scope, fallback: Lookup): Scope {
  return { ...scope, lookup: (reference) => scope.lookup(reference) ?? fallback(reference) };
}

export function lookupIn(plan: LogicalPlan, { among, qualified }: Reference): Expression | undefined {
  return among(outputOf(plan)) ?? (qualified ? among(mergedKeysOf(plan)) : undefined);
}

const BARRIERS = ["subqueryAlias", "view", "distinct", "aggregate", "expand"] as const;
type Passing = Exclude<Extract<LogicalPlan, { child: LogicalPlan }>, { kind: (typeof BARRIERS)[number] }>;

/** Whether a column that the child has can be carried up through this node. */
export function passesColumns(plan: LogicalPlan): plan is Passing {
  return "child" in plan && !BARRIERS.some((kind) => kind === plan.kind);
}

/** Each side's own keys, for the USING joins within reach. */
export function mergedKeysOf(plan: LogicalPlan): readonly Attribute[] {
  if (plan.kind === "join") {
    const leftOnly = plan.joinType === "leftSemi" || plan.joinType === "leftAnti";
    const keys = (leftOnly ? [plan.left] : childPlans(plan)).flatMap(mergedKeysOf);
    return plan.joinType.endsWith("Outer") ? keys.map((key) => ({ ...key, nullable: true })) : keys;
  }
  if (!passesColumns(plan)) return [];
  const { child } = plan;
  if (plan.kind !== "project" || plan.mergesKeys !== true || child.kind !== "join") return mergedKeysOf(child);
  const keys = idsOf(referencesOf(child.condition === undefined ? [] : [child.condition]));
  return [...outputOf(child).filter(({ id }) => keys.has(id)), ...mergedKeysOf(child)];
}

export function sameName(left: string, right: string): boolean {
  return left === right || left.toLowerCase() === right.toLowerCase();
}

/** Whether a name's last parts are these. */
export function endsWithName(name: readonly string[], ending: readonly string[]): boolean {
  const offset = name.length - ending.length;
  return offset >= 0 && ending.every((part, index) => sameName(part, name[offset + index] ?? ""));
}
