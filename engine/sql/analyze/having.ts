import { toAttribute } from "../tree/builders.ts";
import type { Attribute, Expression } from "../tree/expression.ts";
import { referencesOf } from "../tree/expressions.ts";
import type { ParsedExpression } from "../tree/parsed-expression.ts";
import { analysisError, hasClass } from "./errors.ts";
import { bindToGroups, keepName } from "./groups.ts";
import { resolve, type Scope } from "./scope.ts";
import type { SelectList } from "./select-list.ts";

/**
 * In HAVING, a name means an input column where that makes a key or the argument of an aggregate function, and else
 * an alias. Under `GROUP BY id + 1`, `HAVING id + 1 > 7` reads the key even if the list has an alias `id`.
 */
export function resolveHaving(
  condition: ParsedExpression,
  select: SelectList,
  keys: readonly Expression[],
  scope: Scope,
): Expression {
  const output = select.items.map(toAttribute);
  const preferring = (columns: readonly Attribute[]): Expression => {
    const lookup: Scope["lookup"] = (reference) =>
      reference.among(columns) ?? reference.among(output) ?? scope.lookup(reference);
    return resolve(condition, { ...scope, lookup, aggregateInput: scope.input });
  };
  const plainKeys = keys.filter((key) => key.kind === "attribute");
  if (plainKeys.length === keys.length) return preferring(plainKeys);
  try {
    const resolved = preferring(referencesOf(keys));
    const groups = { input: scope.input, keys: keys.map((key) => ({ written: key, value: key })) };
    bindToGroups(resolved, groups, keepName, ({ name }) => analysisError("MISSING_AGGREGATION", name));
    return resolved;
  } catch (error) {
    if (!hasClass(error, "MISSING_AGGREGATION", "DATATYPE_MISMATCH", "UNSUPPORTED_GROUPING_EXPRESSION")) throw error;
    return preferring(plainKeys);
  }
}
