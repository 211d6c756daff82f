import { illegalArgument } from "../../errors.ts";
import type { Query } from "../../sql/session/query.ts";
import type { ParsedExpression } from "../../sql/tree/parsed-expression.ts";
import type { ParsedPlan } from "../../sql/tree/parsed-plan.ts";
import { toExpression, type ColumnOrName } from "../column.ts";
import { partitionCount } from "../rdd/arguments.ts";
import { expressionsOf, flatten, isPlainObject, keywords, type Many } from "./arguments.ts";

export interface SortOptions {
  /** For all columns, or for each. */
  readonly ascending?: boolean | readonly boolean[];
}

/** A number is a column's position from 1, and sorts descending if it is negative. */
export type SortKeys = Many<ColumnOrName | number | SortOptions>;

export function sortPlan(input: Query, given: SortKeys, global: boolean): ParsedPlan {
  const args = flatten(given);
  const { ascending = true } = isPlainObject(args.at(-1)) ? keywords<SortOptions>(["ascending"], args.pop()) : {};
  if (args.length === 0) throw illegalArgument("Give at least one column to sort by.");
  if (Array.isArray(ascending) && ascending.length !== args.length) {
    throw illegalArgument(`There are ${args.length} columns to sort by, but ${ascending.length} values of ascending.`);
  }
  const order = (args as (ColumnOrName | number)[]).map((key, index) => {
    const expression = typeof key === "number" ? columnAt(input, Math.abs(key)) : toExpression(key);
    const isAscending: unknown = Array.isArray(ascending) ? ascending[index] : ascending;
    return isAscending && !(typeof key === "number" && key < 0) ? expression : descending(expression);
  });
  return { kind: "orderBy", order, global, child: input.asChild };
}

function descending(expression: ParsedExpression): ParsedExpression {
  const child = expression.kind === "ordered" ? expression.child : expression;
  return { kind: "ordered", child, ascending: false, nullsFirst: false };
}

export function columnAt({ output }: Query, position: number): ParsedExpression {
  const column = output[position - 1];
  if (column === undefined)
    throw illegalArgument(`A column's position is from 1 to ${output.length}, not ${position}.`);
  return column;
}

export function repartitionPlan(child: ParsedPlan, given: Many<number | ColumnOrName>, byRange: boolean): ParsedPlan {
  const args = flatten(given);
  const numPartitions = typeof args[0] === "number" ? partitionCount(args.shift()) : undefined;
  const keys = expressionsOf(args as ColumnOrName[]);
  if (keys.length > 0) return { kind: "distributeBy", keys, numPartitions, byRange, child };
  if (byRange || numPartitions === undefined) throw illegalArgument("Give at least one column to partition by.");
  return { kind: "repartition", numPartitions, shuffle: true, child };
}
