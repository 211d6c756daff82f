import { BOOLEAN, type DataType, INTEGER, type Schema } from "../types/data-type.ts";
import type { Value } from "../types/value.ts";
import type { Alias, Attribute, Call, Expression, Literal, NamedExpression } from "./expression.ts";

let lastId = -1;

/** Ids are unique within a process, as Spark's are within a JVM. */
export function newId(): number {
  return ++lastId;
}

export function newAttribute(name: string, type: DataType, nullable = true): Attribute {
  return { kind: "attribute", id: newId(), name, type, nullable, qualifier: [] };
}

export function attributesOf(schema: Schema): Attribute[] {
  return schema.map(({ name, type, nullable }) => newAttribute(name, type, nullable));
}

export function literal(value: Value, type: DataType): Literal {
  return { kind: "literal", value, type, nullable: value === null };
}

export const TRUE: Literal = literal(true, BOOLEAN);
export const FALSE: Literal = literal(false, BOOLEAN);

export function intLiteral(value: number): Literal {
  return literal(value, INTEGER);
}

export function alias(child: Expression, name: string, id: number = newId()): Alias {
  return { kind: "alias", id, name, child, type: child.type, nullable: child.nullable };
}

export function stripAlias(expression: Expression): Expression {
  return expression.kind === "alias" ? expression.child : expression;
}

const aliasAttributes = new WeakMap<Alias, Attribute>();

/** The column that a named expression makes. */
export function toAttribute(named: NamedExpression): Attribute {
  if (named.kind === "attribute") return named;
  let attribute = aliasAttributes.get(named);
  if (attribute === undefined) {
    const { id, name, type, nullable } = named;
    attribute = { kind: "attribute", id, name, type, nullable, qualifier: [] };
    aliasAttributes.set(named, attribute);
  }
  return attribute;
}

/** A call whose arguments already have the types that the function takes. */
export function call(name: string, args: readonly Expression[], type: DataType, nullable?: boolean): Call {
  return { kind: "call", name, args, type, nullable: nullable ?? args.some((arg) => arg.nullable) };
}

/** A comparison or connective, such as `=`, `and` or `isnull`. */
export function predicate(name: string, ...args: Expression[]): Call {
  const neverNull = name === "<=>" || name === "isnull" || name === "isnotnull";
  return call(name, args, BOOLEAN, neverNull ? false : undefined);
}

export function conjunction(conditions: readonly Expression[]): Expression | undefined {
  return conditions.length === 0 ? undefined : conditions.reduce((left, right) => predicate("and", left, right));
}

export function conjunctsOf(condition: Expression | undefined): Expression[] {
  if (condition === undefined) return [];
  return condition.kind === "call" && condition.name === "and" ? condition.args.flatMap(conjunctsOf) : [condition];
}

export function isConstantNull(expression: Expression): boolean {
  return expression.kind === "literal" && expression.value === null;
}
