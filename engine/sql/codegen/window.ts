import { type SqlContext, nameArguments } from "../functions/definition.ts";
import { definitionOf } from "../functions/registry.ts";
import type { FrameBound, Literal, SortOrder, WindowCall } from "../tree/expression.ts";
import { MICROS_PER_DAY } from "../types/calendar.ts";
import { isDatetime } from "../types/data-type.ts";
import { aggregateOver } from "./aggregate.ts";
import { callInfo, expressionSql } from "./expression.ts";
import { literalSql } from "./literal.ts";
import { fieldOf, typed } from "./sql-text.ts";
import { wallClockSql } from "./time-zone.ts";

/** A window or aggregate function with its OVER clause. A nested order key must have been through `orderKeySql`. */
export function windowSql(call: WindowCall, context: SqlContext): string {
  const definition = definitionOf(call.name);
  const framed = definition.kind !== "window" || definition.frame === undefined;
  const over = ` OVER (${windowClause(call, framed, context)})`;
  if (definition.kind !== "window") {
    const aggregate = aggregateOver(call, context, undefined, over);
    return aggregate.result(aggregate.buffers.map(({ update, type }) => typed(update, type)));
  }
  const args = nameArguments<string, never>(
    definition.params,
    call.args.map((arg) => expressionSql(arg, context)),
  );
  const nulls = call.ignoreNulls ? " IGNORE NULLS" : "";
  return typed(definition.sql(args, { over, nulls }, callInfo(call, context)), call.type);
}

function windowClause({ partitionBy, orderBy, frame }: WindowCall, framed: boolean, context: SqlContext): string {
  const clauses: string[] = [];
  if (partitionBy.length > 0)
    clauses.push(`PARTITION BY ${partitionBy.map((key) => expressionSql(key, context)).join(", ")}`);
  if (orderBy.length > 0)
    clauses.push(`ORDER BY ${orderBy.map((order) => orderSql(order, movesByDays(frame), context)).join(", ")}`);
  if (framed) {
    const onDates = frame.unit === "range" && orderBy.some(({ child }) => isDatetime(child.type));
    // DuckDB's parser refuses an empty frame that has CURRENT ROW on the wrong side.
    const zero = onDates ? "to_days(0)" : "0";
    const start =
      frame.start.kind === "currentRow" && frame.end.kind === "preceding"
        ? `${zero} PRECEDING`
        : boundSql(frame.start, onDates);
    const end =
      frame.end.kind === "currentRow" && frame.start.kind === "following"
        ? `${zero} FOLLOWING`
        : boundSql(frame.end, onDates);
    clauses.push(`${frame.unit} BETWEEN ${start} AND ${end}`);
  }
  return clauses.join(" ");
}

/** Whole days and months are measured on the wall clock, where a day may have 23 or 25 hours. */
function movesByDays({ unit, start, end }: WindowCall["frame"]): boolean {
  const offsets = [start, end].flatMap((bound) => ("offset" in bound ? [bound.offset.value] : []));
  return (
    unit === "range" &&
    offsets.length > 0 &&
    offsets.every((size) => typeof size !== "bigint" || size % MICROS_PER_DAY === 0n)
  );
}

function orderSql({ child, ascending, nullsFirst }: SortOrder, onWallClock: boolean, context: SqlContext): string {
  const sql = expressionSql(child, context);
  const key = onWallClock ? wallClockSql(sql, child.type, context.timeZone) : sql;
  return `${key} ${ascending ? "ASC" : "DESC"} NULLS ${nullsFirst ? "FIRST" : "LAST"}`;
}

function boundSql(bound: FrameBound<Literal>, onDates: boolean): string {
  switch (bound.kind) {
    case "unboundedPreceding":
      return "UNBOUNDED PRECEDING";
    case "unboundedFollowing":
      return "UNBOUNDED FOLLOWING";
    case "currentRow":
      return "CURRENT ROW";
    default:
      return `${offsetSql(bound.offset, onDates)} ${bound.kind}`;
  }
}

function offsetSql({ value, type }: Literal, onDates: boolean): string {
  const sql = literalSql(value, type);
  if (!onDates) return sql;
  switch (type.kind) {
    case "yearMonthInterval":
      return `to_months(${sql})`;
    case "dayTimeInterval":
      return `to_microseconds(${sql})`;
    case "calendarInterval":
      return `(to_months(${fieldOf(sql, 0)}) + to_days(${fieldOf(sql, 1)}) + to_microseconds(${fieldOf(sql, 2)}))`;
    default:
      return `to_days(CAST(${sql} AS INTEGER))`;
  }
}
