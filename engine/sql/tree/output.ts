import { arrayOf, type DataType, field, mapOf, type Schema, structOf } from "../types/data-type.ts";
import { toAttribute } from "./builders.ts";
import type { Attribute } from "./expression.ts";
import { patch } from "./expressions.ts";
import type { Join, LateralJoin, LogicalPlan } from "./plan.ts";

const outputs = new WeakMap<LogicalPlan, readonly Attribute[]>();

/** A plan's columns. The answer is remembered, so asking costs nothing on a long chain of plans. */
export function outputOf(plan: LogicalPlan): readonly Attribute[] {
  let output = outputs.get(plan);
  if (output === undefined) {
    output = computeOutput(plan);
    outputs.set(plan, output);
  }
  return output;
}

export function schemaOf(plan: LogicalPlan): Schema {
  return outputOf(plan).map(({ name, type, nullable }) => ({ name, type, nullable }));
}

function computeOutput(plan: LogicalPlan): readonly Attribute[] {
  if ("output" in plan) return plan.output;
  switch (plan.kind) {
    case "project":
    case "aggregate":
      return plan.list.map(toAttribute);
    case "window":
      return [...outputOf(plan.child), ...plan.list.map(toAttribute)];
    case "generate":
      return [...outputOf(plan.child), ...plan.generatorOutput];
    case "subqueryAlias":
      return outputOf(plan.child).map((column) => ({ ...column, qualifier: plan.name }));
    case "join":
    case "lateralJoin":
      return joinOutput(plan);
    case "union":
      return plan.children.map(outputOf).reduce((left, right) => zipColumns(left, right, (a, b) => a || b));
    case "intersect":
      return zipColumns(outputOf(plan.left), outputOf(plan.right), (a, b) => a && b);
    case "except":
      return outputOf(plan.left);
    default:
      return outputOf(plan.child);
  }
}

function zipColumns(
  left: readonly Attribute[],
  right: readonly Attribute[],
  nullable: (left: boolean, right: boolean) => boolean,
): readonly Attribute[] {
  return left.map((column, index) => {
    const other = right[index] ?? column;
    const type = mergeNullability(column.type, other.type);
    return patch(column, { type, nullable: nullable(column.nullable, other.nullable) });
  });
}

function joinOutput(join: Join | LateralJoin): readonly Attribute[] {
  const left = outputOf(join.left);
  const right = outputOf(join.right);
  switch (join.joinType) {
    case "inner":
    case "cross":
      return [...left, ...right];
    case "leftOuter":
      return [...left, ...right.map(asNullableColumn)];
    case "rightOuter":
      return [...left.map(asNullableColumn), ...right];
    case "fullOuter":
      return [...left, ...right].map(asNullableColumn);
    case "leftSemi":
    case "leftAnti":
      return left;
    case "existence":
      return join.exists === undefined ? left : [...left, join.exists];
  }
}

export function asNullableColumn(column: Attribute): Attribute {
  return patch(column, { nullable: true });
}

/** The first type, with room for nulls wherever either type has it. */
function mergeNullability(left: DataType, right: DataType): DataType {
  if (left.kind === "array" && right.kind === "array") {
    return arrayOf(mergeNullability(left.element, right.element), left.containsNull || right.containsNull);
  }
  if (left.kind === "map" && right.kind === "map") {
    const valueContainsNull = left.valueContainsNull || right.valueContainsNull;
    return mapOf(mergeNullability(left.key, right.key), mergeNullability(left.value, right.value), valueContainsNull);
  }
  if (left.kind !== "struct" || right.kind !== "struct") return left;
  return structOf(
    left.fields.map((member, index) => {
      const other = right.fields[index] ?? member;
      return field(member.name, mergeNullability(member.type, other.type), member.nullable || other.nullable);
    }),
  );
}
