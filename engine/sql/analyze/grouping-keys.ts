// Turns GROUP BY into keys, and grouping sets into an Expand that writes each row once per set.
import { alias, literal, newAttribute, stripAlias, toAttribute } from "../tree/builders.ts";
import { canonicalExpression } from "../tree/canonical.ts";
import { columnName } from "../tree/column-name.ts";
import type { Expression } from "../tree/expression.ts";
import { containsKind, idsOf, referencesOf } from "../tree/expressions.ts";
import { groupingSetsOf, multiplySets } from "../tree/grouping-sets.ts";
import { outputOf } from "../tree/output.ts";
import type { ParsedExpression, Positioned } from "../tree/parsed-expression.ts";
import type { GroupBy } from "../tree/parsed-plan.ts";
import type { Aggregate, LogicalPlan } from "../tree/plan.ts";
import { replaceAttributes } from "../tree/plans.ts";
import { INTEGER, LONG } from "../types/data-type.ts";
import { project } from "./build.ts";
import { checkRowWise } from "./checks.ts";
import { analysisError, quoteExpression } from "./errors.ts";
import { hasWindow } from "./extract-windows.ts";
import { GROUPING_ID, hasAggregate } from "./groups.ts";
import { resolve, type Scope, withFallback } from "./scope.ts";
import { aliasDefinitions, type SelectList } from "./select-list.ts";
import { expandStar } from "./stars.ts";

/** The grouping id has a bit for each key. */
const MAX_SET_KEYS = 64;

export interface Keys {
  readonly keys: readonly Expression[];
  /** For each grouping set, the positions of its keys. */
  readonly sets?: readonly ReadonlySet<number>[] | undefined;
}

export function ordinalOf(node: ParsedExpression): number | undefined {
  return node.kind === "literal" && node.type.kind === "integer" && typeof node.value === "number"
    ? node.value
    : undefined;
}

export function resolveKeys(node: GroupBy, select: SelectList, input: Scope): Keys {
  const keys = keysAndSets(node, select, input);
  const aliases = idsOf(select.items.filter((item) => item.kind === "alias"));
  if (!referencesOf(keys.keys).some(({ id }) => aliases.has(id))) return keys;
  const message = "GROUP BY cannot use an item that names another alias of the same select list.";
  throw analysisError("UNSUPPORTED_FEATURE.LATERAL_COLUMN_ALIAS_IN_GROUP_BY", message, node);
}

function keysAndSets(node: GroupBy, select: SelectList, input: Scope): Keys {
  const definitions = new Map(select.items.map((item) => [item.id, stripAlias(item)]));
  const values = select.items.map(stripAlias);
  if (node.grouping === "all") {
    const inlined = aliasDefinitions(select);
    const isKey = (value: Expression): boolean =>
      !hasAggregate([replaceAttributes(value, inlined)]) && !hasWindow(value) && referencesOf([value]).length > 0;
    return { keys: values.filter(isKey) };
  }
  const aliases = select.items.filter((item) => item.kind === "alias").map(toAttribute);
  const scope = withFallback(input, ({ among }) => among(aliases));
  const resolved = new Map<ParsedExpression, readonly Expression[]>();
  const resolveKey = (key: ParsedExpression): readonly Expression[] => {
    if (key.kind === "star") return expandStar(key, scope).map(stripAlias);
    const ordinal = node.ordinals ? ordinalOf(key) : undefined;
    if (ordinal !== undefined && node.list.some((item) => item.kind === "star")) {
      throw analysisError("STAR_GROUP_BY_POS", "GROUP BY cannot take a position when the select list has a *.", key);
    }
    if (ordinal !== undefined) return [itemAt(ordinal, values, key)];
    // A DataFrame's list repeats its keys, and a random one must stay the same.
    const repeated = node.list.length === values.length ? values[node.list.indexOf(key)] : undefined;
    return [checkedKey(repeated ?? replaceAttributes(resolve(key, scope), definitions), key)];
  };
  const keysOf = (key: ParsedExpression): readonly Expression[] => {
    if (!resolved.has(key)) resolved.set(key, resolveKey(key));
    return resolved.get(key) ?? [];
  };
  const written = node.grouping.flatMap((element) =>
    element.kind === "key" ? [element.key] : [...(element.keys ?? []), ...element.sets.flat()],
  );
  const all = written.flatMap(keysOf);
  if (node.grouping.every((element) => element.kind === "key")) return { keys: all };

  const distinct = new Map(all.map((key) => [canonicalExpression(key), key]));
  if (distinct.size > MAX_SET_KEYS) {
    throw analysisError("GROUPING_SIZE_LIMIT_EXCEEDED", `Grouping sets can have at most ${MAX_SET_KEYS} keys.`, node);
  }
  const order = [...distinct.keys()];
  const sets = multiplySets(node.grouping.map(groupingSetsOf)).map((set) => {
    return new Set(set.flatMap(keysOf).map((key) => order.indexOf(canonicalExpression(key))));
  });
  return { keys: [...distinct.values()], sets };
}

function itemAt(ordinal: number, values: readonly Expression[], at: Positioned): Expression {
  const value = values[ordinal - 1];
  if (value === undefined) {
    const message = `GROUP BY position ${ordinal} is not in select list (valid range is [1, ${values.length}]).`;
    throw analysisError("GROUP_BY_POS_OUT_OF_RANGE", message, at);
  }
  if (!hasAggregate([value])) return checkedKey(value, at);
  const message = `GROUP BY ${ordinal} refers to ${quoteExpression(value)}, which contains an aggregate function.`;
  throw analysisError("GROUP_BY_POS_AGGREGATE", message, at);
}

function checkedKey(key: Expression, at: Positioned): Expression {
  if (containsKind(key, "aggregateCall")) {
    const message = `Aggregate functions are not allowed in GROUP BY, but found ${quoteExpression(key)}.`;
    throw analysisError("GROUP_BY_AGGREGATE", message, at);
  }
  checkRowWise(key, "GROUP BY", at);
  return key;
}

/** `groupsOf` reads this shape back. */
export function expandSets(
  keys: readonly Expression[],
  sets: readonly ReadonlySet<number>[],
  input: LogicalPlan,
): Pick<Aggregate, "grouping" | "child"> {
  const columns = outputOf(input);
  const computed = keys.map((key) => alias(key, columnName(key)));
  const ids = sets.map((set) => keys.reduce((bits, _, index) => (bits << 1n) | (set.has(index) ? 0n : 1n), 0n));
  // A set that is given twice gives its groups twice.
  const hasRepeats = new Set(ids).size < ids.length;
  const grouping = [
    ...computed.map(({ name, type }) => newAttribute(name, type)),
    newAttribute(GROUPING_ID, LONG, false),
    ...(hasRepeats ? [newAttribute("_gen_grouping_pos", INTEGER, false)] : []),
  ];
  const projections = sets.map((set, position) => [
    ...columns,
    ...computed.map((key, index) => (set.has(index) ? toAttribute(key) : literal(null, key.type))),
    literal(BigInt.asIntN(64, ids[position] ?? 0n), LONG),
    ...(hasRepeats ? [literal(position, INTEGER)] : []),
  ]);
  const child = project([...columns, ...computed], input);
  return { grouping, child: { kind: "expand", projections, output: [...columns, ...grouping], child } };
}
