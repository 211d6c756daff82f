import { isConstant } from "../functions/constants.ts";
import {
  type AggregateFunction,
  type Aggregator,
  type Buffer,
  type SqlContext,
  nameArguments,
} from "../functions/definition.ts";
import { definitionOf } from "../functions/registry.ts";
import type { AggregateCall } from "../tree/expression.ts";
import { type CallLike, callInfo, expressionSql } from "./expression.ts";
import { share, typed } from "./sql-text.ts";

export interface AggregateSql {
  /** `update` aggregates input rows, and `merge(column)` values of that buffer. Both are still to be cast to `type`. */
  readonly buffers: readonly Buffer[];
  /** The aggregate's value, from the columns that hold its buffers. */
  result(columns: readonly string[]): string;
}

/** It applies the call's FILTER. DISTINCT is for the planner to rewrite. */
export function aggregateSql(call: AggregateCall, context: SqlContext): AggregateSql {
  return aggregateOver(call, context, call.filter && expressionSql(call.filter, context), "");
}

/** `over` is an OVER clause, or empty. */
export function aggregateOver(
  call: CallLike,
  context: SqlContext,
  filter: string | undefined,
  over: string,
): AggregateSql {
  const definition = aggregateDefinition(call.name);
  const info = callInfo(call, context);
  const aggregator: Aggregator = (sql, where) => {
    const conditions = [filter, where].filter((condition) => condition !== undefined);
    return `${sql}${conditions.length === 0 ? "" : ` FILTER (WHERE ${conditions.join(" AND ")})`}${over}`;
  };
  // DuckDB computes an aggregate's arguments before its FILTER, where Spark skips the row, errors and all.
  const args = call.args.map((arg) => {
    const sql = expressionSql(arg, context);
    const safe = filter === undefined || arg.kind === "attribute" || isConstant(arg);
    return safe ? sql : `CASE WHEN ${filter} THEN ${sql} END`;
  });
  return {
    buffers: definition.buffers(nameArguments(definition.params, args), aggregator, { ...info, isWindow: over !== "" }),
    result: (columns) =>
      typed(
        share(columns, (...names) => definition.result?.(info, ...names) ?? names[0] ?? "NULL"),
        call.type,
      ),
  };
}

function aggregateDefinition(name: string): AggregateFunction {
  const definition = definitionOf(name);
  if (definition.kind !== "aggregate") throw new Error(`${name} is not an aggregate function.`);
  return definition;
}
