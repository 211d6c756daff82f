import { castSql } from "../../codegen/cast.ts";
import { type Typed, differenceSql, intervalParts, negatedSql, shiftedSql } from "../../codegen/datetime.ts";
import { decimalSql } from "../../codegen/decimal.ts";
import { type OnError, giveNull, ifElse, raise, share, struct, typed, unlessNull } from "../../codegen/sql-text.ts";
import {
  CALENDAR_INTERVAL,
  DAY_TIME_INTERVAL,
  DOUBLE,
  type DataType,
  LONG,
  MAX_PRECISION,
  TIMESTAMP,
  YEAR_MONTH_INTERVAL,
  decimal,
  isDatetime,
  isFloating,
  isIntegral,
} from "../../types/data-type.ts";
import { constantNumber } from "../constants.ts";
import { type CallInfo, type Family, type ScalarFunction, scalar } from "../definition.ts";
import { infix } from "../helpers.ts";
import { ANY, NUMERIC, oneOf } from "../parameters.ts";
import { type Operator, isInterval, typeArithmetic } from "./arithmetic-types.ts";

const PAIR = { left: ANY, right: ANY };
const SIGNED = oneOf(NUMERIC, YEAR_MONTH_INTERVAL, DAY_TIME_INTERVAL, CALENDAR_INTERVAL);

type Operands = { readonly left: string; readonly right: string };
type Call = CallInfo<typeof PAIR>;

function arithmeticSql(operator: Operator, sql: Operands, call: Call, onError: OnError): string {
  const left = { sql: sql.left, type: call.args.left.type };
  const right = { sql: sql.right, type: call.args.right.type };
  const value = uncheckedSql(operator, left, right, call);
  if (operator === "+" || operator === "-" || operator === "*") return value;
  if ((constantNumber(call.args.right) ?? 0) !== 0) return value;
  return ifElse(`${right.sql} = 0`, unlessNull([left.sql], byZero(operator, left.type, onError)), value);
}

function byZero(operator: Operator, type: DataType, onError: OnError): string {
  if (operator === "%") return onError("REMAINDER_BY_ZERO", "Remainder by zero. Use `try_mod` to get NULL instead.");
  const errorClass = operator === "/" && isInterval(type) ? "INTERVAL_DIVIDED_BY_ZERO" : "DIVIDE_BY_ZERO";
  return onError(errorClass, "Division by zero. Use `try_divide` to get NULL instead.");
}

function uncheckedSql(operator: Operator, left: Typed, right: Typed, { args, type, timeZone }: Call): string {
  const isKnownDivisor = (constantNumber(args.right) ?? -1) !== -1;
  if (left.type.kind === "decimal" && right.type.kind === "decimal") {
    const result = type.kind === "decimal" ? type : decimal(MAX_PRECISION, 0);
    return decimalSql(operator, { ...left, type: left.type }, { ...right, type: right.type }, result);
  }
  if (operator === "div") return `${left.sql} // ${right.sql}`;
  if (operator === "%") return isKnownDivisor ? `${left.sql} % ${right.sql}` : remainderSql(left, right.sql);
  if (operator === "*" || operator === "/") {
    if (isInterval(left.type)) return scaledSql(operator, left, right);
    return isInterval(right.type) ? scaledSql(operator, right, left) : `${left.sql} ${operator} ${right.sql}`;
  }
  if (isDatetime(left.type) && isDatetime(right.type)) return differenceSql(left.sql, right.sql, left.type, timeZone);
  if (isMoment(right.type)) return movedSql(right, left, timeZone);
  if (isMoment(left.type))
    return movedSql(left, operator === "+" ? right : { ...right, sql: negatedSql(right) }, timeZone);
  if (type.kind !== "calendarInterval") return `${left.sql} ${operator} ${right.sql}`;
  const others = intervalParts(right.sql);
  return unlessNull(
    [left.sql, right.sql],
    struct(intervalParts(left.sql).map((part, at) => `${part} ${operator} ${others[at]}`)),
  );
}

/** DuckDB overflows on the smallest integer modulo -1. */
function remainderSql({ sql, type }: Typed, divisor: string): string {
  return isIntegral(type) ? `${sql} % ${ifElse(`${divisor} = -1`, typed("1", type), divisor)}` : `${sql} % ${divisor}`;
}

function isMoment(type: DataType): boolean {
  return isDatetime(type) || type.kind === "string";
}

function movedSql(base: Typed, amount: Typed, timeZone: string): string {
  if (base.type.kind !== "string") return shiftedSql(base, amount, timeZone);
  const parsed = { sql: castSql(base.sql, base.type, TIMESTAMP, { timeZone }), type: TIMESTAMP };
  return castSql(shiftedSql(parsed, amount, timeZone), TIMESTAMP, base.type, { timeZone });
}

/** An interval times or over a number, rounded half away from zero. */
export function scaledSql(operator: "*" | "/", interval: Typed, factor: Typed): string {
  if (interval.type.kind === "calendarInterval") {
    const [months, days, micros] = intervalParts(interval.sql).map((part) => `(${part} ${operator} ${factor.sql})`);
    const rest = `round(${micros} + (${days} - trunc(${days})) * 86400000000)`;
    return unlessNull([interval.sql, factor.sql], struct([`trunc(${months})`, `trunc(${days})`, rest]));
  }
  if (isFloating(factor.type) || (operator === "/" && factor.type.kind === "decimal")) {
    return `round(${interval.sql} ${operator} ${typed(factor.sql, DOUBLE)})`;
  }
  if (operator === "*")
    return `${factor.type.kind === "decimal" ? `CAST(${interval.sql} AS DECIMAL(38,0))` : interval.sql} * ${factor.sql}`;
  return share(
    [`(CAST(${interval.sql} AS HUGEINT) * 2 // ${factor.sql})`],
    (twice) => `(${twice} + sign(${twice})) // 2`,
  );
}

