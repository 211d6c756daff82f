import type { SqlPosition } from "../../errors.ts";
import type { DataType } from "../types/data-type.ts";
import type { Attribute, Literal, SortOrder, UserFunction, WindowFrame } from "./expression.ts";
import type { ParsedPlan } from "./parsed-plan.ts";
import type { LogicalPlan } from "./plan.ts";

export interface Positioned {
  readonly position?: SqlPosition | undefined;
}

/** A column, lambda parameter or nested field, by name. */
export interface ColumnName extends Positioned {
  readonly kind: "column";
  readonly parts: readonly string[];
  /** For `df.col("a")`: gives the analyzed plan of `df`, which tells the two sides of a self-join apart. */
  readonly origin?: (() => LogicalPlan) | undefined;
}

/** `*`, `t.*` or `struct.*`. */
export interface Star extends Positioned {
  readonly kind: "star";
  readonly target: readonly string[];
  readonly except?: readonly (readonly string[])[] | undefined;
  /** For `colRegex`: only the columns whose whole name matches. */
  readonly pattern?: string | undefined;
  readonly origin?: (() => LogicalPlan) | undefined;
}

export interface WindowSpec {
  /** A window of the WINDOW clause. */
  readonly name?: string | undefined;
  readonly partitionBy: readonly ParsedExpression[];
  readonly orderBy: readonly SortOrder<ParsedExpression>[];
  readonly frame?: WindowFrame<ParsedExpression> | undefined;
}

/** An operator or a function of any kind. */
export interface FunctionCall extends Positioned {
  readonly kind: "function";
  readonly name: string;
  readonly args: readonly ParsedExpression[];
  readonly distinct?: boolean | undefined;
  readonly filter?: ParsedExpression | undefined;
  readonly ignoreNulls?: boolean | undefined;
  readonly withinGroup?: readonly SortOrder<ParsedExpression>[] | undefined;
}

export interface Over extends Positioned {
  readonly kind: "over";
  readonly child: ParsedExpression;
  readonly window: WindowSpec;
}

/** A generator takes several names. */
export interface ParsedAlias extends Positioned {
  readonly kind: "as";
  readonly child: ParsedExpression;
  readonly names: readonly string[];
}

export interface ParsedCast extends Positioned {
  readonly kind: "castTo";
  readonly child: ParsedExpression;
  readonly type: DataType;
  readonly mode: "ansi" | "try";
}

/** `child[key]` or `child.key`, on an array, map or struct. */
export interface Extract extends Positioned {
  readonly kind: "extract";
  readonly child: ParsedExpression;
  readonly key: ParsedExpression;
}

/** `withField`, or `dropFields` when there is no value. */
export interface UpdateField extends Positioned {
  readonly kind: "updateField";
  readonly child: ParsedExpression;
  readonly path: readonly string[];
  readonly value: ParsedExpression | undefined;
}

/** Its body names the parameters as columns. */
export interface ParsedLambda extends Positioned {
  readonly kind: "arrow";
  readonly parameters: readonly string[];
  readonly body: ParsedExpression;
}

export interface ParsedSubquery extends Positioned {
  readonly kind: "query";
  readonly form: "scalar" | "exists" | "in";
  readonly plan: ParsedPlan;
  readonly values: readonly ParsedExpression[];
}

/** `col.desc()`. It stands only in lists that sort. */
export interface Ordered extends SortOrder<ParsedExpression>, Positioned {
  readonly kind: "ordered";
}

/** A date or timestamp as written, since its value can depend on the session's time zone. */
export interface DatetimeLiteral extends Positioned {
  readonly kind: "datetime";
  readonly type: DataType;
  readonly text: string;
}

export interface ParsedUdfCall extends Positioned {
  readonly kind: "udfCall";
  readonly udf: UserFunction;
  readonly args: readonly ParsedExpression[];
}

/** An expression as SQL text or a Column gives it. */
export type ParsedExpression =
  | (Literal & Positioned)
  | (Attribute & Positioned)
  | ColumnName
  | Star
  | FunctionCall
  | Over
  | ParsedAlias
  | ParsedCast
  | Extract
  | UpdateField
  | ParsedLambda
  | ParsedSubquery
  | Ordered
  | DatetimeLiteral
  | ParsedUdfCall;
