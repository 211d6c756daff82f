// Rules out folders and row groups by the bounds of their values. The filter itself still runs above the scan,
// so a condition that is not understood here only costs time.
import type { Attribute, Expression } from "../sql/tree/expression.ts";
import { isDatetime, isIntegral, sameType, type DataType } from "../sql/types/data-type.ts";
import type { Value } from "../sql/types/value.ts";

type Comparison = "=" | "<" | "<=" | ">" | ">=";

/** Plain data, so that it can go to executors. Columns are places in the relation's output. */
export type SourceFilter =
  | { readonly kind: "and" | "or"; readonly filters: readonly SourceFilter[] }
  | { readonly kind: "isnull"; readonly ordinal: number }
  | { readonly kind: "isnotnull"; readonly ordinal: number }
  | { readonly kind: "compare"; readonly ordinal: number; readonly operator: Comparison; readonly value: Value };

/** What is known of a column. Null bounds mean that it has only nulls. */
export interface Bounds {
  readonly min: Value;
  readonly max: Value;
  readonly mayBeNull: boolean;
}

const ANYTHING: SourceFilter = { kind: "and", filters: [] };
const MIRRORED = new Map<string, Comparison>([
  ["=", "="],
  ["<", ">"],
  ["<=", ">="],
  [">", "<"],
  [">=", "<="],
]);

/** Floating-point columns are left out, since NaN escapes their bounds. */
export function hasBounds(type: DataType): boolean {
  return isIntegral(type) || isDatetime(type) || type.kind === "decimal" || type.kind === "string";
}

/** A filter that lets through at least the rows that pass every condition. */
export function sourceFilter(conditions: readonly Expression[], output: readonly Attribute[]): SourceFilter {
  const convert = (condition: Expression): SourceFilter => {
    if (condition.kind !== "call") return ANYTHING;
    const { name, args } = condition;
    if (name === "and" || name === "or") return { kind: name, filters: args.map(convert) };
    const column = args.find((arg) => arg.kind === "attribute");
    const values = args.flatMap((arg) => (arg.kind === "literal" && arg.value !== null ? [arg.value] : []));
    const ordinal = output.findIndex(({ id }) => id === column?.id);
    if (!column || ordinal < 0 || !hasBounds(column.type) || values.length !== args.length - 1) return ANYTHING;
    if (!args.every(({ type }) => sameType(type, column.type))) return ANYTHING;
    if (name === "isnull" || name === "isnotnull") return { kind: name, ordinal };
    if (name === "in" && column === args[0]) {
      return { kind: "or", filters: values.map((value) => ({ kind: "compare", ordinal, operator: "=", value })) };
    }
    const mirrored = MIRRORED.get(name);
    if (mirrored === undefined) return ANYTHING;
    return {
      kind: "compare",
      ordinal,
      operator: column === args[0] ? (name as Comparison) : mirrored,
      value: values[0]!,
    };
  };
  return { kind: "and", filters: conditions.map(convert) };
}

export function filteredOrdinals(filter: SourceFilter): number[] {
  return "filters" in filter ? [...new Set(filter.filters.flatMap(filteredOrdinals))] : [filter.ordinal];
}

export function mayMatch(filter: SourceFilter, boundsOf: (ordinal: number) => Bounds | undefined): boolean {
  if ("filters" in filter) {
    const passes = (part: SourceFilter): boolean => mayMatch(part, boundsOf);
    return filter.kind === "and" ? filter.filters.every(passes) : filter.filters.some(passes);
  }
  const bounds = boundsOf(filter.ordinal);
  if (bounds === undefined) return true;
  if (filter.kind === "isnull") return bounds.mayBeNull;
  if (filter.kind === "isnotnull" || bounds.min === null) return bounds.min !== null;
  const [low, high] = [compare(bounds.min, filter.value), compare(bounds.max, filter.value)];
  return { "=": low <= 0 && high >= 0, "<": low < 0, "<=": low <= 0, ">": high > 0, ">=": high >= 0 }[filter.operator];
}

function compare(left: Value, right: Value): number {
  if (typeof left === "string") return Buffer.compare(Buffer.from(left), Buffer.from(right as string));
  return Number(BigInt(left as number | bigint) - BigInt(right as number | bigint));
}
