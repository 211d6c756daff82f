// The DataFrame calls that change some columns and keep the rest.
import { alias } from "../tree/builders.ts";
import type { Attribute } from "../tree/expression.ts";
import { distinctById, idsOf } from "../tree/expressions.ts";
import { outputOf } from "../tree/output.ts";
import { named } from "../tree/parsed-builders.ts";
import type { ParsedExpression } from "../tree/parsed-expression.ts";
import type { ColumnAliases, DropColumns, DropDuplicates, RenameColumns, WithColumns } from "../tree/parsed-plan.ts";
import type { LogicalPlan } from "../tree/plan.ts";
import { project } from "./build.ts";
import { checkComparableRows } from "./checks.ts";
import { columnsNamed } from "./columns.ts";
import { analysisError, hasClass, quoteName, unresolvedColumn } from "./errors.ts";
import { analyzeValues } from "./relations.ts";
import { analyzeChild, type Context, resolve, sameName, scopeOf } from "./scope.ts";
import { selectFrom } from "./select.ts";

export function analyzeWithColumns(node: WithColumns, context: Context): LogicalPlan {
  const child = analyzeChild(node.child, context);
  const values = new Map<string, ParsedExpression>();
  for (const [name, value] of node.columns) {
    if (values.has(name.toLowerCase())) {
      throw analysisError("COLUMN_ALREADY_EXISTS", `The column ${quoteName(name)} is given twice.`, node);
    }
    if (node.mustExist === true && columnsNamed(outputOf(child), name).length === 0) {
      throw unresolvedColumn([name], outputOf(child), value);
    }
    values.set(name.toLowerCase(), named(value, name));
  }
  const columns = outputOf(child);
  const kept = columns.map((column) => values.get(column.name.toLowerCase()) ?? column);
  const added = [...values].flatMap(([name, value]) => (columnsNamed(columns, name).length === 0 ? [value] : []));
  return selectFrom(child, [...kept, ...added], context, node);
}

export function analyzeRenameColumns(node: RenameColumns, context: Context): LogicalPlan {
  const child = analyzeChild(node.child, context);
  const list = outputOf(child).map((column) => {
    const name = node.renames.reduce((current, [from, to]) => (sameName(current, from) ? to : current), column.name);
    return name === column.name ? column : alias(column, name);
  });
  return list.every((item) => item.kind === "attribute") ? child : project(list, child);
}

export function analyzeDropColumns(node: DropColumns, context: Context): LogicalPlan {
  const child = analyzeChild(node.child, context);
  const columns = outputOf(child);
  const dropped = idsOf(node.columns.flatMap((column) => droppedBy(column, child, context)));
  const kept = columns.filter(({ id }) => !dropped.has(id));
  return kept.length === columns.length ? child : project(kept, child);
}

function droppedBy(column: string | ParsedExpression, child: LogicalPlan, context: Context): readonly Attribute[] {
  if (typeof column === "string") return columnsNamed(outputOf(child), column);
  try {
    const found = resolve(column, scopeOf(child, context));
    return found.kind === "attribute" ? [found] : [];
  } catch (error) {
    if (hasClass(error, "UNRESOLVED_COLUMN", "MISSING_ATTRIBUTES")) return [];
    throw error;
  }
}

export function analyzeColumnAliases(node: ColumnAliases, context: Context): LogicalPlan {
  if (node.child.kind === "values") return analyzeValues(node.child, context, node.names);
  const child = analyzeChild(node.child, context);
  const columns = outputOf(child);
  if (columns.length !== node.names.length) {
    const isFunction = node.child.kind === "tableFunction";
    const message = `There are ${columns.length} columns, but ${node.names.length} names: ${node.names.join(", ")}.`;
    throw analysisError(isFunction ? "NUM_TABLE_VALUE_ALIASES_MISMATCH" : "ASSIGNMENT_ARITY_MISMATCH", message, node);
  }
  return project(
    columns.map((column, index) => alias(column, node.names[index] ?? column.name)),
    child,
  );
}

export function analyzeDropDuplicates(node: DropDuplicates, context: Context): LogicalPlan {
  const child = analyzeChild(node.child, context);
  const columns = outputOf(child);
  const keysNamed = (name: string): readonly Attribute[] => {
    const found = columnsNamed(columns, name);
    if (found.length > 0) return found;
    const message = `Cannot resolve column name "${name}" among (${columns.map((column) => column.name).join(", ")}).`;
    throw analysisError("UNRESOLVED_COLUMN_AMONG_FIELD_NAMES", message, node);
  };
  const keys = distinctById(node.columns?.flatMap(keysNamed) ?? columns);
  checkComparableRows(keys, node);
  return { kind: "deduplicate", keys, child };
}
