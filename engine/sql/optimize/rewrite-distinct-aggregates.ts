// Leaves each aggregate with at most one set of DISTINCT arguments, which the planner can handle. With several, each
// row is written once per set, and a first aggregate removes the duplicates of all sets together.
import { alias, intLiteral, literal, newAttribute, predicate, toAttribute } from "../tree/builders.ts";
import { canonicalExpression } from "../tree/canonical.ts";
import type { AggregateCall, Alias, Attribute, Expression } from "../tree/expression.ts";
import { nodesOfKind, referencesOf, replaceNodes } from "../tree/expressions.ts";
import type { Aggregate, LogicalPlan } from "../tree/plan.ts";
import { replaceAttributes, transformPlanUp } from "../tree/plans.ts";
import { INTEGER } from "../types/data-type.ts";
import { aggregate, byPosition, distinctExpressions, ifElse, mapList, partition } from "./build.ts";
import { aggregateCall, orEmptyResult } from "./functions.ts";

const IGNORE_DUPLICATES = new Set(["min", "max", "collect_set", "bit_and", "bit_or", "bool_and", "bool_or"]);

export function rewriteDistinctAggregates(plan: LogicalPlan): LogicalPlan {
  return transformPlanUp(plan, (node) => {
    if (node.kind !== "aggregate" || !callsOf(node).some((each) => each.distinct)) return node;
    const plain = mapCalls(node, withoutFilter);
    const sets = new Set(callsOf(plain).flatMap((each) => (each.distinct ? setKey(each) : [])));
    return sets.size > 1 ? expandSets(plain, [...sets]) : plain;
  });
}

/** The arguments whose values must differ. The others are constants, such as a percentile's fraction. */
export function distinctArguments({ args }: AggregateCall): Expression[] {
  return args.filter((arg, index) => index === 0 || arg.kind !== "literal");
}

/** The call without DISTINCT, over the columns that hold its distinct arguments. */
export function overColumns(call: AggregateCall, columnOf: (arg: Expression) => Attribute): AggregateCall {
  const varying = distinctArguments(call);
  return { ...call, distinct: false, args: call.args.map((arg) => (varying.includes(arg) ? columnOf(arg) : arg)) };
}

function callsOf(plan: Aggregate): AggregateCall[] {
  return distinctExpressions(nodesOfKind(plan.list, "aggregateCall"));
}

function mapCalls(plan: Aggregate, change: (call: AggregateCall) => Expression): Aggregate {
  const inExpression = (expression: Expression): Expression =>
    replaceNodes(expression, (node) => (node.kind === "aggregateCall" ? change(node) : undefined));
  return { ...plan, list: mapList(plan.list, inExpression) };
}

function withoutFilter(call: AggregateCall): AggregateCall {
  const { filter, distinct, name, args } = call;
  if (distinct && IGNORE_DUPLICATES.has(name)) return { ...call, distinct: false };
  if (!distinct || filter === undefined) return call;
  const varying = distinctArguments(call);
  return { ...call, filter: undefined, args: args.map((arg) => (varying.includes(arg) ? ifElse(filter, arg) : arg)) };
}

function setKey(call: AggregateCall): string {
  return [...new Set(distinctArguments(call).map((arg) => canonicalExpression(arg)))].sort().join();
}

function expandSets(plan: Aggregate, sets: readonly string[]): LogicalPlan {
  const keys = referencesOf(plan.grouping);
  const [distinctCalls, regularCalls] = partition(callsOf(plan), (each) => each.distinct);
  const values = distinctExpressions(distinctCalls.flatMap(distinctArguments));
  const valueColumns = new Map(
    values.map((value) => [canonicalExpression(value), newAttribute(nameOf(value), value.type)]),
  );
  const inputs = referencesOf(regularCalls);
  const inputColumns = inputs.map((input) => newAttribute(input.name, input.type));
  const gid = newAttribute("gid", INTEGER, false);
  const isSet = (number: number): Expression => predicate("=", gid, intLiteral(number));
  const nullFor = ({ type }: Expression): Expression => literal(null, type);

  const setRows = sets.map((set, index) => {
    const members = distinctCalls.filter((each) => setKey(each) === set).flatMap(distinctArguments);
    const memberKeys = new Set(members.map((member) => canonicalExpression(member)));
    const own = values.map((value) => (memberKeys.has(canonicalExpression(value)) ? value : nullFor(value)));
    return [...keys, ...own, intLiteral(index + 1), ...inputs.map(nullFor)];
  });
  const regularRow = [...keys, ...values.map(nullFor), intLiteral(0), ...inputs];
  const innerKeys = [...keys, ...valueColumns.values(), gid];
  const expanded: LogicalPlan = {
    kind: "expand",
    child: plan.child,
    projections: regularCalls.length === 0 ? setRows : [regularRow, ...setRows],
    output: [...innerKeys, ...inputColumns],
  };

  const regularResults = new Map<string, Alias>();
  for (const each of regularCalls) {
    const moved = replaceAttributes(each, byPosition(inputs, inputColumns)) as AggregateCall;
    const filter = moved.filter === undefined ? isSet(0) : predicate("and", isSet(0), moved.filter);
    regularResults.set(canonicalExpression(each), alias({ ...moved, filter }, each.name));
  }
  const outer = mapCalls(plan, (each) => {
    if (each.distinct) {
      const plain = overColumns(each, (arg) => valueColumns.get(canonicalExpression(arg))!);
      return { ...plain, filter: isSet(sets.indexOf(setKey(each)) + 1) };
    }
    const result = toAttribute(regularResults.get(canonicalExpression(each))!);
    return orEmptyResult({ ...aggregateCall("first", result), filter: isSet(0) }, each);
  });
  return { ...outer, child: aggregate(expanded, innerKeys, [...innerKeys, ...regularResults.values()]) };
}

function nameOf(value: Expression): string {
  return value.kind === "attribute" ? value.name : "_distinct";
}
