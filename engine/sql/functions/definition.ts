// One definition gives a function its SQL, its types, its place in `F`, its help and its reference entry.
import type { Expression, Lambda, SortOrder } from "../tree/expression.ts";
import type { DataType, Field } from "../types/data-type.ts";
import type { Expected, Parameter } from "./parameters.ts";

export type Signature = Readonly<Record<string, Expected | Parameter>>;

/** A `T` for each parameter, by name, or an `L` for a lambda. */
export type Named<P extends Signature, T, L = T> = {
  readonly [K in keyof P]: P[K] extends Parameter<"rest">
    ? readonly T[]
    : P[K] extends Parameter<"optional">
      ? T | undefined
      : P[K] extends Parameter<"lambda">
        ? L
        : P[K] extends Parameter<"optionalLambda">
          ? L | undefined
          : T;
};

export type Arguments<P extends Signature> = Named<P, Expression, Lambda>;

/** Gives a lambda's body, for the SQL of its parameters. */
export type LambdaSql = (...parameters: readonly string[]) => string;

/** A template may repeat an argument freely: code generation computes a costly one once. */
export type ArgumentSql<P extends Signature> = Named<P, string, LambdaSql>;

/** What SQL depends on besides the expression. */
export interface SqlContext {
  readonly timeZone: string;
  /** When the query began, in microseconds since 1970. */
  readonly now: bigint;
}

/** A call under analysis. */
export interface Site {
  readonly name: string;
  /** Fails with a subclass of DATATYPE_MISMATCH. */
  mismatch(subclass: string, problem: string): never;
  fail(errorClass: string, message: string): never;
}

/** A call being turned into SQL. */
export interface CallInfo<P extends Signature> extends SqlContext {
  readonly args: Arguments<P>;
  readonly type: DataType;
  /** A name that no call inside this one's lambdas uses, for the variable of a DuckDB lambda. */
  readonly variable: string;
  /** Whether computing the last argument can fail for some rows. */
  readonly lastMayFail: boolean;
}

/**
 * - "strict": null exactly when an argument is.
 * - "partial": null when an argument is, and sometimes otherwise.
 * - "maybe": may be null, whatever the arguments are.
 * - "never", or a function that says whether this call can be null.
 */
export type NullRule<P extends Signature> =
  | "strict"
  | "partial"
  | "maybe"
  | "never"
  | ((args: Arguments<P>) => boolean);

interface Described<P extends Signature> {
  /** One or two sentences, for the editor and the reference page. */
  readonly doc: string;
  readonly aliases?: readonly string[];
  /** An operator or a piece of syntax, which has no entry in `F`. */
  readonly hidden?: boolean;
  readonly params: P;
  /** Further casts, after each argument has been fitted to its parameter. A "rest" takes one type for all, or a list. */
  coerce?(args: Arguments<P>, site: Site): { readonly [K in keyof P]?: DataType | readonly DataType[] | undefined };
  /** How a call is written in a column's name, given the name that it was called by. */
  display?(args: Named<P, string>, name: string, types: readonly DataType[]): string;
}

interface Valued<P extends Signature> extends Described<P> {
  readonly returns: DataType | ((args: Arguments<P>, site: Site) => DataType);
  /** "strict" for a scalar function and "maybe" for the others, unless given. */
  readonly nulls?: NullRule<P>;
}

export interface LambdaParameter {
  readonly type: DataType;
  readonly nullable: boolean;
}

export interface ScalarSpec<P extends Signature> extends Valued<P> {
  /** "perRow" differs from call to call. "rowState" does too, and is computed by the runtime, not by `sql`. */
  readonly varies?: "perRow" | "rowState";
  /** For each lambda, the parameters that it can have, and how many of them it must have. */
  lambdas?(args: Named<P, Expression, never>, site: Site): readonly LambdaShape[];
  /** Its text, for a function that another takes as a schema. */
  fold?(args: Arguments<P>): string | undefined;
  sql(args: ArgumentSql<P>, call: CallInfo<P>): string;
}

