import { alias, conjunction } from "../tree/builders.ts";
import type { Attribute, Expression, NamedExpression } from "../tree/expression.ts";
import { idsOf } from "../tree/expressions.ts";
import { outputOf } from "../tree/output.ts";
import type { ParsedExpression } from "../tree/parsed-expression.ts";
import type { ParsedJoin } from "../tree/parsed-plan.ts";
import type { Join, LogicalPlan } from "../tree/plan.ts";
import { callOf, isNondeterministic } from "./build.ts";
import { checkRowWise } from "./checks.ts";
import { columnsNamed, matchColumn } from "./columns.ts";
import { analysisError, quoteExpression, quoteName, quoteType } from "./errors.ts";
import { filterOver } from "./filters.ts";
import { withDistinctIds } from "./fresh-ids.ts";
import { generateOver, isGenerator } from "./generators.ts";
import { overProvided } from "./provide.ts";
import { analyzeChild, type Context, resolve, scopeOf } from "./scope.ts";
import { analyzeInner, outerColumnsOf } from "./subqueries.ts";

export function analyzeJoin(node: ParsedJoin, context: Context): LogicalPlan {
  const left = analyzeChild(node.left, context);
  if (node.lateral === true) return lateralJoin(node, left, context);
  const [, right = left] = withDistinctIds([left, analyzeChild(node.right, context)]);
  return node.using === undefined ? joinOn(node, left, right, context) : joinUsing(node, left, right);
}

function joinOn(node: ParsedJoin, left: LogicalPlan, right: LogicalPlan, context: Context): LogicalPlan {
  const pairs: Join = { kind: "join", joinType: "inner", left, right, condition: undefined };
  const condition = node.condition && resolveCondition(node.condition, pairs, context);
  return overProvided(pairs, condition === undefined ? [] : [condition], (input) => {
    return { ...(input as Join), joinType: node.joinType, condition };
  });
}

function resolveCondition(written: ParsedExpression, pairs: Join, context: Context): Expression {
  const condition = resolve(withSidesApart(written, pairs), scopeOf(pairs, context));
  checkRowWise(condition, "A join condition", written);
  if (condition.type.kind !== "boolean") {
    const message = `The join condition ${quoteExpression(condition)} is ${quoteType(condition.type)}, not BOOLEAN.`;
    throw analysisError("JOIN_CONDITION_IS_NOT_BOOLEAN_TYPE", message, written);
  }
  if (isNondeterministic(condition)) {
    const message = `A join condition must be deterministic, but ${quoteExpression(condition)} is not.`;
    throw analysisError("INVALID_NON_DETERMINISTIC_EXPRESSIONS", message, written);
  }
  return condition;
}

/** As in Spark, `df.col("a").equalTo(df.col("a"))` compares the left side's column with the right side's. */
function withSidesApart(node: ParsedExpression, pairs: Join): ParsedExpression {
  if (node.kind !== "function") return node;
  if (node.name === "and" || node.name === "or")
    return { ...node, args: node.args.map((arg) => withSidesApart(arg, pairs)) };
  const [first, second] = node.args;
  if (!["=", "<=>"].includes(node.name) || first?.kind !== "column" || second?.kind !== "column") return node;
  const origin = first.origin?.();
  if (origin === undefined || origin !== second.origin?.() || first.parts.join() !== second.parts.join()) return node;
  const matches = [pairs.left, pairs.right].flatMap((side) => matchColumn(first.parts, outputOf(side), first) ?? []);
  const args = matches.filter(({ path }) => path.length === 0).map(({ column }) => column);
  return args.length === 2 ? { ...node, args } : node;
}

function joinUsing(node: ParsedJoin, left: LogicalPlan, right: LogicalPlan): LogicalPlan {
  const shared = (): string[] => {
    const names = outputOf(left).map(({ name }) => name);
    return [...new Set(names)].filter((name) => columnsNamed(outputOf(right), name).length > 0);
  };
  const names = node.using === "natural" ? shared() : (node.using ?? []);
  const keys = names.map((name) => [usingKey(name, left, "left", node), usingKey(name, right, "right", node)] as const);
  const condition = conjunction(keys.map((pair) => callOf("=", pair, node)));
  const join: Join = { kind: "join", joinType: node.joinType, left, right, condition };
  const joined = (key: Attribute): Attribute => outputOf(join).find(({ id }) => id === key.id) ?? key;
  const merged = keys.map(([leftKey, rightKey]): NamedExpression => {
    if (node.joinType !== "fullOuter") return joined(node.joinType === "rightOuter" ? rightKey : leftKey);
    return alias(callOf("coalesce", [joined(leftKey), joined(rightKey)]), leftKey.name);
  });
  const keyIds = idsOf(keys.flat());
  const list = [...merged, ...outputOf(join).filter(({ id }) => !keyIds.has(id))];
  return { kind: "project", list, child: join, mergesKeys: true };
}

function usingKey(name: string, side: LogicalPlan, sideName: string, node: ParsedJoin): Attribute {
  const columns = outputOf(side);
  const [key] = columnsNamed(columns, name);
  if (key !== undefined && matchColumn([name], columns, node) !== undefined) return key;
  const names = columns.map((column) => quoteName(column.name)).join(", ");
  const message = `USING column ${quoteName(name)} is not on the ${sideName} side of the join, which has [${names}].`;
  throw analysisError("UNRESOLVED_USING_COLUMN_FOR_JOIN", message, node);
}

function lateralJoin(node: ParsedJoin, left: LogicalPlan, context: Context): LogicalPlan {
  const { joinType } = node;
  if (joinType !== "inner" && joinType !== "cross" && joinType !== "leftOuter") {
    throw analysisError("INVALID_LATERAL_JOIN_TYPE", "Only an inner, cross or left join can be LATERAL.", node);
  }
  const generated = lateralGenerator(node, left, context);
  if (generated !== undefined) return generated;
  const right = analyzeInner(node.right, scopeOf(left, context));
  const outer = outerColumnsOf(right);
  if (outer.length === 0) return joinOn(node, left, right, context);
  const pairs: Join = { kind: "join", joinType: "inner", left, right, condition: undefined };
  const condition = node.condition && resolveCondition(node.condition, pairs, context);
  return overProvided(left, outer, (input) => ({ kind: "lateralJoin", joinType, left: input, right, condition }));
}

/** `LATERAL explode(a) t(x)` needs no join. */
function lateralGenerator(node: ParsedJoin, left: LogicalPlan, context: Context): LogicalPlan | undefined {
  const [qualifier, renamed] =
    node.right.kind === "alias" ? [node.right.name, node.right.child] : [undefined, node.right];
  const [names, source] = renamed.kind === "toDF" ? [renamed.names, renamed.child] : [undefined, renamed];
  if (source.kind !== "tableFunction") return undefined;
  const call: ParsedExpression = { ...source, kind: "function" };
  const outer = node.joinType === "leftOuter";
  const condition = node.condition?.kind === "literal" && node.condition.value === true ? undefined : node.condition;
  if (!isGenerator(call) || (outer && condition !== undefined)) return undefined;
  const plan = generateOver(left, call, context, { names, qualifier, outer });
  return condition === undefined ? plan : filterOver(plan, resolve(condition, scopeOf(plan, context)), condition);
}
