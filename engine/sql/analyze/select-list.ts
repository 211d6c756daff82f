import { alias, toAttribute } from "../tree/builders.ts";
import { columnName, shownAs } from "../tree/column-name.ts";
import type { Attribute, Expression, NamedExpression } from "../tree/expression.ts";
import { idsOf, nodesOfKind, referencesOf, replaceNodes } from "../tree/expressions.ts";
import type { ParsedExpression, Positioned } from "../tree/parsed-expression.ts";
import { replaceAttributes } from "../tree/plans.ts";
import { isGroupingCall } from "./build.ts";
import { analysisError, hasClass, quoteName } from "./errors.ts";
import { type Generator, isGenerator, resolveGenerator } from "./generators.ts";
import { type Reference, resolve, type Scope, withFallback } from "./scope.ts";
import { expandStar } from "./stars.ts";

export interface SelectList {
  readonly items: readonly NamedExpression[];
  /** Their columns are among the items. */
  readonly generators: readonly Generator[];
  /** Whether an item names the alias of one before it. */
  readonly lateral: boolean;
}

export function resolveSelectList(list: readonly ParsedExpression[], base: Scope): SelectList {
  const items: NamedExpression[] = [];
  const generators: Generator[] = [];
  let aliases: readonly Attribute[] = [];
  let lateral = false;
  const scope = withFallback({ ...base, inSelectList: true }, (reference) => {
    const found = lateralAlias(reference, aliases);
    lateral ||= found !== undefined;
    return found;
  });
  for (const node of list) {
    const [inner, names] = node.kind === "as" ? [withoutAliases(node), node.names] : [node, []];
    if (node.kind === "star") {
      for (const column of expandStar(node, scope)) items.push(column);
    } else if (isGenerator(inner)) {
      const generator = resolveGenerator(inner, scope, { names });
      generators.push(generator);
      items.push(...generator.generatorOutput);
      if (names.length > 0) aliases = [...aliases, ...generator.generatorOutput];
    } else {
      const item = resolveNamed(node, scope);
      if (lateral) checkLateralAliases(item, aliases, inner);
      items.push(item);
      if (node.kind === "as") aliases = [...aliases, toAttribute(item)];
    }
  }
  return { items, generators, lateral };
}

function checkLateralAliases(item: NamedExpression, aliases: readonly Attribute[], at: Positioned): void {
  const ids = idsOf(aliases);
  const places = [
    ["aggregateCall", "AGGREGATE_FUNC", "An aggregate"],
    ["windowCall", "WINDOW", "A window"],
  ] as const;
  for (const [kind, subclass, subject] of places) {
    const inside = referencesOf(nodesOfKind([item], kind)).find(({ id }) => ids.has(id));
    if (inside === undefined) continue;
    const message = `${subject} function cannot read the alias ${quoteName(inside.name)} of the same select list.`;
    throw analysisError(`UNSUPPORTED_FEATURE.LATERAL_COLUMN_ALIAS_IN_${subclass}`, message, at);
  }
}

function withoutAliases(node: ParsedExpression): ParsedExpression {
  return node.kind === "as" ? withoutAliases(node.child) : node;
}

function lateralAlias({ among }: Reference, aliases: readonly Attribute[]): Expression | undefined {
  try {
    const found = among(aliases);
    const marked = (node: Expression): Expression | undefined =>
      node.kind === "attribute" ? shownAs(node, `lateralAliasReference(${node.name})`) : undefined;
    return found && replaceNodes(found, marked);
  } catch (error) {
    if (!hasClass(error, "AMBIGUOUS_REFERENCE")) throw error;
    throw analysisError("AMBIGUOUS_LATERAL_COLUMN_ALIAS", "More than one earlier item has this alias.", error);
  }
}

/** Resolves an expression and gives it the name that Spark would. */
export function resolveNamed(node: ParsedExpression, scope: Scope): NamedExpression {
  const value = resolve(node, scope);
  if (node.kind !== "as") return value.kind === "attribute" ? value : alias(value, implicitName(node, value));
  const [name] = node.names;
  if (name !== undefined && node.names.length === 1) return alias(value, name);
  const message = `Only a generator takes several names, as in AS (${node.names.join(", ")}).`;
  throw analysisError("MULTI_ALIAS_WITHOUT_GENERATOR", message, node);
}

function implicitName(node: ParsedExpression, value: Expression): string {
  if (node.kind === "castTo" && value.kind === "cast") {
    if (node.child.kind === "as") return node.child.names.join();
    if (value.child.kind === "attribute") return value.child.name;
  }
  if (node.kind !== "column") return columnName(value);
  const name = node.parts.at(-1) ?? "";
  // `current_date` without brackets is still named as a call.
  const keepsName = node.parts.length > 1 || value.kind === "outer" || isGroupingCall(value);
  return keepsName ? name : columnName(value);
}

/** Each alias's expression in terms of the input alone, by the alias's id. */
export function aliasDefinitions({ items }: SelectList): Map<number, Expression> {
  const definitions = new Map<number, Expression>();
  for (const item of items) {
    if (item.kind === "alias") definitions.set(item.id, replaceAttributes(item.child, definitions));
  }
  return definitions;
}
