// Plans an aggregate as a partial one before the shuffle and a final one after it.
import { aggregateSql } from "../codegen/aggregate.ts";
import { distinctExpressions, partition, splitAggregate } from "../optimize/build.ts";
import { distinctArguments, overColumns } from "../optimize/rewrite-distinct-aggregates.ts";
import { alias, literal, newAttribute, toAttribute } from "../tree/builders.ts";
import { semanticEquals } from "../tree/canonical.ts";
import type { AggregateCall, NamedExpression } from "../tree/expression.ts";
import { distinctById, referencesOf, replaceNodes } from "../tree/expressions.ts";
import type * as logical from "../tree/plan.ts";
import type { AggregatePart, HashAggregate, PhysicalPlan } from "./physical.ts";

export function planAggregate(plan: logical.Aggregate, child: PhysicalPlan): HashAggregate {
  const { list: results, child: bare } = splitAggregate(plan);
  const keys = referencesOf(plan.grouping);
  const parts = bare.list.flatMap((item) =>
    item.kind === "alias" ? partOf(item.child as AggregateCall, toAttribute(item)) : [],
  );
  const [distinct, regular] = partition(parts, ({ call }) => call.distinct);
  const partial = distinct.length === 0 ? phase(child, keys, regular) : withDistinct(child, keys, regular, distinct);
  return { ...merged(partial), results, output: results.map(toAttribute) };
}

/** Groups by the distinct arguments too, so that each value is left once, and then aggregates those. */
function withDistinct(
  child: PhysicalPlan,
  keys: readonly NamedExpression[],
  regular: readonly AggregatePart[],
  distinct: readonly AggregatePart[],
): HashAggregate {
  const values = distinctExpressions(distinct.flatMap(({ call }) => distinctArguments(call))).map((value) =>
    value.kind === "attribute" ? value : alias(value, "_distinct"),
  );
  const unique = merged(phase(child, distinctById([...keys, ...values]), regular));
  const overValues = distinct.map((part) => {
    const call = overColumns(part.call, (arg) => toAttribute(values.find((value) => semanticEquals(value, arg))!));
    return { ...part, call: { ...call, distinct: true } };
  });
  return phase(unique, keys, [...unique.parts, ...overValues]);
}

function phase(child: PhysicalPlan, keys: readonly NamedExpression[], parts: readonly AggregatePart[]): HashAggregate {
  const output = [...keys.map(toAttribute), ...parts.flatMap(({ buffers }) => buffers)];
  return { kind: "hashAggregate", child, keys, parts, needsGroups: false, results: undefined, output };
}

function merged(partial: HashAggregate): HashAggregate {
  const parts = partial.parts.map((part) => ({ ...part, mode: "merge" as const }));
  return { ...phase(partial, partial.keys.map(toAttribute), parts), needsGroups: true };
}

function partOf(call: AggregateCall, result: AggregatePart["result"]): AggregatePart {
  // Only the buffers' types are wanted, and those depend on no subquery's value, nor on the clock.
  const typed = replaceNodes(call, (node) => (node.kind === "subquery" ? literal(null, node.type) : undefined));
  const { buffers } = aggregateSql(typed as AggregateCall, { timeZone: "UTC", now: 0n });
  return { call, mode: "update", result, buffers: buffers.map(({ type }) => newAttribute(call.name, type)) };
}