function operatorOf(operator: Operator, doc: string, extra: Partial<ScalarFunction> = {}): ScalarFunction {
  const definition = scalar({
    doc,
    hidden: true,
    params: PAIR,
    coerce: ({ left, right }, site) => typeArithmetic(operator, left, right, site),
    returns: ({ left, right }, site) => typeArithmetic(operator, left, right, site).result,
    nulls: operator === "+" || operator === "-" || operator === "*" ? "strict" : "partial",
    display: (args, name, types) => displayTemporal(operator, args, types) ?? infix(operator)(args, name),
    sql: (args, call) => arithmeticSql(operator, args, call, raise),
  });
  return { ...definition, ...extra };
}

/** Spark rewrites date arithmetic to other functions, and names the column after those. */
function displayTemporal(operator: Operator, args: Operands, types: readonly DataType[]): string | undefined {
  const swapped = types[1] !== undefined && isMoment(types[1]);
  const [base, amount] = swapped ? types.toReversed() : types;
  const [moment, size] = swapped ? [args.right, args.left] : [args.left, args.right];
  if (base === undefined || amount === undefined) return undefined;
  if (operator === "*" && isInterval(amount)) return `(${size} * ${moment})`;
  if (!isMoment(base) || isMoment(amount)) return undefined;
  if (isIntegral(amount)) return `${operator === "+" ? "date_add" : "date_sub"}(${moment}, ${size})`;
  if (base.kind !== "date" || amount.kind !== "dayTimeInterval") return `${moment} ${operator} ${size}`;
  const days = `extractansiintervaldays(${size})`;
  return `date_add(${moment}, ${operator === "+" ? days : `(- ${days})`})`;
}

/** The operands are computed outside the TRY, since their own errors still count. */
function tryOperator(operator: Operator, doc: string): ScalarFunction {
  return scalar({
    doc,
    params: PAIR,
    coerce: ({ left, right }, site) => typeArithmetic(operator, left, right, site),
    returns: ({ left, right }, site) => typeArithmetic(operator, left, right, site).result,
    nulls: "partial",
    sql: ({ left, right }, call) => {
      const value = arithmeticSql(operator, { left: "x", right: "y" }, call, giveNull);
      if (isFloating(call.type) || value.includes("error("))
        return arithmeticSql(operator, { left, right }, call, giveNull);
      return `invoke(lambda x, y: TRY(${typed(value, call.type)}), ${left}, ${right})`;
    },
  });
}

export const ARITHMETIC: Family = {
  "+": operatorOf("+", "Adds numbers or intervals, or moves a date or timestamp. Fails on overflow."),
  "-": operatorOf("-", "Subtracts. Between two dates or timestamps it gives an interval."),
  "*": operatorOf("*", "Multiplies numbers, or an interval by a number."),
  "/": operatorOf("/", "Divides, giving a DOUBLE unless the operands are decimals. Fails on zero."),
  "%": operatorOf("%", "The remainder, with the sign of the dividend. Fails on zero."),
  mod: operatorOf("%", "The remainder, with the sign of the dividend. Fails on zero.", { hidden: false }),
  div: operatorOf("div", "Divides and drops the fraction, giving a BIGINT."),
  try_add: tryOperator("+", "Adds, giving null on overflow."),
  try_subtract: tryOperator("-", "Subtracts, giving null on overflow."),
  try_multiply: tryOperator("*", "Multiplies, giving null on overflow."),
  try_divide: tryOperator("/", "Divides, giving null for a divisor of zero."),
  try_mod: tryOperator("%", "The remainder, or null for a divisor of zero."),
  pmod: scalar({
    doc: "The remainder, made positive if the divisor is. Useful for turning a hash into a bucket.",
    params: PAIR,
    coerce: ({ left, right }, site) => typeArithmetic("%", left, right, site),
    returns: ({ left, right }, site) => typeArithmetic("%", left, right, site).result,
    nulls: "partial",
    sql: (args, call) =>
      share([`(${arithmeticSql("%", args, call, raise)})`], (rest) => {
        const divisor = isIntegral(call.type) ? typed(args.right, LONG) : args.right;
        return ifElse(
          `${rest} < 0 AND ${args.right} > 0`,
          `(${rest} + ${divisor})${isFloating(call.type) ? ` % ${divisor}` : ""}`,
          rest,
        );
      }),
  }),
  negative: scalar({
    doc: "The number or interval with its sign changed.",
    aliases: ["negate"],
    params: { col: SIGNED },
    returns: ({ col }) => col.type,
    display: ({ col }) => `negative(${col})`,
    sql: ({ col }, { type }) => negatedSql({ sql: col, type }),
  }),
  "unary-": scalar({
    doc: "Changes the sign.",
    hidden: true,
    params: { col: SIGNED },
    returns: ({ col }) => col.type,
    display: ({ col }) => `(- ${col})`,
    sql: ({ col }, { type }) => negatedSql({ sql: col, type }),
  }),
  positive: scalar({
    doc: "The number or interval as it is.",
    params: { col: SIGNED },
    returns: ({ col }) => col.type,
    display: ({ col }) => `(+ ${col})`,
    sql: ({ col }) => col,
  }),
  abs: scalar({
    doc: "The absolute value of a number or interval.",
    params: { col: oneOf(NUMERIC, YEAR_MONTH_INTERVAL, DAY_TIME_INTERVAL) },
    returns: ({ col }) => col.type,
    sql: ({ col }) => `abs(${col})`,
  }),
};
