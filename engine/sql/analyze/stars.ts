import { alias, stripAlias, toAttribute } from "../tree/builders.ts";
import type { Attribute, Expression, NamedExpression } from "../tree/expression.ts";
import { distinctById, idsOf } from "../tree/expressions.ts";
import { outputOf } from "../tree/output.ts";
import type { Star } from "../tree/parsed-expression.ts";
import type { LogicalPlan } from "../tree/plan.ts";
import { outer } from "../tree/plans.ts";
import { withName } from "./build.ts";
import { matchColumn, resolveAttribute, resolveColumn } from "./columns.ts";
import { analysisError, quoteName, quoteType, unresolvedColumn } from "./errors.ts";
import { extractPath, fieldsOf, updateField } from "./fields.ts";
import { followColumn } from "./origins.ts";
import { endsWithName, mergedKeysOf, type Scope } from "./scope.ts";

/** The columns that `*`, `t.*` or `struct.*` stands for. */
export function expandStar(star: Star, scope: Scope): readonly NamedExpression[] {
  const columns = starColumns(star, scope);
  if (star.pattern === undefined) return star.except === undefined ? columns : without(columns, star.except, star);
  const pattern = wholeNamePattern(star.pattern, star);
  return columns.filter(({ name }) => pattern.test(name));
}

function wholeNamePattern(source: string, star: Star): RegExp {
  try {
    // Java's possessive quantifiers, as in the usual `(a)?+.+`, are a lookahead and a backreference here.
    const possessive = source.replace(/^\((.*)\)\?\+/, "(?=(?<taken>(?:$1)?))\\k<taken>");
    return new RegExp(`^(?:${possessive})$`, "i");
  } catch {
    throw analysisError("INVALID_PARAMETER_VALUE.PATTERN", `'${source}' is not a valid regular expression.`, star);
  }
}

function starColumns(star: Star, scope: Scope): readonly NamedExpression[] {
  const { target, origin } = star;
  const source = origin?.() ?? scope.input;
  const output = outputOf(source);
  const qualified = target.length === 0 ? output : tableColumns(star, source);
  if (target.length === 0 || qualified.length > 0) {
    if (origin === undefined) return qualified;
    return qualified.map((column) =>
      withName(resolveAttribute(followColumn(column, source, scope.input), scope), column.name),
    );
  }
  if (matchColumn(target, output, star) === undefined) {
    const around = scope.context.outer && tableColumns(star, scope.context.outer.input);
    if (around !== undefined && around.length > 0) return around.map((column) => alias(outer(column), column.name));
    const names = output.map(({ name }) => quoteName(name)).join(", ");
    const message = `Cannot resolve ${quoteName(...target)}.* given input columns ${names}.`;
    throw analysisError("CANNOT_RESOLVE_STAR_EXPAND", message, star);
  }
  const struct = resolveColumn({ kind: "column", parts: target, origin, position: star.position }, scope);
  if (struct.type.kind === "struct") return fieldsOf(struct, struct.type).map((member) => alias(member, member.name));
  throw analysisError(
    null,
    `Only a struct expands with .*, but ${quoteName(...target)} is ${quoteType(struct.type)}.`,
    star,
  );
}

function tableColumns({ target }: Star, source: LogicalPlan): readonly Attribute[] {
  const ofTable = (column: Attribute): boolean => endsWithName(column.qualifier, target);
  const visible = outputOf(source).filter(ofTable);
  const visibleIds = idsOf(visible);
  const keys = mergedKeysOf(source).filter((key) => ofTable(key) && !visibleIds.has(key.id));
  return [...distinctById(keys), ...visible];
}

function without(
  columns: readonly NamedExpression[],
  names: readonly (readonly string[])[],
  star: Star,
): NamedExpression[] {
  const attributes = columns.map(toAttribute);
  const kept = new Map<number, Expression | undefined>(columns.map((column) => [column.id, stripAlias(column)]));
  for (const name of names) {
    const match = matchColumn(name, attributes, star);
    if (match === undefined) throw unresolvedColumn(name, attributes, star);
    const value = kept.get(match.column.id);
    if (value === undefined) {
      throw analysisError("EXCEPT_OVERLAPPING_COLUMNS", `EXCEPT names ${quoteName(...name)} twice.`, star);
    }
    // Dropping a field that is not there would pass in silence.
    extractPath(value, match.path, star);
    // Unlike dropFields, EXCEPT makes a struct of nulls from a null struct.
    kept.set(
      match.column.id,
      match.path.length === 0 ? undefined : updateField(value, match.path, undefined, star, false),
    );
  }
  return columns.flatMap(({ id, name }) => {
    const value = kept.get(id);
    return value === undefined ? [] : [withName(value, name)];
  });
}
