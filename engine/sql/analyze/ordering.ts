// ORDER BY, SORT BY and DISTRIBUTE BY.
import { alias, toAttribute } from "../tree/builders.ts";
import type { Expression, NamedExpression, SortOrder } from "../tree/expression.ts";
import { outputOf } from "../tree/output.ts";
import type { ParsedExpression, Positioned } from "../tree/parsed-expression.ts";
import type { DistributeBy, OrderBy } from "../tree/parsed-plan.ts";
import type { LogicalPlan } from "../tree/plan.ts";
import { isNondeterministic, project } from "./build.ts";
import { checkOrderable, checkRowWise } from "./checks.ts";
import { columnsNamed } from "./columns.ts";
import { analysisError, hasClass } from "./errors.ts";
import { ordinalOf } from "./grouping-keys.ts";
import { hideAdded } from "./provide.ts";
import { reachFor, reachingScope } from "./reach.ts";
import { analyzeChild, type Context, lookupIn, resolve, sameName, type Scope } from "./scope.ts";

function asOrder(item: ParsedExpression): SortOrder<ParsedExpression> {
  return item.kind === "ordered" ? item : { child: item, ascending: true, nullsFirst: true };
}

export function analyzeOrderBy(node: OrderBy, context: Context): LogicalPlan {
  const child = analyzeChild(node.child, context);
  const output = outputOf(child);
  const written = node.order.map(asOrder);
  const items = written.flatMap((item): SortOrder<ParsedExpression>[] => {
    const key = item.child;
    const isAll = written.length === 1 && key.kind === "column" && sameName(key.parts.join("."), "all");
    if (isAll && columnsNamed(output, "all").length === 0) return output.map((column) => ({ ...item, child: column }));
    const ordinal = ordinalOf(key);
    if (ordinal === undefined) return [item];
    const column = output[ordinal - 1];
    if (column !== undefined) return [{ ...item, child: column }];
    const message = `ORDER BY position ${ordinal} is not in select list (valid range is [1, ${output.length}]).`;
    throw analysisError("ORDER_BY_POS_OUT_OF_RANGE", message, key);
  });
  return overKeys(child, items, context, (order, input) => {
    for (const [index, item] of order.entries()) checkOrderable(item.child, items[index]?.child ?? node);
    return { kind: "sort", order, global: node.global, child: input };
  });
}

export function checkPartitionCount(count: number | undefined, at: Positioned): void {
  if (count === undefined || (Number.isInteger(count) && count > 0)) return;
  throw analysisError(null, `The number of partitions must be a positive whole number, but it is ${count}.`, at);
}

export function distribute(
  child: LogicalPlan,
  node: Omit<DistributeBy, "kind" | "child">,
  context: Context,
  rebalance = false,
): LogicalPlan {
  const { numPartitions, byRange } = node;
  checkPartitionCount(numPartitions, node);
  if (!byRange) for (const key of node.keys) if (key.kind === "ordered") resolve(key, reachingScope(child, context));
  return overKeys(child, node.keys.map(asOrder), context, (order, input) => {
    if (byRange) for (const item of order) checkOrderable(item.child, node);
    const partitioning = byRange ? { keys: [], order } : { keys: order.map((item) => item.child), order: [] };
    return { kind: "repartitionByExpression", ...partitioning, numPartitions, rebalance, child: input };
  });
}

/** A name that is ambiguous in the output may be clear in the input, as in `SELECT id, id AS id … ORDER BY id`. */
function sortingScope(child: LogicalPlan, context: Context): Scope {
  const scope = reachingScope(child, context);
  if (child.kind !== "project") return scope;
  const lookup: Scope["lookup"] = (reference) => {
    try {
      return scope.lookup(reference);
    } catch (error) {
      const found = hasClass(error, "AMBIGUOUS_REFERENCE") ? lookupIn(child.child, reference) : undefined;
      if (found === undefined) throw error;
      return found;
    }
  };
  return { ...scope, lookup };
}

/** Builds a node from keys that may need more than the child's output. Its own output is the child's. */
function overKeys(
  child: LogicalPlan,
  items: readonly SortOrder<ParsedExpression>[],
  context: Context,
  build: (order: readonly SortOrder[], input: LogicalPlan) => LogicalPlan,
): LogicalPlan {
  const scope = sortingScope(child, context);
  const at = items[0]?.child ?? {};
  const reached = reachFor(
    child,
    items.map((item) => resolve(item.child, scope)),
    at,
  );
  const computed: NamedExpression[] = [];
  const order = items.map(({ ascending, nullsFirst, child: written }, index) => {
    let key: Expression = reached.expressions[index] ?? resolve(written, scope);
    // A random key must not change between sampling, shuffling and sorting.
    checkRowWise(key, "A sort or partitioning key", written);
    if (isNondeterministic(key)) {
      const column = alias(key, "_nondeterministic");
      computed.push(column);
      key = toAttribute(column);
    }
    return { child: key, ascending, nullsFirst };
  });
  const input =
    computed.length === 0 ? reached.input : project([...outputOf(reached.input), ...computed], reached.input);
  return hideAdded(build(order, input), child, input);
}
