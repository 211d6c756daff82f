import { illegalArgument } from "../../errors.ts";
import type { Query } from "../../sql/session/query.ts";
import { FALSE, intLiteral, literal, TRUE } from "../../sql/tree/builders.ts";
import type { Attribute } from "../../sql/tree/expression.ts";
import { fn, named } from "../../sql/tree/parsed-builders.ts";
import type { ParsedExpression } from "../../sql/tree/parsed-expression.ts";
import type { ParsedPlan } from "../../sql/tree/parsed-plan.ts";
import { INTEGER, isFloating, isNumeric, type DataType } from "../../sql/types/data-type.ts";
import { valueExpression } from "../column.ts";
import { expressionsOf, isPlainObject, keywords, listOf } from "./arguments.ts";
import { derive, type DataFrameBase } from "./base.ts";
import type { DataFrame } from "./dataframe.ts";
import { castTo } from "./reshape.ts";

export type Scalar = string | number | bigint | boolean;
export type Names = string | readonly string[];
export type Subset = Names | { readonly subset?: Names };
export type Replaced =
  | Scalar
  | readonly Scalar[]
  | ReadonlyMap<Scalar, Scalar | null>
  | Readonly<Record<string, Scalar | null>>;
export type Replacement = Scalar | null | readonly (Scalar | null)[];

export interface DropOptions {
  /** Drops a row if "any" of its values is missing, the default, or only if "all" are. */
  readonly how?: "any" | "all";
  /** Keeps the rows with at least this many values, whatever `how` is. */
  readonly thresh?: number;
  readonly subset?: Names;
}

/** Ways to deal with missing values. NaN counts as missing. */
export class DataFrameNaFunctions {
  readonly #source: DataFrameBase;

  constructor(source: DataFrameBase) {
    this.#source = source;
  }

  /** Drops the rows with missing values. */
  drop(how?: "any" | "all" | DropOptions, thresh?: number | DropOptions | null, subset?: Subset): DataFrame {
    return derive(this.#source, (input) => dropPlan(input, keywords(["how", "thresh", "subset"], how, thresh, subset)));
  }

  /** Fills missing values: with one value in all columns of its kind, or as `{ column: value }`. */
  fill(value: Scalar | Readonly<Record<string, Scalar>>, subset?: Subset): DataFrame {
    return derive(this.#source, async (input) => {
      const fills = new Map<number, unknown>();
      if (isPlainObject(value)) {
        const values = Object.values(value);
        for (const [index, { id }] of (await columnsIn(input, Object.keys(value))).entries())
          fills.set(id, values[index]);
      } else {
        for (const { id, type } of await columnsIn(input, subset)) if (suits(value, type)) fills.set(id, value);
      }
      return changeColumns(input, (column) => {
        if (!fills.has(column.id)) return undefined;
        const present = isFloating(column.type) ? fn("nanvl", column, literal(null, column.type)) : column;
        return fn("coalesce", present, constant(fills.get(column.id), column.type));
      });
    });
  }

  /** Replaces values in the columns of their kind: `replace(0, null)`, `replace([1, 2], [10, 20])` or `replace({ a: "A" })`. */
  replace(toReplace: Replaced, value?: Replacement | { readonly subset?: Names }, subset?: Subset): DataFrame {
    return derive(this.#source, async (input) => {
      const pairs = pairsOf(toReplace, isPlainObject(value) ? undefined : (value as Replacement | undefined));
      const chosen = new Set((await columnsIn(input, isPlainObject(value) ? value : subset)).map(({ id }) => id));
      return changeColumns(input, (column) => {
        const fitting = chosen.has(column.id) ? pairs.filter(([from]) => suits(from, column.type)) : [];
        const comparable = (from: Scalar): ParsedExpression =>
          isFloating(column.type) ? constant(from, column.type) : valueExpression(from);
        const cases = fitting.flatMap(([from, to]) => [fn("=", column, comparable(from)), constant(to, column.type)]);
        return cases.length === 0 ? undefined : fn("case", ...cases, column);
      });
    });
  }
}

async function columnsIn(input: Query, given: Subset | undefined): Promise<readonly Attribute[]> {
  const { subset } = keywords<{ subset?: Names }>(["subset"], given);
  return subset === undefined ? input.output : (await input.select(expressionsOf(listOf(subset)))).output;
}

async function dropPlan(input: Query, { how = "any", thresh, subset }: DropOptions): Promise<ParsedPlan> {
  if (how !== "any" && how !== "all") throw illegalArgument(`how must be "any" or "all", but is ${String(how)}.`);
  const columns = subset === undefined ? input.output : expressionsOf(listOf(subset));
  const { output } = await input.select(columns);
  const present = columns.map((column, index) => {
    const isThere = fn("isnotnull", column);
    return isFloating(output[index]!.type) ? fn("and", isThere, fn("not", fn("isnan", column))) : isThere;
  });
  const counts = present.map((test) => castTo(test, INTEGER));
  const condition =
    thresh !== undefined
      ? fn(">=", balanced("+", counts, intLiteral(0)), valueExpression(thresh))
      : how === "any"
        ? balanced("and", present, TRUE)
        : balanced("or", present, FALSE);
  return { kind: "where", condition, child: input.asChild };
}

/** A chain would nest as deep as the table is wide. */
function balanced(operator: string, terms: readonly ParsedExpression[], none: ParsedExpression): ParsedExpression {
  if (terms.length <= 1) return terms[0] ?? none;
  const half = terms.length >> 1;
  return fn(operator, balanced(operator, terms.slice(0, half), none), balanced(operator, terms.slice(half), none));
}

function changeColumns(input: Query, change: (column: Attribute) => ParsedExpression | undefined): ParsedPlan {
  const list = input.output.map((column) => {
    const changed = change(column);
    return changed === undefined ? column : named(changed, column.name);
  });
  return { kind: "select", list, child: input.asChild };
}

function constant(value: unknown, type: DataType): ParsedExpression {
  return castTo(valueExpression(value), type);
}

function kindOf(value: unknown): string {
  if (["string", "boolean"].includes(typeof value)) return typeof value;
  if (["number", "bigint"].includes(typeof value)) return "number";
  throw illegalArgument(`The value must be a string, a number or a boolean, but is ${String(value)}.`);
}

function suits(value: unknown, type: DataType): boolean {
  return kindOf(value) === (isNumeric(type) ? "number" : type.kind);
}

function pairsOf(replaced: Replaced, value: Replacement | undefined): (readonly [Scalar, Scalar | null])[] {
  let pairs: (readonly [Scalar, Scalar | null])[];
  if (replaced instanceof Map) pairs = [...(replaced as Map<Scalar, Scalar | null>)];
  else if (isPlainObject(replaced)) {
    // An object's keys are always text, so its values tell whether numbers are meant.
    const isNumbers = Object.values(replaced).some((to) => to !== null && kindOf(to) === "number");
    pairs = Object.entries(replaced).map(([from, to]) => [isNumbers && !Number.isNaN(+from) ? +from : from, to]);
  } else {
    const olds = listOf(replaced as Scalar | readonly Scalar[]);
    if (value === undefined || (Array.isArray(value) && value.length !== olds.length)) {
      throw illegalArgument("Give one new value, or one for each value to replace.");
    }
    pairs = olds.map((from, index) => [from, (Array.isArray(value) ? value[index] : value) as Scalar | null]);
  }
  if (pairs.some(([from, to]) => to !== null && kindOf(from) !== kindOf(to))) {
    throw illegalArgument("A value can only be replaced by one of its own kind, or by null.");
  }
  return pairs;
}
