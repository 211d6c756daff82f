import { routine } from "../../codegen/routine.ts";
import { ifElse, typed } from "../../codegen/sql-text.ts";
import {
  BINARY,
  DAY_TIME_INTERVAL,
  DOUBLE,
  INTEGER,
  LONG,
  STRING,
  YEAR_MONTH_INTERVAL,
} from "../../types/data-type.ts";
import { type Family, type ScalarFunction, scalar } from "../definition.ts";
import { inCapitals, listed } from "../helpers.ts";
import { oneOf, optional } from "../parameters.ts";
import { unsigned } from "./bitwise.ts";

const QUANTITY = oneOf(DOUBLE, YEAR_MONTH_INTERVAL, DAY_TIME_INTERVAL);

function unary(doc: string, sql: (value: string) => string): ScalarFunction {
  return scalar({
    doc,
    params: { col: DOUBLE },
    returns: DOUBLE,
    nulls: "partial",
    display: inCapitals,
    sql: ({ col }) => sql(col),
  });
}

/** Spark gives null where a logarithm has no value. */
function logarithm(value: string): string {
  return ifElse(`${value} > 0`, routine("ln", value));
}

function binary(doc: string, sql: (left: string, right: string) => string): ScalarFunction {
  return scalar({
    doc,
    params: { left: DOUBLE, right: DOUBLE },
    returns: DOUBLE,
    display: inCapitals,
    sql: ({ left, right }) => sql(left, right),
  });
}

function mathConstant(doc: string, value: number): ScalarFunction {
  return scalar({ doc, params: {}, returns: DOUBLE, display: inCapitals, sql: () => `'${value}'` });
}

