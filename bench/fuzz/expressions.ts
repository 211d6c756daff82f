// Random expressions that cannot fail, since which of two errors comes first depends on the plan.
import type { Dice } from "./dice.ts";
import { type Column, constant, nullOf, type Type, TYPES } from "./tables.ts";

/** In a form, `{int}` stands for an expression of that type, and `{=int}` for a constant. */
const FORMS: Readonly<Record<Type, readonly string[]>> = {
  int: [
    "({int} + {int})",
    "({int} - {int})",
    "({int} * {=int})",
    "({int} % nullif({int}, 0))",
    "pmod({int}, 3)",
    "(- {int})",
    "abs({int})",
    "({int} & {int})",
    "length({string})",
    "instr({string}, {string})",
    "month({date})",
    "dayofweek({date})",
    "datediff({date}, {date}) % 50",
    "size({array})",
    "try_element_at({array}, 2)",
    "array_max({array})",
    "CAST({boolean} AS INT)",
    "TRY_CAST({string} AS TINYINT) % 20",
    "hash({int}, {string}) % 7",
  ],
  long: [
    "({long} + {int})",
    "({long} - {long})",
    "({long} DIV nullif({int}, 0))",
    "CAST({decimal} AS BIGINT)",
    "floor({double})",
  ],
  decimal: [
    "({decimal} + {decimal})",
    "({decimal} - {int})",
    "({decimal} * {=decimal})",
    "try_divide({decimal}, {=decimal})",
    "round({decimal}, 1)",
    "CAST({double} AS DECIMAL(20,1))",
  ],
  double: ["({double} + {double})", "({double} - {int})", "abs({double})", "({int} / 4)"],
  string: [
    "upper({string})",
    "({string} || {string})",
    "concat_ws('-', {string}, {int})",
    "substring({string}, {int}, {int})",
    "trim({string})",
    "reverse({string})",
    "replace({string}, 'a', {string})",
    "lpad({string}, 3, '*')",
    "CAST({decimal} AS STRING)",
    "CAST({double} AS STRING)",
    "CAST({array} AS STRING)",
    "date_format({date}, 'yyyy-MM')",
  ],
  boolean: [
    "({boolean} AND {boolean})",
    "({boolean} OR {boolean})",
    "(NOT {boolean})",
    "({boolean} IS NOT TRUE)",
    "({int} < {long})",
    "({int} >= {decimal})",
    "({decimal} > {double})",
    "({int} BETWEEN {int} AND {long})",
    "({int} IN ({=int}, {=int}, {int}))",
    "({int} NOT IN ({=int}, {int}))",
    "({string} LIKE 'a%')",
    "({string} RLIKE '^[a-c]+$')",
    "contains({string}, {string})",
    "array_contains({array}, {int})",
    "exists({array}, x -> x > {int})",
  ],
  date: ["date_add({date}, {int})", "add_months({date}, {=int})", "last_day({date})", "trunc({date}, 'MM')"],
  array: [
    "array({int}, {int})",
    "sort_array({array})",
    "array_distinct({array})",
    "concat({array}, {array})",
    "transform({array}, x -> x + {int})",
    "filter({array}, x -> x <> {int})",
  ],
};

/** `{}` stands for an expression of the type that is asked for. */
const GENERIC_FORMS = [
  "coalesce({}, {})",
  "nullif({}, {})",
  "if({boolean}, {}, {})",
  "CASE WHEN {boolean} THEN {} END",
  "CASE {int} WHEN {=int} THEN {} WHEN {int} THEN {} ELSE {} END",
  "greatest({}, {})",
];
const COMPARISONS = [
  "({} = {})",
  "({} <> {})",
  "({} < {})",
  "({} >= {})",
  "({} <=> {})",
  "({} IS NULL)",
  "({} IS NOT NULL)",
];

/** Writes expressions over some columns. */
export class Expressions {
  constructor(
    private readonly dice: Dice,
    readonly columns: readonly Column[],
  ) {}

  /** The type of one of the columns, so that what is written seldom is a constant. */
  anyType(): Type {
    return this.dice.pick(
      this.columns.length > 0 && this.dice.chance(0.85) ? this.columns.map(({ type }) => type) : TYPES,
    );
  }

  any(depth: number): Column {
    const type = this.anyType();
    return { sql: this.of(type, depth), type };
  }

  of(type: Type, depth: number): string {
    const { dice } = this;
    if (depth <= 0 || (type !== "boolean" && dice.chance(0.3))) return this.leaf(type);
    if (type === "boolean" && dice.chance(0.5)) return this.fill(dice.pick(COMPARISONS), this.anyType(), depth - 1);
    return `(${this.fill(dice.pick(dice.chance(0.25) ? GENERIC_FORMS : FORMS[type]), type, depth - 1)})`;
  }

  fill(form: string, generic: Type, depth: number): string {
    return form.replaceAll(/\{(=?)(\w*)\}/g, (_, fixed: string, name: string) => {
      const type = name === "" ? generic : (name as Type);
      return fixed === "" ? this.of(type, depth) : constant(type, this.dice);
    });
  }

  private leaf(type: Type): string {
    const { dice } = this;
    const columns = this.columns.filter((column) => column.type === type);
    if (columns.length > 0 && dice.chance(0.8)) return dice.pick(columns).sql;
    return dice.chance(0.07) ? nullOf(type) : constant(type, dice);
  }
}
