import type { SqlPosition } from "../../errors.ts";
import type { DataType } from "../types/data-type.ts";
import type { Value } from "../types/value.ts";
import type { LogicalPlan } from "./plan.ts";

interface Typed {
  readonly type: DataType;
  readonly nullable: boolean;
}

export interface Literal extends Typed {
  readonly kind: "literal";
  readonly value: Value;
}

/** A column of a child plan. Its id is its identity; the name is for people. */
export interface Attribute extends Typed {
  readonly kind: "attribute";
  readonly id: number;
  readonly name: string;
  readonly qualifier: readonly string[];
}

/** Gives an expression a name and an id. It stands only at the top of a project, aggregate or window list. */
export interface Alias extends Typed {
  readonly kind: "alias";
  readonly id: number;
  readonly name: string;
  readonly child: Expression;
}

export interface Cast extends Typed {
  readonly kind: "cast";
  readonly child: Expression;
  /** "try" gives NULL where "ansi" fails. */
  readonly mode: "ansi" | "try";
  /** Casts that the analyzer added are left out of column names. */
  readonly implicit: boolean;
}

/** An operator or scalar function of the function table, with its arguments already coerced. */
export interface Call extends Typed {
  readonly kind: "call";
  readonly name: string;
  readonly args: readonly Expression[];
  readonly position?: SqlPosition | undefined;
}

/** A struct's field. */
export interface GetField extends Typed {
  readonly kind: "field";
  readonly child: Expression;
  readonly ordinal: number;
  readonly name: string;
}

export interface AggregateCall extends Typed {
  readonly kind: "aggregateCall";
  readonly name: string;
  readonly args: readonly Expression[];
  readonly distinct: boolean;
  readonly filter: Expression | undefined;
}

export interface SortOrder<E = Expression> {
  readonly child: E;
  readonly ascending: boolean;
  readonly nullsFirst: boolean;
}

export type FrameBound<E = Expression> =
  | { readonly kind: "unboundedPreceding" | "currentRow" | "unboundedFollowing" }
  | { readonly kind: "preceding" | "following"; readonly offset: E };

export interface WindowFrame<E = Expression> {
  readonly unit: "rows" | "range";
  readonly start: FrameBound<E>;
  readonly end: FrameBound<E>;
}

/** A window or aggregate function over a frame. It stands only directly under an alias of a Window plan. */
export interface WindowCall extends Typed {
  readonly kind: "windowCall";
  readonly name: string;
  readonly args: readonly Expression[];
  readonly ignoreNulls: boolean;
  readonly partitionBy: readonly Expression[];
  readonly orderBy: readonly SortOrder[];
  /** Always given: the analyzer fills in the default. Offsets are literals that are not negative. */
  readonly frame: WindowFrame<Literal>;
}

export interface LambdaVariable extends Typed {
  readonly kind: "lambdaVariable";
  readonly id: number;
  readonly name: string;
}

/** An argument of a higher-order function. Its type is its body's. */
export interface Lambda extends Typed {
  readonly kind: "lambda";
  readonly parameters: readonly LambdaVariable[];
  readonly body: Expression;
}

/** Within a subquery, a column of the query around it. */
export interface OuterReference extends Typed {
  readonly kind: "outer";
  readonly attribute: Attribute;
}

export interface Subquery extends Typed {
  readonly kind: "subquery";
  readonly form: "scalar" | "exists" | "in";
  readonly id: number;
  readonly plan: LogicalPlan;
  /** The left side of IN, with the types of the plan's output. Empty for the other forms. */
  readonly values: readonly Expression[];
  /** The columns that the plan's outer references name. Empty when it is not correlated. */
  readonly outer: readonly Attribute[];
}

export interface UserFunction {
  readonly name: string;
  readonly returnType: DataType;
  readonly deterministic: boolean;
  /** What executors need to run it. Plans compare it by identity. */
  readonly handle: object;
}

export interface UdfCall extends Typed {
  readonly kind: "udf";
  readonly udf: UserFunction;
  readonly args: readonly Expression[];
}

/** An expression after analysis: every name is bound and every type is known. */
export type Expression =
  | Literal
  | Attribute
  | Alias
  | Cast
  | Call
  | GetField
  | AggregateCall
  | WindowCall
  | Lambda
  | LambdaVariable
  | OuterReference
  | Subquery
  | UdfCall;

export type NamedExpression = Attribute | Alias;
