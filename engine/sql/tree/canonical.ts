import { createHash } from "node:crypto";
import { typeName } from "../types/data-type.ts";
import type { Value } from "../types/value.ts";
import type { Call, Expression, FrameBound, Literal, SortOrder, Subquery } from "./expression.ts";
import { outputOf } from "./output.ts";
import type { LogicalPlan, Project } from "./plan.ts";
import { childPlans, replaceOuterReferences } from "./plans.ts";

/** Gives the text that stands for an attribute or lambda variable, by its id. */
type Naming = (id: number) => string;

const ASSOCIATIVE = new Set(["+", "*", "and", "or", "&", "|", "^", "greatest", "least"]);
const MIRRORED: Readonly<Record<string, string>> = {
  "=": "=",
  "<=>": "<=>",
  "<": ">",
  ">": "<",
  "<=": ">=",
  ">=": "<=",
};
const NEGATED: Readonly<Record<string, string>> = { "<": ">=", ">": "<=", "<=": ">", ">=": "<" };

const byId: Naming = (id) => `#${id}`;
const expressionKeys = new WeakMap<Expression, string>();

/** Equal for expressions that differ only in names, aliases and the order of commutative operands. */
export function canonicalExpression(expression: Expression, naming: Naming = byId): string {
  if (naming !== byId) return expressionText(expression, naming);
  let text = expressionKeys.get(expression);
  if (text === undefined) {
    text = expressionText(expression, byId);
    expressionKeys.set(expression, text);
  }
  return text;
}

function expressionText(expression: Expression, naming: Naming): string {
  const text = (child: Expression): string => canonicalExpression(child, naming);
  const list = (children: readonly Expression[]): string => children.map(text).join(",");
  switch (expression.kind) {
    case "literal":
      return `${valueText(expression.value)}:${typeName(expression.type)}`;
    case "attribute":
    case "lambdaVariable":
      return naming(expression.id);
    case "outer":
      return `outer(${expression.attribute.id})`;
    case "alias":
      return text(expression.child);
    case "cast":
      return `${expression.mode}(${text(expression.child)}:${typeName(expression.type)})`;
    case "field":
      return `${text(expression.child)}.${expression.ordinal}`;
    case "call":
      return callText(expression, text);
    case "udf":
      return `udf${identityOf(expression.udf.handle)}(${list(expression.args)})`;
    case "aggregateCall": {
      const filter = expression.filter === undefined ? "" : `filter(${text(expression.filter)})`;
      return `${expression.name}(${expression.distinct ? "distinct " : ""}${list(expression.args)})${filter}`;
    }
    case "windowCall": {
      const { name, args, ignoreNulls, partitionBy, orderBy, frame } = expression;
      const bounds = `${frame.unit} ${boundText(frame.start)} ${boundText(frame.end)}`;
      return `${name}(${list(args)})${ignoreNulls}over(${list(partitionBy)};${orderText(orderBy, text)};${bounds})`;
    }
    case "lambda": {
      const ids = expression.parameters.map((parameter) => parameter.id);
      // The prefix keeps an enclosing lambda's parameters apart from these.
      const inner: Naming = (id) => (ids.includes(id) ? `$${ids.indexOf(id)}` : `^${naming(id)}`);
      return `lambda${ids.length}(${expressionText(expression.body, inner)})`;
    }
    case "subquery":
      return `${expression.form}(${list(expression.values)};${list(expression.outer)};${subqueryText(expression)})`;
  }
}

export function semanticEquals(left: Expression, right: Expression): boolean {
  return left === right || canonicalExpression(left) === canonicalExpression(right);
}

function callText(call: Call, text: (child: Expression) => string): string {
  const { name, args } = call;
  const [first] = args;
  if (name === "not" && first?.kind === "call" && Object.hasOwn(NEGATED, first.name)) {
    return callText({ ...first, name: NEGATED[first.name] ?? first.name }, text);
  }
  if (ASSOCIATIVE.has(name)) return `${name}(${operandsOf(call).map(text).sort().join(",")}):${typeName(call.type)}`;
  const [left = "", ...rest] = args.map(text);
  if (name === "in") return `in(${left},${rest.sort().join(",")})`;
  const [right = ""] = rest;
  if (Object.hasOwn(MIRRORED, name) && left > right) return `${MIRRORED[name]}(${right},${left})`;
  return `${name}(${[left, ...rest].join(",")})`;
}

function operandsOf(call: Call, found: Expression[] = []): Expression[] {
  for (const arg of call.args) {
    if (arg.kind === "call" && arg.name === call.name) operandsOf(arg, found);
    else found.push(arg);
  }
  return found;
}

function valueText(value: Value): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value !== "object" || value === null) return Object.is(value, -0) ? "-0" : String(value);
  return `[${Array.from<Value>(value).map(valueText).join(",")}]`;
}

function boundText(bound: FrameBound<Literal>): string {
  return "offset" in bound ? `${canonicalExpression(bound.offset)} ${bound.kind}` : bound.kind;
}