export interface LambdaShape {
  readonly parameters: readonly LambdaParameter[];
  readonly least?: number;
}

/** Completes a call of one of DuckDB's aggregates with its FILTER and OVER clauses. It skips rows that fail `where`. */
export type Aggregator = (call: string, where?: string) => string;

export interface Buffer {
  readonly type: DataType;
  /** Aggregates input rows. */
  readonly update: string;
  /** Aggregates values of this buffer into one, any number of times over. */
  merge(column: string): string;
}

export interface AggregateSpec<P extends Signature> extends Valued<P> {
  buffers(
    args: ArgumentSql<P>,
    over: Aggregator,
    call: CallInfo<P> & { readonly isWindow: boolean },
  ): readonly Buffer[];
  /** The value, from the SQL of the buffers. By default, the first buffer. */
  result?(call: CallInfo<P>, ...buffers: string[]): string;
  /** Takes WITHIN GROUP (ORDER BY …), by giving the arguments with that order among them. */
  withinGroup?(args: readonly Expression[], order: readonly SortOrder[], site: Site): readonly Expression[];
}

export interface WindowSpec<P extends Signature> extends Valued<P> {
  /** The frame that it always has: all rows up to this one, or the one row at an offset. Without it, any frame. */
  readonly frame?: "running" | "offset";
  /** `nulls` is "IGNORE NULLS" or empty. */
  sql(args: ArgumentSql<P>, window: { readonly over: string; readonly nulls: string }, call: CallInfo<P>): string;
}

export interface GeneratorSpec<P extends Signature> extends Described<P> {
  fields(args: Arguments<P>, site: Site): readonly Field[];
  /** For each field, a DuckDB list of its values. The lists are equally long. */
  lists(args: ArgumentSql<P>, call: CallInfo<P>): readonly string[];
}

export type ScalarFunction = ScalarSpec<Signature> & { readonly kind: "scalar" };
export type AggregateFunction = AggregateSpec<Signature> & { readonly kind: "aggregate" };
export type WindowFunction = WindowSpec<Signature> & { readonly kind: "window" };
export type GeneratorFunction = GeneratorSpec<Signature> & { readonly kind: "generator"; readonly outer?: boolean };

export type Definition = ScalarFunction | AggregateFunction | WindowFunction | GeneratorFunction;

/** Definitions by name. */
export type Family = Readonly<Record<string, Definition>>;

// The table forgets each signature's own type. `nameArguments` restores its shape at run time.
export function scalar<const P extends Signature>(spec: ScalarSpec<P>): ScalarFunction {
  return { ...(spec as unknown as ScalarSpec<Signature>), kind: "scalar" };
}

export function aggregate<const P extends Signature>(spec: AggregateSpec<P>): AggregateFunction {
  return { ...(spec as unknown as AggregateSpec<Signature>), kind: "aggregate" };
}

export function windowFunction<const P extends Signature>(spec: WindowSpec<P>): WindowFunction {
  return { ...(spec as unknown as WindowSpec<Signature>), kind: "window" };
}

export function generator<const P extends Signature>(spec: GeneratorSpec<P>): GeneratorFunction {
  return { ...(spec as unknown as GeneratorSpec<Signature>), kind: "generator" };
}

/** Keys positional items by their parameters' names. A "rest" takes those that the parameters after it leave. */
export function nameArguments<T, L = T>(params: Signature, items: readonly (T | L)[]): Named<Signature, T, L> {
  const entries = Object.entries(params);
  const named: Record<string, unknown> = {};
  let next = 0;
  for (const [index, [name, spec]] of entries.entries()) {
    if (spec.kind === "parameter" && spec.arity === "rest") {
      const end = items.length - (entries.length - index - 1);
      named[name] = items.slice(next, end);
      next = end;
    } else {
      named[name] = items[next++];
    }
  }
  return named as Named<Signature, T, L>;
}
