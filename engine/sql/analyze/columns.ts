import type { Attribute, Expression } from "../tree/expression.ts";
import { distinctById, patch, replaceNodes } from "../tree/expressions.ts";
import { outputOf } from "../tree/output.ts";
import { fn } from "../tree/parsed-builders.ts";
import type { ColumnName, Positioned } from "../tree/parsed-expression.ts";
import type { LogicalPlan } from "../tree/plan.ts";
import { outer } from "../tree/plans.ts";
import { analysisError, quoteName, unresolvedColumn } from "./errors.ts";
import { extractPath } from "./fields.ts";
import { followColumn } from "./origins.ts";
import { endsWithName, lookupIn, type Reference, resolve, sameName, type Scope } from "./scope.ts";

/** Functions that need no brackets, unless a column has their name. */
const BARE_FUNCTIONS = new Map([
  ...["current_date", "current_timestamp", "current_user", "session_user", "user"].map((name) => [name, name] as const),
  ["grouping__id", "grouping_id"],
]);

interface Index {
  readonly byName: Map<string, Attribute[]>;
  readonly byId: Map<number, Attribute>;
}

const indexes = new WeakMap<readonly Attribute[], Index>();

function indexOf(columns: readonly Attribute[]): Index {
  let index = indexes.get(columns);
  if (index === undefined) {
    index = { byName: new Map(), byId: new Map() };
    for (const column of columns) {
      const key = column.name.toLowerCase();
      index.byName.set(key, [...(index.byName.get(key) ?? []), column]);
      index.byId.set(column.id, column);
    }
    indexes.set(columns, index);
  }
  return index;
}

export function columnsNamed(columns: readonly Attribute[], name: string): readonly Attribute[] {
  return indexOf(columns).byName.get(name.toLowerCase()) ?? [];
}

/** A column, and the path of fields after it. The longest qualifier that fits wins. */
export function matchColumn(
  parts: readonly string[],
  columns: readonly Attribute[],
  at: Positioned,
): { column: Attribute; path: readonly string[] } | undefined {
  for (let length = Math.min(parts.length - 1, 3); length >= 0; length--) {
    const [name = "", ...path] = parts.slice(length);
    const qualifier = parts.slice(0, length);
    const matches = distinctById(columnsNamed(columns, name).filter((item) => endsWithName(item.qualifier, qualifier)));
    if (matches.length > 1) {
      const options = matches.map((item) => quoteName(...item.qualifier, item.name)).join(", ");
      const message = `Reference ${quoteName(...parts)} is ambiguous, could be: [${options}].`;
      throw analysisError("AMBIGUOUS_REFERENCE", message, at);
    }
    // As in Spark, the column takes the letter case that it was asked for in.
    if (matches[0] !== undefined) return { column: patch(matches[0], { name }), path };
  }
  return undefined;
}

function byName(name: ColumnName): Reference {
  const among = (columns: readonly Attribute[]): Expression | undefined => {
    const match = matchColumn(name.parts, columns, name);
    return match && extractPath(match.column, match.path, name);
  };
  return { among, qualified: name.parts.length > 1 };
}

function lookupOuter(reference: Reference, scope: Scope): Expression | undefined {
  const found = scope.context.outer?.lookup(reference);
  return found && replaceNodes(found, (node) => (node.kind === "attribute" ? outer(node) : undefined));
}

export function resolveColumn(name: ColumnName, scope: Scope): Expression {
  if (name.origin !== undefined) return resolveFromOrigin(name, name.origin(), scope);
  const [first = "", ...path] = name.parts;
  const variable = scope.variables.find((candidate) => sameName(candidate.name, first));
  if (variable !== undefined) return extractPath(variable, path, name);
  const reference = byName(name);
  const bare = path.length === 0 ? BARE_FUNCTIONS.get(first.toLowerCase()) : undefined;
  const found =
    scope.lookup(reference) ??
    (bare === undefined ? lookupOuter(reference, scope) : resolve({ ...fn(bare), position: name.position }, scope));
  if (found === undefined) throw unresolvedColumn(name.parts, outputOf(scope.input), name);
  return found;
}

function resolveFromOrigin(name: ColumnName, origin: LogicalPlan, scope: Scope): Expression {
  const match = matchColumn(name.parts, outputOf(origin), name);
  if (match === undefined) {
    const key = lookupIn(origin, byName(name));
    if (key?.kind === "attribute") return resolveAttribute(key, scope);
    throw unresolvedColumn(name.parts, outputOf(origin), name);
  }
  const column = { ...followColumn(match.column, origin, scope.input), name: match.column.name };
  return extractPath(resolveAttribute(column, scope), match.path, name);
}

/** Finds a column by its id, with the nullability that it has here. */
export function resolveAttribute(wanted: Attribute, scope: Scope): Expression {
  const among = (columns: readonly Attribute[]): Attribute | undefined => {
    const column = indexOf(columns).byId.get(wanted.id);
    return column && patch(column, { name: wanted.name });
  };
  const reference = { among, qualified: true };
  const found = scope.lookup(reference) ?? lookupOuter(reference, scope);
  if (found !== undefined) return found;
  const input = outputOf(scope.input);
  const hasNamesake = columnsNamed(input, wanted.name).length > 0;
  throw analysisError(
    `MISSING_ATTRIBUTES.RESOLVED_ATTRIBUTE_${hasNamesake ? "APPEAR_IN_OPERATION" : "MISSING_FROM_INPUT"}`,
    `The column ${quoteName(wanted.name)} comes from a DataFrame whose column is not among ` +
      `${input.map(({ name }) => quoteName(name)).join(", ")}.` +
      (hasNamesake ? ` To mean the one here with that name, write F.col(${JSON.stringify(wanted.name)}).` : ""),
  );
}
