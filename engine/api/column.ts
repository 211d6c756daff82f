import { SEND, type Sendable } from "../closure/sendable.ts";
import { SparkError, illegalArgument } from "../errors.ts";
import { parseDataType } from "../sql/parse/parse.ts";
import type { SortOrder } from "../sql/tree/expression.ts";
import { columnNamed, fn, named, splitName } from "../sql/tree/parsed-builders.ts";
import type { ParsedExpression, WindowSpec } from "../sql/tree/parsed-expression.ts";
import { explainParsedExpression } from "../sql/tree/print-parsed.ts";
import type { DataType } from "../sql/types/data-type.ts";
import { literalOf } from "./literals.ts";

/** A JavaScript value that can stand as a constant. */
export type LiteralValue =
  | null
  | boolean
  | number
  | bigint
  | string
  | Date
  | Uint8Array
  | readonly Operand[]
  | ReadonlyMap<Operand, Operand>;

/** A column, or a constant. A string here is a constant. */
export type Operand = Column | LiteralValue;

/** A column, or the name of one. */
export type ColumnOrName = Column | string;

const OPERATOR_HELP =
  "JavaScript's operators do not work on a Column. Use its methods: " +
  "a.plus(b), minus, multiply, divide and mod; a.gt(b), lt, geq, leq, equalTo and notEqual; a.and(b) and a.or(b).";

/** An expression over the columns of a DataFrame. Make one with `F.col`, `df.col` or any function in `F`. */
export class Column implements Sendable {
  constructor(readonly expression: ParsedExpression) {}

  plus(other: Operand): Column {
    return this.call("+", other);
  }

  minus(other: Operand): Column {
    return this.call("-", other);
  }

  multiply(other: Operand): Column {
    return this.call("*", other);
  }

  /** Gives a DOUBLE, or a DECIMAL for decimals. Fails on zero: `F.try_divide` gives null instead. */
  divide(other: Operand): Column {
    return this.call("/", other);
  }

  mod(other: Operand): Column {
    return this.call("%", other);
  }

  equalTo(other: Operand): Column {
    return this.call("=", other);
  }

  notEqual(other: Operand): Column {
    return this.equalTo(other).not();
  }

  /** Like `equalTo`, but two nulls are equal and the result is never null. */
  eqNullSafe(other: Operand): Column {
    return this.call("<=>", other);
  }

  gt(other: Operand): Column {
    return this.call(">", other);
  }

  geq(other: Operand): Column {
    return this.call(">=", other);
  }

  lt(other: Operand): Column {
    return this.call("<", other);
  }

  leq(other: Operand): Column {
    return this.call("<=", other);
  }

  /** Both bounds are included. */
  between(lower: Operand, upper: Operand): Column {
    return this.geq(lower).and(this.leq(upper));
  }

  /** Takes the values, or one array or Set of them. */
  isin(...values: readonly (Operand | ReadonlySet<Operand>)[]): Column {
    const [first] = values;
    const list: readonly unknown[] =
      values.length === 1 && (Array.isArray(first) || first instanceof Set) ? [...first] : values;
    return new Column({ kind: "function", name: "in", args: [this.expression, ...list.map(valueExpression)] });
  }

  and(other: Operand): Column {
    return this.call("and", other);
  }

  or(other: Operand): Column {
    return this.call("or", other);
  }

  not(): Column {
    return this.call("not");
  }

  isNull(): Column {
    return this.call("isnull");
  }

  isNotNull(): Column {
    return this.call("isnotnull");
  }

  isNaN(): Column {
    return this.call("isnan");
  }

  bitwiseAND(other: Operand): Column {
    return this.call("&", other);
  }

  bitwiseOR(other: Operand): Column {
    return this.call("|", other);
  }

  bitwiseXOR(other: Operand): Column {
    return this.call("^", other);
  }

  /** SQL's LIKE: `%` matches any text and `_` any one character. */
  like(pattern: Column | string): Column {
    return this.call("like", pattern);
  }

  /** `like`, ignoring letter case. */
  ilike(pattern: Column | string): Column {
    return this.call("ilike", pattern);
  }

  /** Whether a Java regular expression matches any part of the text. */
  rlike(pattern: Column | string): Column {
    return this.call("rlike", pattern);
  }

  contains(other: Operand): Column {
    return this.call("contains", other);
  }

  startswith(other: Operand): Column {
    return this.call("startswith", other);
  }

  endswith(other: Operand): Column {
    return this.call("endswith", other);
  }

  /** `start` counts from 1. */
  substr(start: Column | number, length: Column | number): Column {
    return this.call("substr", start, length);
  }

  /** An array's element, counted from 0, or a map's value. */
  getItem(key: Operand): Column {
    return new Column({ kind: "extract", child: this.expression, key: valueExpression(key) });
  }

  getField(name: string): Column {
    return this.getItem(name);
  }

  /** The struct with this field added or replaced. */
  withField(name: string, value: Operand): Column {
    return new Column({
      kind: "updateField",
      child: this.expression,
      path: splitName(name),
      value: valueExpression(value),
    });
  }

