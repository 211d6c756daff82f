import type { UserFunction } from "../sql/tree/expression.ts";
import type { DataType } from "../sql/types/data-type.ts";
import { Column, type ColumnOrName, toDataType, toExpression } from "./column.ts";
import { Captured } from "./rdd/plan.ts";

/** A JavaScript function that queries can call. Call it with columns to get a column. */
export interface UserDefinedFunction {
  (...cols: readonly ColumnOrName[]): Column;
  readonly udf: UserFunction;
  /** The same function, marked so that the optimizer neither moves nor shares its calls. */
  asNondeterministic(): UserDefinedFunction;
}

// Method syntax makes the parameters bivariant, so that a function may declare the types that it expects.
export type RowFunction = { call(...values: unknown[]): unknown }["call"];

export function userFunction(body: RowFunction, returnType: string | DataType = "string"): UserDefinedFunction {
  if (typeof body !== "function") throw new TypeError("F.udf takes a function, and then its result's type.");
  const captured = new Captured(body);
  const handle = { packed: () => captured.read() };
  return callable({ name: body.name || "<lambda>", returnType: toDataType(returnType), deterministic: true, handle });
}

export function callable(udf: UserFunction): UserDefinedFunction {
  const call = (...cols: readonly ColumnOrName[]): Column =>
    new Column({ kind: "udfCall", udf, args: cols.map(toExpression) });
  return Object.assign(call, { udf, asNondeterministic: () => callable({ ...udf, deterministic: false }) });
}
