// Pieces that many definitions share.
import type { Expression } from "../tree/expression.ts";
import { widestType } from "../types/coercion.ts";
import { type DataType, NULL, isOrderable, sqlTypeName } from "../types/data-type.ts";
import type { Site } from "./definition.ts";

/** The type that all of them are cast to. */
export function commonType(
  args: readonly (Pick<Expression, "type"> | undefined)[],
  site: Site,
  subclass = "DATA_DIFF_TYPES",
): DataType {
  const types = args.flatMap((arg) => arg?.type ?? []);
  const listed = (): string => types.map((type) => `"${sqlTypeName(type)}"`).join(", ");
  return (
    widestType(types) ??
    site.mismatch(subclass, `The input to \`${site.name}\` should all be the same type, but it is [${listed()}].`)
  );
}

export function ordered(type: DataType, site: Site): DataType {
  if (isOrderable(type)) return type;
  return site.mismatch(
    "INVALID_ORDERING_TYPE",
    `\`${site.name}\` does not support ordering on type "${sqlTypeName(type)}".`,
  );
}

export function unexpectedType(type: DataType, wanted: string, site: Site): never {
  return site.mismatch(
    "UNEXPECTED_INPUT_TYPE",
    `\`${site.name}\` requires ${wanted}, but got the type "${sqlTypeName(type)}".`,
  );
}

export function unsupported(what: string, site: Site): never {
  return site.fail("UNSUPPORTED_FEATURE", `${what} is not supported.`);
}

export function elementType({ type }: Pick<Expression, "type">): DataType {
  return type.kind === "array" ? type.element : NULL;
}

export function holdsNulls({ type }: Pick<Expression, "type">): boolean {
  return type.kind === "map" ? type.valueContainsNull : type.kind !== "array" || type.containsNull;
}

export function keyType({ type }: Pick<Expression, "type">): DataType {
  return type.kind === "map" ? type.key : NULL;
}

export function valueType({ type }: Pick<Expression, "type">): DataType {
  return type.kind === "map" ? type.value : NULL;
}

export function anyNullable(args: readonly (Expression | undefined)[]): boolean {
  return args.some((arg) => arg?.nullable === true);
}

/** Splits a list into the items at even places and those at odd places. */
export function alternate<T>(items: readonly T[]): [T[], T[]] {
  return [items.filter((_, index) => index % 2 === 0), items.filter((_, index) => index % 2 === 1)];
}

type Shown = Readonly<Record<string, string | readonly string[] | undefined>>;

export function listed(args: Shown): string {
  return Object.values(args)
    .flatMap((arg) => arg ?? [])
    .join(", ");
}

/** Displays a call with its name in capitals, as Spark does for most of its mathematics. */
export function inCapitals(args: Shown, name: string): string {
  return `${name.toUpperCase()}(${listed(args)})`;
}

/** Displays a call under one name, whichever alias was used. */
export function calledAs(name: string): (args: Shown) => string {
  return (args) => `${name}(${listed(args)})`;
}

export function infix(
  symbol: string,
): (args: { readonly left: string; readonly right: string }, name: string) => string {
  return ({ left, right }, name) =>
    name.toUpperCase() === symbol.toUpperCase() ? `(${left} ${symbol} ${right})` : `${name}(${left}, ${right})`;
}