  /** The struct without these fields. */
  dropFields(...names: readonly string[]): Column {
    const drop = (child: ParsedExpression, name: string): ParsedExpression => ({
      kind: "updateField",
      child,
      path: splitName(name),
      value: undefined,
    });
    return new Column(names.reduce(drop, this.expression));
  }

  /** Names the column. A generator, such as `F.posexplode`, takes a name for each of its columns. */
  alias(...names: readonly string[]): Column {
    return new Column(named(this.expression.kind === "as" ? this.expression.child : this.expression, ...names));
  }

  /** The same as `alias`. */
  name(...names: readonly string[]): Column {
    return this.alias(...names);
  }

  /** Takes a type as SQL writes it, such as "int" or "decimal(10,2)". Fails on a value that does not fit. */
  cast(type: string | DataType): Column {
    return new Column({ kind: "castTo", child: this.expression, type: toDataType(type), mode: "ansi" });
  }

  /** The same as `cast`. */
  astype(type: string | DataType): Column {
    return this.cast(type);
  }

  /** Like `cast`, but gives null for a value that does not fit. */
  try_cast(type: string | DataType): Column {
    return new Column({ kind: "castTo", child: this.expression, type: toDataType(type), mode: "try" });
  }

  /** Sorts upward, with nulls first. */
  asc(): Column {
    return this.sorted(true, true);
  }

  asc_nulls_first(): Column {
    return this.sorted(true, true);
  }

  asc_nulls_last(): Column {
    return this.sorted(true, false);
  }

  /** Sorts downward, with nulls last. */
  desc(): Column {
    return this.sorted(false, false);
  }

  desc_nulls_first(): Column {
    return this.sorted(false, true);
  }

  desc_nulls_last(): Column {
    return this.sorted(false, false);
  }

  /** Adds a branch to `F.when`. */
  when(condition: Column, value: Operand): Column {
    return new Column(fn("case", ...this.branches("when"), valueExpression(condition), valueExpression(value)));
  }

  /** The value where no branch of `F.when` applies. Without it, that is null. */
  otherwise(value: Operand): Column {
    return new Column(fn("case", ...this.branches("otherwise"), valueExpression(value)));
  }

  /** Computes an aggregate or a window function over a `Window`, or over all rows. */
  over(window?: { readonly spec: WindowSpec }): Column {
    return new Column({
      kind: "over",
      child: this.expression,
      window: window?.spec ?? { partitionBy: [], orderBy: [] },
    });
  }

  /** Applies a function to this column, so that it can stand in a chain. */
  transform(change: (column: Column) => Column): Column {
    return change(this);
  }

  toString(): string {
    return `Column<'${explainParsedExpression(this.expression)}'>`;
  }

  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return this.toString();
  }

  /** `a > 1` and `a + b` would otherwise give a silently wrong constant. */
  [Symbol.toPrimitive](hint: string): string {
    if (hint === "string") return this.toString();
    throw new SparkError("CANNOT_CONVERT_COLUMN_INTO_PRIMITIVE", OPERATOR_HELP, { name: "TypeError" });
  }

  [SEND](): { readonly refusal: string } {
    return { refusal: "a Column describes a query, and has no value inside a task" };
  }

  private call(name: string, ...others: readonly Operand[]): Column {
    return new Column(fn(name, this.expression, ...others.map(valueExpression)));
  }

  private sorted(ascending: boolean, nullsFirst: boolean): Column {
    return new Column({ kind: "ordered", child: toSortOrder(this).child, ascending, nullsFirst });
  }

  private branches(method: string): readonly ParsedExpression[] {
    const { expression } = this;
    if (expression.kind === "function" && expression.name === "case" && expression.args.length % 2 === 0)
      return expression.args;
    throw illegalArgument(`${method}() can only follow when(), and cannot follow otherwise().`);
  }
}

export function isColumn(value: unknown): value is Column {
  return value instanceof Column;
}

/** A string is a column's name, or a star. */
export function toExpression(column: ColumnOrName): ParsedExpression {
  if (typeof column === "string") return columnNamed(column);
  if (isColumn(column)) return column.expression;
  const hint = typeof column === "boolean" ? ` ${OPERATOR_HELP}` : " For a constant, use F.lit(value).";
  throw new SparkError("NOT_COLUMN_OR_STR", `Expected a Column or a column's name, but got ${typeof column}.${hint}`, {
    name: "TypeError",
  });
}

/** Anything but a Column is a constant. */
export function valueExpression(value: unknown): ParsedExpression {
  return isColumn(value) ? value.expression : literalOf(value, valueExpression);
}

/** Upward with nulls first, unless the column says otherwise. */
export function toSortOrder(column: ColumnOrName): SortOrder<ParsedExpression> {
  const child = toExpression(column);
  if (child.kind !== "ordered") return { child, ascending: true, nullsFirst: true };
  return { child: child.child, ascending: child.ascending, nullsFirst: child.nullsFirst };
}

export function toDataType(type: string | DataType): DataType {
  return typeof type === "string" ? parseDataType(type) : type;
}
