import { functionNames } from "../sql/functions/registry.ts";
import { parseExpression } from "../sql/parse/parse.ts";
import { fn } from "../sql/tree/parsed-builders.ts";
import type { DataType } from "../sql/types/data-type.ts";
import { builtinCall } from "./builtin-call.ts";
import type { BuiltinFunctions } from "./builtin-functions.ts";
import { Column, type ColumnOrName, type Operand, toExpression, valueExpression } from "./column.ts";
import { type RowFunction, type UserDefinedFunction, userFunction } from "./udf.ts";

type Columns = readonly (ColumnOrName | readonly ColumnOrName[])[];

/** The members of `F` that SQL has no function for, or whose arguments differ from SQL's. */
export interface ColumnFunctions {
  /** The column with this name. Dots reach into structs: put a name that holds one in backticks. */
  col(name: string): Column;
  /** The same as `col`. */
  column(name: string): Column;
  /** A constant. A whole number is an INT, or a BIGINT if it needs to be, and any other is a DOUBLE. */
  lit(value: Operand): Column;
  /** A column from a SQL expression. */
  expr(sql: string): Column;
  /** Starts a CASE. Go on with `.when(…)` and `.otherwise(…)`. */
  when(condition: Column, value: Operand): Column;
  /** Sorts upward, with nulls first. */
  asc(col: ColumnOrName): Column;
  asc_nulls_first(col: ColumnOrName): Column;
  asc_nulls_last(col: ColumnOrName): Column;
  /** Sorts downward, with nulls last. */
  desc(col: ColumnOrName): Column;
  desc_nulls_first(col: ColumnOrName): Column;
  desc_nulls_last(col: ColumnOrName): Column;
  /** The number of rows in which the column is not null, or of all rows for "*". */
  count(col: ColumnOrName | number): Column;
  /** The number of distinct values, or of distinct combinations without a null. */
  count_distinct(...cols: Columns): Column;
  /** The same as `count_distinct`. */
  countDistinct(...cols: Columns): Column;
  /** The sum of the distinct values. */
  sum_distinct(col: ColumnOrName): Column;
  /** Joins the distinct values with a delimiter. */
  listagg_distinct(col: ColumnOrName, delimiter?: Operand): Column;
  /** A struct whose fields are named after the columns. */
  struct(...cols: Columns): Column;
  /** A map from keys and values in turn. */
  create_map(...cols: Columns): Column;
  /** 1 if a cube or rollup has aggregated over this column, else 0. */
  grouping(col: ColumnOrName): Column;
  /** The bits of `grouping` for all the grouping columns. */
  grouping_id(...cols: Columns): Column;
  /** Takes spaces, or the characters of `trim`, off both ends. */
  trim(col: ColumnOrName, trim?: ColumnOrName): Column;
  /** Takes spaces, or the characters of `trim`, off the start. */
  ltrim(col: ColumnOrName, trim?: ColumnOrName): Column;
  /** Takes spaces, or the characters of `trim`, off the end. */
  rtrim(col: ColumnOrName, trim?: ColumnOrName): Column;
  /** The value in the frame's row number `offset`, from 1. */
  nth_value(col: ColumnOrName, offset: number, ignoreNulls?: boolean): Column;
  /** Calls a built-in or registered function by name. */
  call_function(name: string, ...cols: readonly ColumnOrName[]): Column;
  /** The same as `call_function`. */
  call_udf(name: string, ...cols: readonly ColumnOrName[]): Column;
  /** Marks a DataFrame as small enough to send whole to every task of a join. */
  broadcast<Frame extends { hint(name: string): unknown }>(df: Frame): Frame;
  /** Wraps a function of one row's values, whose result has `returnType`: "string" unless given. */
  udf(body: RowFunction, returnType?: string | DataType): UserDefinedFunction;
}

export type Functions = ColumnFunctions & Omit<BuiltinFunctions, keyof ColumnFunctions>;

const col = (column: ColumnOrName): Column => new Column(toExpression(column));
const call = (name: string, ...cols: Columns): Column => new Column(fn(name, ...cols.flat().map(toExpression)));
const countDistinct = (...cols: Columns): Column => distinct(call("count", ...cols));

function distinct({ expression }: Column): Column {
  return new Column(expression.kind === "function" ? { ...expression, distinct: true } : expression);
}

function trimming(name: string): ColumnFunctions["trim"] {
  return (column, characters) => (characters === undefined ? call(name, column) : call(name, characters, column));
}

const COLUMN_FUNCTIONS: ColumnFunctions = {
  col,
  column: col,
  lit: (value) => new Column(valueExpression(value)),
  expr: (sql) => new Column(parseExpression(sql)),
  when: (condition, value) => new Column(fn("case", toExpression(condition), valueExpression(value))),
  asc: (column) => col(column).asc(),
  asc_nulls_first: (column) => col(column).asc_nulls_first(),
  asc_nulls_last: (column) => col(column).asc_nulls_last(),
  desc: (column) => col(column).desc(),
  desc_nulls_first: (column) => col(column).desc_nulls_first(),
  desc_nulls_last: (column) => col(column).desc_nulls_last(),
  count: (column) => {
    const isAll = typeof column !== "number" && toExpression(column).kind === "star";
    return builtinCall("count", [isAll ? 1 : column]);
  },
  count_distinct: countDistinct,
  countDistinct,
  sum_distinct: (column) => distinct(call("sum", column)),
  listagg_distinct: (column, delimiter) => distinct(builtinCall("listagg", [column, delimiter])),
  struct: (...cols) => call("struct", ...cols),
  create_map: (...cols) => call("map", ...cols),
  grouping: (column) => call("grouping", column),
  grouping_id: (...cols) => call("grouping_id", ...cols),
  trim: trimming("trim"),
  ltrim: trimming("ltrim"),
  rtrim: trimming("rtrim"),
  nth_value: (column, offset, ignoreNulls) =>
    new Column({ ...fn("nth_value", toExpression(column), valueExpression(offset)), ignoreNulls }),
  call_function: call,
  call_udf: call,
  broadcast: (df) => df.hint("broadcast") as typeof df,
  udf: userFunction,
};

const builtins = functionNames().map((name) => [name, (...args: readonly unknown[]) => builtinCall(name, args)]);

/** Spark's functions, with PySpark's names. */
export const F: Functions = Object.freeze({ ...Object.fromEntries(builtins), ...COLUMN_FUNCTIONS });