export const MATH: Family = {
  sqrt: unary("The square root, or NaN for a negative number.", (x) => `sqrt(${x})`),
  cbrt: unary("The cube root.", (x) => routine("cbrt", x)),
  exp: unary("e to this power.", (x) => routine("exp", x)),
  expm1: unary("e to this power, minus 1.", (x) => routine("expm1", x)),
  ln: {
    ...unary("The natural logarithm, or null unless the number is above 0.", logarithm),
    display: (args) => `ln(${listed(args)})`,
  },
  log10: unary("The logarithm to base 10, or null unless the number is above 0.", (x) =>
    ifElse(`${x} > 0`, `log10(${x})`),
  ),
  log2: unary("The logarithm to base 2, or null unless the number is above 0.", (x) => `${logarithm(x)} / ln(2)`),
  log1p: unary("The natural logarithm of 1 plus the number.", (x) => ifElse(`${x} > -1`, routine("log1p", x))),
  log: scalar({
    doc: "The logarithm of the second argument to the base of the first. With one argument, its natural logarithm.",
    params: { base: DOUBLE, col: optional(DOUBLE) },
    returns: DOUBLE,
    nulls: "partial",
    display: ({ base, col }) => (col === undefined ? `LOG(E(), ${base})` : `LOG(${base}, ${col})`),
    sql: ({ base, col }) => (col === undefined ? logarithm(base) : `${logarithm(col)} / ${logarithm(base)}`),
  }),
  power: {
    ...binary("The first number to the power of the second.", (x, y) =>
      ifElse(`abs(${x}) = 1 AND NOT isfinite(${y})`, typed("'nan'", DOUBLE), `pow(${x}, ${y})`),
    ),
    aliases: ["pow"],
    display: (args, name) => `${name === "pow" ? name : "POWER"}(${listed(args)})`,
  },
  sin: unary("The sine of an angle in radians.", (x) => `sin(${x})`),
  cos: unary("The cosine of an angle in radians.", (x) => `cos(${x})`),
  tan: unary("The tangent of an angle in radians.", (x) => `tan(${x})`),
  cot: unary("The cotangent of an angle in radians.", (x) => `1 / tan(${x})`),
  sec: unary("The secant of an angle in radians.", (x) => `1 / cos(${x})`),
  csc: unary("The cosecant of an angle in radians.", (x) => `1 / sin(${x})`),
  asin: unary("The inverse sine, in radians.", (x) => `asin(${x})`),
  acos: unary("The inverse cosine, in radians.", (x) => `acos(${x})`),
  atan: unary("The inverse tangent, in radians.", (x) => `atan(${x})`),
  atan2: binary("The angle of the point (right, left), in radians.", (y, x) => `atan2(${y} + 0e0, ${x} + 0e0)`),
  sinh: unary("The hyperbolic sine.", (x) => `sinh(${x})`),
  cosh: unary("The hyperbolic cosine.", (x) => `cosh(${x})`),
  tanh: unary("The hyperbolic tangent.", (x) => `tanh(${x})`),
  asinh: unary("The inverse hyperbolic sine.", (x) =>
    ifElse(`isinf(${x})`, x, routine("ln", `${x} + sqrt(${x} * ${x} + 1)`)),
  ),
  acosh: unary("The inverse hyperbolic cosine.", (x) => routine("ln", `${x} + sqrt(${x} * ${x} - 1)`)),
  atanh: unary(
    "The inverse hyperbolic tangent.",
    (x) => `0.5e0 * (${routine("log1p", x)} - ${routine("log1p", `- ${x}`)})`,
  ),
  hypot: binary("The square root of the sum of two squares.", (x, y) => routine("hypot", x, y)),
  degrees: unary("Radians as degrees.", (x) => `${x} * 57.29577951308232e0`),
  radians: unary("Degrees as radians.", (x) => `${x} * 0.017453292519943295e0`),
  pi: mathConstant("The number pi.", Math.PI),
  e: mathConstant("Euler's number.", Math.E),
  signum: scalar({
    doc: "-1.0, 0.0 or 1.0, by the number's sign.",
    aliases: ["sign"],
    params: { col: QUANTITY },
    returns: DOUBLE,
    nulls: "partial",
    display: ({ col }, name) => `${name === "sign" ? name : "SIGNUM"}(${col})`,
    sql: ({ col }) => ifElse(`${col} = 0 OR isnan(${col})`, typed(col, DOUBLE), `sign(${col})`),
  }),
  factorial: scalar({
    doc: "The factorial of a number from 0 to 20, else null.",
    params: { col: INTEGER },
    returns: LONG,
    nulls: "partial",
    sql: ({ col }) => ifElse(`${col} BETWEEN 0 AND 20`, `factorial(${col})`),
  }),
  width_bucket: scalar({
    doc: "Which of `buckets` equal ranges from `min` to `max` holds the value. Outside them it is 0, or `buckets` + 1.",
    params: { col: QUANTITY, min: QUANTITY, max: QUANTITY, buckets: LONG },
    returns: LONG,
    nulls: "partial",
    sql: ({ col, min, max, buckets }) =>
      routine("widthBucket", ...[col, min, max].map((x) => typed(x, DOUBLE)), buckets),
  }),
  bin: scalar({
    doc: "A BIGINT's binary digits.",
    params: { col: LONG },
    returns: STRING,
    sql: ({ col }) => `bin(CAST(${unsigned(col, 64)} AS UBIGINT))`,
  }),
  hex: scalar({
    doc: "A BIGINT, or the bytes of a string or binary, in hexadecimal.",
    params: { col: oneOf(LONG, BINARY, STRING) },
    returns: STRING,
    sql: ({ col }) => `hex(${col})`,
  }),
  unhex: scalar({
    doc: "The bytes that hexadecimal digits stand for, or null if they are not such digits.",
    params: { col: STRING },
    returns: BINARY,
    nulls: "partial",
    sql: ({ col }) => ifElse(`regexp_full_match(${col}, '[0-9a-fA-F]*')`, `unhex(${col})`),
  }),
  conv: scalar({
    doc: "Converts digits from one base to another. A negative `toBase` gives a signed result.",
    params: { col: STRING, fromBase: INTEGER, toBase: INTEGER },
    returns: STRING,
    nulls: "partial",
    sql: ({ col, fromBase, toBase }) => routine("convertBase", col, fromBase, toBase),
  }),
};
