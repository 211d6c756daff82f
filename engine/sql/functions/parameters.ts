// What a function's parameters take, and how an argument is cast to fit.
import type { Expression, Literal } from "../tree/expression.ts";
import { canCastImplicitly } from "../types/coercion.ts";
import {
  DOUBLE,
  type DataType,
  INTEGER,
  NULL,
  TIMESTAMP,
  arrayOf,
  isDatetime,
  isIntegral,
  isNumeric,
  isTimestamp,
  mapOf,
  sameType,
  sqlTypeName,
} from "../types/data-type.ts";
import type { Value } from "../types/value.ts";

/** A family of types, such as the numbers. */
export interface TypeClass {
  readonly kind: "class";
  readonly name: string;
  /** The type to cast an argument to, if it can be taken. */
  fit(type: DataType): DataType | undefined;
}

export type Expected = DataType | TypeClass;

/** "optional" may be left out, "rest" takes any number of arguments, and "lambda" takes a function. */
export type Arity = "one" | "optional" | "rest" | "lambda" | "optionalLambda";

export interface Parameter<A extends Arity = Arity> {
  readonly kind: "parameter";
  readonly arity: A;
  readonly expected: Expected;
  /** Stands in for a missing argument, and shows in the column's name. */
  readonly fallback?: () => Literal;
  /** The fewest arguments that a "rest" takes. */
  readonly least?: number;
  /** In `F.*`, a string given here is a value, not a column's name. */
  readonly plain?: boolean;
  /** It must be the same for every row. */
  readonly constant?: boolean;
  /** It comes from `derive` or a clause such as WITHIN GROUP, and is not written as an argument. */
  readonly internal?: boolean;
  /** Makes the argument from those before it. */
  readonly derive?: (before: readonly Expression[]) => Expression;
}

export function typeClass(name: string, fit: TypeClass["fit"]): TypeClass {
  return { kind: "class", name, fit };
}

/** A class whose members pass `test`. A NULL, and whatever `converts`, is cast to `usual`. */
function family(name: string, test: (type: DataType) => boolean, usual: DataType, converts?: typeof test): TypeClass {
  return typeClass(name, (type) => {
    if (test(type)) return type;
    return type.kind === "null" || converts?.(type) === true ? usual : undefined;
  });
}

const isString = ({ kind }: DataType): boolean => kind === "string";

export const ANY = typeClass("ANY", (type) => type);
export const NUMERIC = family("NUMERIC", isNumeric, DOUBLE, isString);
export const INTEGRAL = family("INTEGRAL", isIntegral, INTEGER);
export const ARRAY = family("ARRAY", ({ kind }) => kind === "array", arrayOf(NULL));
export const MAP = family("MAP", ({ kind }) => kind === "map", mapOf(NULL, NULL));
export const STRUCT = typeClass("STRUCT", (type) => (type.kind === "struct" ? type : undefined));
export const ANY_TIMESTAMP = family("TIMESTAMP", isTimestamp, TIMESTAMP, (type) => isString(type) || isDatetime(type));

/** Takes any of them as it is, and casts anything else to the first that it can. */
export function oneOf(...options: readonly Expected[]): TypeClass {
  return typeClass(options.map(expectedName).join(" or "), (type) => {
    const fits = options.flatMap((option) => fit(option, type) ?? []);
    return fits.find((candidate) => sameType(candidate, type)) ?? fits[0];
  });
}

export function fit(expected: Expected, type: DataType): DataType | undefined {
  if (expected.kind === "class") return expected.fit(type);
  // An interval of any fields passes for the widest of its kind.
  if (type.kind === expected.kind && "start" in type) return type;
  return canCastImplicitly(type, expected) ? expected : undefined;
}

export function expectedName(expected: Expected): string {
  return expected.kind === "class" ? expected.name : sqlTypeName(expected);
}

export function toParameter(spec: Expected | Parameter): Parameter {
  return spec.kind === "parameter" ? spec : { kind: "parameter", arity: "one", expected: spec };
}

export function optional(spec: Expected | Parameter): Parameter<"optional"> {
  return { ...toParameter(spec), arity: "optional" };
}

export function rest(spec: Expected | Parameter, least = 1): Parameter<"rest"> {
  return { ...toParameter(spec), arity: "rest", least };
}

export function plain(spec: Expected | Parameter<"one">): Parameter<"one"> {
  return { ...toParameter(spec), arity: "one", plain: true };
}

export function constant(spec: Expected | Parameter<"one">): Parameter<"one"> {
  return { ...plain(spec), constant: true };
}

export function internal<A extends Arity>(parameter: Parameter<A>): Parameter<A> {
  return { ...parameter, internal: true };
}

export function derived(derive: NonNullable<Parameter["derive"]>): Parameter<"one"> {
  return { kind: "parameter", arity: "one", expected: ANY, internal: true, derive };
}

/** May be left out, and is then `value`, which is read as `type`: by default, the type expected. */
export function defaulted(spec: Expected | Parameter<"one">, value: Value, type?: DataType): Parameter<"one"> {
  const parameter = toParameter(spec);
  const valueType = type ?? (parameter.expected.kind === "class" ? NULL : parameter.expected);
  const fallback = (): Literal => ({ kind: "literal", value, type: valueType, nullable: value === null });
  return { ...parameter, arity: "one", fallback };
}

export const LAMBDA: Parameter<"lambda"> = { kind: "parameter", arity: "lambda", expected: ANY };
export const OPTIONAL_LAMBDA: Parameter<"optionalLambda"> = { ...LAMBDA, arity: "optionalLambda" };

export function isLambda({ arity }: Parameter): boolean {
  return arity === "lambda" || arity === "optionalLambda";
}

/** The parameter of each of `count` arguments. */
export function parametersFor(params: Readonly<Record<string, Expected | Parameter>>, count: number): Parameter[] {
  const declared = Object.values(params).map(toParameter);
  const repeats = Math.max(0, count - declared.length + 1);
  return declared
    .flatMap((parameter) => (parameter.arity === "rest" ? Array<Parameter>(repeats).fill(parameter) : parameter))
    .slice(0, count);
}
