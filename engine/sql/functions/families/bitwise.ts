import { ifElse, raise, typed } from "../../codegen/sql-text.ts";
import {
  BOOLEAN,
  BYTE,
  type DataType,
  INTEGER,
  type IntegralKind,
  LONG,
  isIntegral,
  sqlTypeName,
} from "../../types/data-type.ts";
import { INTEGRAL_BITS } from "../../types/parse-value.ts";
import { type Family, type ScalarFunction, scalar } from "../definition.ts";
import { commonType, infix } from "../helpers.ts";
import { ANY, INTEGRAL, oneOf } from "../parameters.ts";

function bitsOf(type: DataType): number {
  return INTEGRAL_BITS[type.kind as IntegralKind];
}

function bitwise(symbol: string, doc: string, sql: (left: string, right: string) => string): ScalarFunction {
  return scalar({
    doc,
    hidden: true,
    params: { left: ANY, right: ANY },
    coerce: ({ left, right }, site) => {
      const common = commonType([left, right], site, "BINARY_OP_DIFF_TYPES");
      const type = common.kind === "null" ? INTEGER : common;
      if (!isIntegral(type))
        site.mismatch(
          left.type.kind === right.type.kind ? "BINARY_OP_WRONG_TYPE" : "BINARY_OP_DIFF_TYPES",
          `\`${symbol}\` takes integers, not "${sqlTypeName(type)}".`,
        );
      return { left: type, right: type };
    },
    returns: ({ left }) => left.type,
    display: infix(symbol),
    sql: ({ left, right }) => sql(left, right),
  });
}

/** The bits of an integer, read without a sign. */
export function unsigned(sql: string, bits: number): string {
  return `(CAST(${sql} AS HUGEINT) & ${2n ** BigInt(bits) - 1n})`;
}

/** Reads the low bits of a HUGEINT that is not negative as two's complement. */
function signed(sql: string, bits: number): string {
  const top = 2n ** BigInt(bits - 1);
  return `(xor(${sql} & ${2n * top - 1n}, ${top}) - ${top})`;
}

/** As in Java, only the low bits of the distance count. */
function shift(
  symbol: string,
  doc: string,
  sql: (value: string, distance: string, bits: number) => string,
): ScalarFunction {
  return scalar({
    doc,
    aliases: [symbol],
    params: { col: oneOf(INTEGER, LONG), numBits: INTEGER },
    returns: ({ col }) => col.type,
    display: ({ col, numBits }, name) => infix(symbol)({ left: col, right: numBits }, name),
    sql: ({ col, numBits }, { type }) => sql(col, `(${numBits} & ${bitsOf(type) - 1})`, bitsOf(type)),
  });
}

export const BITWISE: Family = {
  "&": bitwise("&", "Bitwise AND.", (left, right) => `${left} & ${right}`),
  "|": bitwise("|", "Bitwise OR.", (left, right) => `${left} | ${right}`),
  "^": bitwise("^", "Bitwise XOR.", (left, right) => `xor(${left}, ${right})`),
  bitwise_not: scalar({
    doc: "Flips every bit.",
    aliases: ["~"],
    params: { col: INTEGRAL },
    returns: ({ col }) => col.type,
    display: ({ col }) => `~${col}`,
    sql: ({ col }) => `~ ${col}`,
  }),
  shiftleft: shift("<<", "Shifts the bits left.", (value, distance, bits) =>
    signed(`(${unsigned(value, bits)} << ${distance})`, bits),
  ),
  shiftright: shift(">>", "Shifts the bits right, keeping the sign.", (value, distance) => `${value} >> ${distance}`),
  shiftrightunsigned: shift(">>>", "Shifts the bits right, filling with zeros.", (value, distance, bits) =>
    signed(`(${unsigned(value, bits)} >> ${distance})`, bits),
  ),
  bit_count: scalar({
    doc: "The number of bits that are set.",
    params: { col: oneOf(INTEGRAL, BOOLEAN) },
    returns: INTEGER,
    sql: ({ col }) => `bit_count(${typed(col, LONG)})`,
  }),
  bit_get: scalar({
    doc: "The bit at a position, counted from 0 on the right.",
    aliases: ["getbit"],
    params: { col: INTEGRAL, pos: INTEGER },
    returns: BYTE,
    sql: ({ col, pos }, { args }) =>
      ifElse(
        `${col} IS NOT NULL AND ${pos} NOT BETWEEN 0 AND ${bitsOf(args.col.type) - 1}`,
        raise(
          "INVALID_PARAMETER_VALUE.BIT_POSITION_RANGE",
          `There is no bit {} in ${bitsOf(args.col.type)} bits.`,
          pos,
        ),
        `(${typed(col, LONG)} >> ${pos}) & 1`,
      ),
  }),
};
