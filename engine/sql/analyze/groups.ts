// What an expression may compute once rows are grouped: keys, aggregate functions and constants.
import { castTo } from "../functions/resolve.ts";
import { alias, intLiteral, literal, stripAlias, toAttribute } from "../tree/builders.ts";
import { canonicalExpression, semanticEquals } from "../tree/canonical.ts";
import { columnName } from "../tree/column-name.ts";
import type { Attribute, Call, Expression, NamedExpression } from "../tree/expression.ts";
import { idsOf, mapChildren, nodesOfKind } from "../tree/expressions.ts";
import { outputOf } from "../tree/output.ts";
import type { Aggregate, LogicalPlan } from "../tree/plan.ts";
import { replaceAttributes } from "../tree/plans.ts";
import { BYTE, LONG } from "../types/data-type.ts";
import { callOf, isGroupingCall } from "./build.ts";
import { checkNoGroupingCall } from "./checks.ts";
import { analysisError, quoteExpression } from "./errors.ts";

export const GROUPING_ID = "spark_grouping_id";

export interface Groups {
  /** The rows that are grouped, with the columns that a query can name. */
  readonly input: LogicalPlan;
  /** Each key as the query wrote it, and as the aggregate reads it. */
  readonly keys: readonly { readonly written: Expression; readonly value: Expression }[];
  /** With grouping sets, the bits of the keys that a row's set leaves out. */
  readonly groupingId?: Attribute | undefined;
}

/** Reads the groups back from a plan, so that a later HAVING or ORDER BY can add to its aggregate. */
export function groupsOf({ grouping, child }: Pick<Aggregate, "grouping" | "child">): Groups {
  const groupingId = grouping.find((key): key is Attribute => key.kind === "attribute" && key.name === GROUPING_ID);
  if (groupingId === undefined || child.kind !== "expand" || child.child.kind !== "project") {
    return { input: child, keys: grouping.map((key) => ({ written: key, value: key })) };
  }
  const { list, child: input } = child.child;
  const written = list.slice(outputOf(input).length).map(stripAlias);
  return { input, keys: written.map((key, index) => ({ written: key, value: grouping[index] ?? key })), groupingId };
}

/** Gives what to put in the place of a key or aggregate call, from the form of it that the aggregate computes. */
type Place = (computed: Expression, written: Expression) => Expression;

/** Rewrites an expression to read groups. `ungrouped` gives the error for a column that is neither key nor aggregated. */
export function bindToGroups(
  expression: Expression,
  groups: Groups,
  place: Place,
  ungrouped: (column: Attribute) => Error,
): Expression {
  const keys = new Map(groups.keys.map(({ written, value }) => [canonicalExpression(written), value]));
  const inputIds = idsOf(outputOf(groups.input));
  const bind = (node: Expression): Expression => {
    if (node.kind === "aggregateCall") {
      checkNoGroupingCall(node);
      return place(node, node);
    }
    if (node.kind === "call" && isGroupingCall(node)) return groupingBits(node, groups, place);
    const isBare = node.kind === "alias" || (node.kind === "literal" && groups.groupingId === undefined);
    const key = isBare ? undefined : keys.get(canonicalExpression(node));
    if (key !== undefined) return place(groups.groupingId === undefined ? node : key, node);
    if (node.kind === "attribute" && inputIds.has(node.id)) throw ungrouped(node);
    if (node.kind !== "subquery") return mapChildren(node, bind);
    const outer = new Map(node.outer.map((column) => [column.id, bind(column)]));
    const correlated = replaceAttributes({ ...node, values: [] }, outer);
    return { ...correlated, values: node.values.map(bind) } as Expression;
  };
  return bind(expression);
}

function groupingBits(call: Call, { keys, groupingId }: Groups, place: Place): Expression {
  if (groupingId === undefined) checkNoGroupingCall(call);
  const id = groupingId === undefined ? call : place(groupingId, groupingId);
  const positions = call.args.map((arg) =>
    keys.findIndex(({ written, value }) => semanticEquals(written, arg) || semanticEquals(value, arg)),
  );
  const keyNames = keys.map(({ written }) => columnName(written)).join(", ");
  if (call.name === "grouping_id") {
    const matches = positions.length === keys.length && positions.every((position, index) => position === index);
    if (positions.length === 0 || matches) return id;
    throw analysisError("GROUPING_ID_COLUMN_MISMATCH", `grouping_id takes all keys, in order: ${keyNames}.`, call);
  }
  const [position = -1] = positions;
  if (position < 0) {
    throw analysisError(
      "GROUPING_COLUMN_MISMATCH",
      `${quoteExpression(call)} names none of the keys ${keyNames}.`,
      call,
    );
  }
  const shifted = callOf("shiftright", [id, intLiteral(keys.length - 1 - position)]);
  return castTo(callOf("&", [shifted, literal(1n, LONG)]), BYTE);
}

/** Collects keys and aggregate calls as columns of an aggregate, once each. */
export class GroupColumns {
  readonly added: NamedExpression[] = [];
  private readonly known = new Map<string, Attribute>();

  constructor(existing: readonly NamedExpression[]) {
    for (const item of existing.toReversed()) this.known.set(canonicalExpression(item), toAttribute(item));
  }

  readonly place: Place = (computed, written) => {
    const key = canonicalExpression(computed);
    let column = this.known.get(key);
    if (column === undefined) {
      const item = computed.kind === "attribute" ? computed : alias(computed, columnName(written));
      this.added.push(item);
      column = toAttribute(item);
      this.known.set(key, column);
    }
    return keepName(column, written);
  };
}

/** A key that stands for a column is called what the query called that column. */
export function keepName(value: Expression, written: Expression): Expression {
  if (value.kind !== "attribute" || written.kind !== "attribute") return value;
  return { ...value, name: written.name, qualifier: written.qualifier };
}

export function hasAggregate(expressions: readonly Expression[]): boolean {
  return nodesOfKind(expressions, "aggregateCall").length > 0;
}
