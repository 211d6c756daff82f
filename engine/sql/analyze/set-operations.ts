import { alias } from "../tree/builders.ts";
import type { Attribute } from "../tree/expression.ts";
import { distinctById } from "../tree/expressions.ts";
import { outputOf } from "../tree/output.ts";
import type { ParsedPlan, ParsedSetOperation } from "../tree/parsed-plan.ts";
import type { LogicalPlan } from "../tree/plan.ts";
import { widerType } from "../types/coercion.ts";
import { asNullable, type DataType, innerTypes, isNested, sameType } from "../types/data-type.ts";
import { castColumns, project } from "./build.ts";
import { checkComparableRows } from "./checks.ts";
import { analysisError, quoteType } from "./errors.ts";
import { withDistinctIds } from "./fresh-ids.ts";
import { analyzeChild, type Context } from "./scope.ts";
import { alignByName } from "./union-by-name.ts";

export function analyzeSetOperation(node: ParsedSetOperation, context: Context): LogicalPlan {
  const inputs = operandsOf(node).map((operand) => analyzeChild(operand, context));
  const aligned = node.byName === true ? alignByName(inputs, node) : inputs;
  const children = withDistinctIds(widened(aligned, node)).map(withoutRepeats);
  const [left, right] = children;
  if (left === undefined || right === undefined) throw new Error("A set operation has two operands.");
  if (node.kind !== "union" || !node.all) checkComparableRows(outputOf(left), node);
  if (node.kind !== "union") return { kind: node.kind, all: node.all, left, right };
  const union: LogicalPlan = {
    kind: "union",
    children: children.flatMap((child) => (child.kind === "union" ? child.children : [child])),
  };
  return node.all ? union : { kind: "distinct", child: union };
}

/** Generated SQL can chain thousands of UNION ALL, so the chain is read in a loop. */
function operandsOf(node: ParsedSetOperation): ParsedPlan[] {
  const operands = [node.right];
  let { left } = node;
  const isPlainUnion = (plan: ParsedPlan): plan is ParsedSetOperation =>
    plan.kind === "union" && plan.all && plan.byName !== true;
  while (isPlainUnion(node) && isPlainUnion(left)) {
    operands.push(left.right);
    left = left.left;
  }
  return [left, ...operands.reverse()];
}

function widened(plans: readonly LogicalPlan[], node: ParsedSetOperation): LogicalPlan[] {
  const operator = node.kind.toUpperCase();
  const types = plans
    .map((plan) => outputOf(plan).map(({ type }) => type))
    .reduce((widest, next, input) => {
      if (next.length !== widest.length) {
        const message = `${operator} needs inputs with the same number of columns, but the first has ${widest.length} and input ${input + 1} has ${next.length}.`;
        throw analysisError("NUM_COLUMNS_MISMATCH", message, node);
      }
      return widest.map((type, index) => {
        const other = next[index] ?? type;
        const wider = widerType(type, other) ?? (sameButForFieldNames(type, other) ? asNullable(type) : undefined);
        if (wider !== undefined) return wider;
        const message = `${operator} needs compatible types, but column ${index + 1} is ${quoteType(type)} in the first input and ${quoteType(other)} in input ${input + 1}.`;
        throw analysisError("INCOMPATIBLE_COLUMN_TYPE", message, node);
      });
    });
  return plans.map((plan) => castColumns(plan, types));
}

function sameButForFieldNames(left: DataType, right: DataType): boolean {
  if (!isNested(left) || left.kind !== right.kind) return sameType(left, right);
  const [mine, theirs] = [innerTypes(left), innerTypes(right)];
  return (
    mine.length === theirs.length && mine.every((type, index) => sameButForFieldNames(type, theirs[index] ?? type))
  );
}

/** In `SELECT a, a UNION SELECT b, c` the two columns differ, so they cannot share an id. */
function withoutRepeats(plan: LogicalPlan): LogicalPlan {
  const columns: readonly Attribute[] = outputOf(plan);
  if (distinctById(columns).length === columns.length) return plan;
  const isFirst = (column: Attribute, index: number): boolean =>
    columns.findIndex(({ id }) => id === column.id) === index;
  return project(
    columns.map((column, index) => (isFirst(column, index) ? column : alias(column, column.name))),
    plan,
  );
}