function orderText(order: readonly SortOrder[], text: (child: Expression) => string): string {
  return order.map((item) => `${text(item.child)} ${item.ascending} ${item.nullsFirst}`).join(",");
}

function subqueryText({ plan, outer }: Subquery): string {
  if (outer.length === 0) return canonicalPlan(plan);
  const numbered = new Map(outer.map((column, index) => [column.id, { ...column, id: -1 - index }]));
  return canonicalPlan(replaceOuterReferences(plan, numbered));
}

const identities = new WeakMap<object, number>();
let identityCount = 0;

function identityOf(handle: object): number {
  if (!identities.has(handle)) identities.set(handle, identityCount++);
  return identities.get(handle) ?? 0;
}

const planKeys = new WeakMap<LogicalPlan, string>();

/**
 * A short key that is equal for plans with the same result in Spark's sense (`sameResult`): ids, column names, table
 * aliases, views and a selection of all columns do not count, and everything else does. It is remembered for each node.
 */
export function canonicalPlan(plan: LogicalPlan): string {
  if (plan.kind === "subqueryAlias" || plan.kind === "view") return canonicalPlan(plan.child);
  if (plan.kind === "project" && keepsAllColumns(plan)) return canonicalPlan(plan.child);
  let key = planKeys.get(plan);
  if (key === undefined) {
    const children = childPlans(plan).map(canonicalPlan);
    key = createHash("sha256")
      .update(JSON.stringify([plan.kind, children, ...ownParts(plan)]))
      .digest("base64");
    planKeys.set(plan, key);
  }
  return key;
}

function keepsAllColumns({ list, child }: Project): boolean {
  const input = outputOf(child);
  return list.length === input.length && list.every((item, i) => item.kind === "attribute" && item.id === input[i]?.id);
}

export function sameResult(left: LogicalPlan, right: LogicalPlan): boolean {
  return canonicalPlan(left) === canonicalPlan(right);
}

function ownParts(plan: LogicalPlan): unknown[] {
  const input = childPlans(plan).flatMap(outputOf);
  const positions = new Map(input.map((column, index) => [column.id, index]));
  const text = (expression: Expression): string => expressionText(expression, (id) => `@${positions.get(id)}`);
  const types = (): string[] => outputOf(plan).map((column) => typeName(column.type));
  switch (plan.kind) {
    case "oneRow":
    case "distinct":
    case "union":
    case "subqueryAlias":
    case "view":
      return [];
    case "range":
      return [`${plan.start} ${plan.end} ${plan.step}`, plan.numSlices];
    case "localRelation":
      return [types(), rowsKey(plan.rows)];
    case "inlineTable":
      return plan.rows.map((row) => row.map(text));
    case "fileRelation": {
      const options = Object.entries(plan.options).map(([key, value]) => `${key.toLowerCase()}=${value}`);
      return [plan.format, plan.paths.toSorted(), options.sort(), plan.output.map(({ name }) => name), types()];
    }
    case "logicalRdd":
    case "inMemoryRelation":
      return [identityOf(plan.handle), types()];
    case "project":
      // Renaming a column makes a different plan, though the new name does not count.
      return plan.list.map((item) => `${item.kind} ${text(item)}`);
    case "window":
      return plan.list.map(text);
    case "filter":
      return [text(plan.condition)];
    case "aggregate":
      return [plan.grouping.map(text), plan.list.map(text)];
    case "expand":
      return plan.projections.map((row) => row.map(text));
    case "generate":
      return [plan.generator, plan.outer, plan.args.map(text)];
    case "sort":
      return [plan.global, orderText(plan.order, text)];
    case "globalLimit":
    case "localLimit":
    case "offset":
    case "tail":
      return [plan.count];
    case "deduplicate":
      return plan.keys.map(text);
    case "repartition":
      return [plan.numPartitions, plan.shuffle];
    case "repartitionByExpression":
      return [plan.numPartitions, plan.rebalance, plan.keys.map(text), orderText(plan.order, text)];
    case "sample":
      return [plan.lowerBound, plan.upperBound, plan.withReplacement, String(plan.seed)];
    case "hint":
      return [plan.strategy];
    case "join":
      return [plan.joinType, plan.condition && text(plan.condition), plan.leftHint, plan.rightHint];
    case "lateralJoin":
      return [plan.joinType, plan.condition && text(plan.condition)];
    case "intersect":
    case "except":
      return [plan.all];
  }
}

const rowKeys = new WeakMap<readonly Value[], string>();

/** Copies of a relation share their rows, which can be many. */
function rowsKey(rows: readonly Value[]): string {
  let key = rowKeys.get(rows);
  if (key === undefined) {
    const hash = createHash("sha256");
    for (const row of rows) hash.update(valueText(row));
    key = hash.digest("base64");
    rowKeys.set(rows, key);
  }
  return key;
}
