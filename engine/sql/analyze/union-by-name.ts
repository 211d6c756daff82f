import { literal } from "../tree/builders.ts";
import type { Expression } from "../tree/expression.ts";
import { outputOf, schemaOf } from "../tree/output.ts";
import type { ParsedSetOperation } from "../tree/parsed-plan.ts";
import type { LogicalPlan } from "../tree/plan.ts";
import { arrayOf, type DataType, type Field, type Schema, structOf } from "../types/data-type.ts";
import { project, withName } from "./build.ts";
import { analysisError, quoteName } from "./errors.ts";
import { fieldsOf, mapElements, rebuildStruct } from "./fields.ts";
import { sameName } from "./scope.ts";

type Member = Expression & { readonly name: string };

/** Puts the columns of each input, and the fields of their structs, in the order of the first. */
export function alignByName(plans: readonly LogicalPlan[], node: ParsedSetOperation): LogicalPlan[] {
  const schemas = plans.map(schemaOf);
  for (const schema of schemas) {
    const repeated = schema.find(({ name }, index) => schema.findIndex((other) => sameName(other.name, name)) < index);
    if (repeated !== undefined) {
      throw analysisError("COLUMN_ALREADY_EXISTS", `The column ${quoteName(repeated.name)} appears twice.`, node);
    }
  }
  const target = schemas.reduce((merged, schema) => mergeFields(merged, schema, node));
  return plans.map((plan) => {
    const columns = outputOf(plan);
    const list = alignMembers(columns, target).map(([name, value]) => withName(value, name));
    return list.length === columns.length && list.every((item, index) => item === columns[index])
      ? plan
      : project(list, plan);
  });
}

function mergeFields(left: Schema, right: Schema, node: ParsedSetOperation): Schema {
  const find = (schema: Schema, name: string): Field | undefined => schema.find((field) => sameName(field.name, name));
  const extra = right.filter(({ name }) => find(left, name) === undefined);
  if (node.allowMissingColumns !== true) {
    const absent = left.find(({ name }) => find(right, name) === undefined);
    const hint = "Pass allowMissingColumns to fill it with nulls.";
    if (absent !== undefined) {
      const names = right.map(({ name }) => name).join(", ");
      const message = `Cannot resolve column name "${absent.name}" among (${names}). ${hint}`;
      throw analysisError("UNRESOLVED_COLUMN_AMONG_FIELD_NAMES", message, node);
    }
    if (extra[0] !== undefined) {
      throw analysisError("NUM_COLUMNS_MISMATCH", `The first input has no column "${extra[0].name}". ${hint}`, node);
    }
  }
  const merged = left.map((field) => ({ ...field, type: mergeTypes(field.type, find(right, field.name)?.type, node) }));
  return [...merged, ...extra];
}

function mergeTypes(left: DataType, right: DataType | undefined, node: ParsedSetOperation): DataType {
  if (left.kind === "struct" && right?.kind === "struct") return structOf(mergeFields(left.fields, right.fields, node));
  return left.kind === "array" && right?.kind === "array"
    ? arrayOf(mergeTypes(left.element, right.element, node))
    : left;
}

function alignMembers(members: readonly Member[], target: Schema): (readonly [string, Expression])[] {
  return target.map(({ name, type }) => {
    const member = members.find((candidate) => sameName(candidate.name, name));
    return [name, member === undefined ? literal(null, type) : alignValue(member, type)];
  });
}

function alignValue(value: Expression, target: DataType): Expression {
  const { type } = value;
  if (sameShape(type, target)) return value;
  if (type.kind === "array" && target.kind === "array") {
    return mapElements(value, type, (element) => alignValue(element, target.element));
  }
  if (type.kind !== "struct" || target.kind !== "struct") return value;
  return rebuildStruct(value, alignMembers(fieldsOf(value, type), target.fields));
}

/** Whether structs at any depth have the same fields in the same order. */
function sameShape(left: DataType, right: DataType): boolean {
  if (left.kind === "array" && right.kind === "array") return sameShape(left.element, right.element);
  if (left.kind !== "struct" || right.kind !== "struct") return true;
  return (
    left.fields.length === right.fields.length &&
    left.fields.every(({ name, type }, index) => {
      const other = right.fields[index];
      return other !== undefined && sameName(name, other.name) && sameShape(type, other.type);
    })
  );
}
