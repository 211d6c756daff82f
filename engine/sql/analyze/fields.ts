import { constantString } from "../functions/constants.ts";
import { literal, newId } from "../tree/builders.ts";
import { columnName, shownAs } from "../tree/column-name.ts";
import type { Expression, GetField, LambdaVariable } from "../tree/expression.ts";
import type { Positioned } from "../tree/parsed-expression.ts";
import { type ArrayType, asNullable, STRING, type StructType } from "../types/data-type.ts";
import { callOf, structOfMembers } from "./build.ts";
import { analysisError, quoteExpression, quoteName, quoteType } from "./errors.ts";
import { sameName } from "./scope.ts";

/** `child[key]` and `child.key`: a struct's field, that field of each struct in an array, or an element. */
export function extract(child: Expression, key: Expression, at: Positioned): Expression {
  const { type } = child;
  const name = key.kind === "literal" ? constantString(key) : undefined;
  if (type.kind === "struct") {
    if (name !== undefined) return fieldNamed(child, type, name, at);
    const message = `A field's name must be a string literal, but it is ${quoteExpression(key)}.`;
    throw analysisError("INVALID_EXTRACT_FIELD_TYPE", message, at);
  }
  if (type.kind === "array" && type.element.kind === "struct" && name !== undefined) {
    const struct = type.element;
    const fields = mapElements(child, type, (element) => fieldNamed(element, struct, name, at));
    return shownAs(fields, `${columnName(child)}.${name}`);
  }
  if (type.kind === "array" || type.kind === "map") return callOf("getitem", [child, key], at);
  const message = `Can't extract a value from ${quoteExpression(child)}. It needs a STRUCT, ARRAY or MAP but is ${quoteType(type)}.`;
  throw analysisError("INVALID_EXTRACT_BASE_FIELD_TYPE", message, at);
}

export function mapElements(
  array: Expression,
  type: ArrayType,
  change: (element: Expression) => Expression,
): Expression {
  const element: LambdaVariable = {
    kind: "lambdaVariable",
    id: newId(),
    name: "element",
    type: type.element,
    nullable: type.containsNull,
  };
  const body = change(element);
  return callOf("transform", [
    array,
    { kind: "lambda", parameters: [element], body, type: body.type, nullable: body.nullable },
  ]);
}

export function extractPath(child: Expression, path: readonly string[], at: Positioned): Expression {
  return path.reduce((value, name) => extract(value, literal(name, STRING), at), child);
}

export function fieldsOf(child: Expression, type: StructType): GetField[] {
  return type.fields.map(({ name, type: fieldType, nullable }, ordinal) => {
    return { kind: "field", child, ordinal, name, type: fieldType, nullable: nullable || child.nullable };
  });
}

function fieldNamed(child: Expression, type: StructType, name: string, at: Positioned): GetField {
  const [match, ...others] = fieldsOf(child, type).filter((member) => sameName(member.name, name));
  if (match === undefined) {
    const names = type.fields.map((member) => quoteName(member.name)).join(", ");
    throw analysisError("FIELD_NOT_FOUND", `No such struct field ${quoteName(name)} in ${names}.`, at);
  }
  if (others.length > 0) {
    const message = `Ambiguous reference to the field ${quoteName(name)}. It appears ${others.length + 1} times.`;
    throw analysisError("AMBIGUOUS_REFERENCE_TO_FIELDS", message, at);
  }
  return { ...match, name };
}

/** A copy of a struct with the field at `path` set, or dropped if there is no value. */
export function updateField(
  struct: Expression,
  [name = "", ...deeper]: readonly string[],
  value: Expression | undefined,
  at: Positioned,
  keepsNull = true,
): Expression {
  const { type } = struct;
  if (type.kind !== "struct") {
    const message = `Only a struct has fields to change, but ${quoteExpression(struct)} is ${quoteType(type)}.`;
    throw analysisError("DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE", message, at);
  }
  const changed =
    deeper.length === 0 ? value : updateField(fieldNamed(struct, type, name, at), deeper, value, at, keepsNull);
  const replacement = changed === undefined ? [] : [[name, changed] as const];
  const members = fieldsOf(struct, type).flatMap((member): (readonly [string, Expression])[] => {
    return sameName(member.name, name) ? replacement : [[member.name, member]];
  });
  if (!type.fields.some((member) => sameName(member.name, name))) members.push(...replacement);
  if (members.length === 0) {
    throw analysisError("DATATYPE_MISMATCH.CANNOT_DROP_ALL_FIELDS", "Cannot drop all fields in a struct.", at);
  }
  return keepsNull ? rebuildStruct(struct, members) : structOfMembers(members);
}

export function rebuildStruct(original: Expression, members: readonly (readonly [string, Expression])[]): Expression {
  const rebuilt = structOfMembers(members);
  if (!original.nullable) return rebuilt;
  return callOf("if", [callOf("isnull", [original]), literal(null, asNullable(rebuilt.type)), rebuilt]);
}
