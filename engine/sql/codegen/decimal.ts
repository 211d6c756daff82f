// Decimal arithmetic with Spark's result types. It is plain SQL wherever 38 digits are sure to be enough.
import { DOUBLE, type DecimalType, MAX_PRECISION } from "../types/data-type.ts";
import { integerDigits } from "../types/decimal.ts";
import { routine } from "./routine.ts";
import { ifElse, quote, share, typed } from "./sql-text.ts";

export interface DecimalSql {
  readonly sql: string;
  readonly type: DecimalType;
}

export type DecimalOperator = "+" | "-" | "*" | "/" | "%" | "div";

/** DuckDB multiplies decimals of up to this many digits in 64 bits, and fails if the product has more. */
const MAX_NARROW = 18;

/** A divisor must be known not to be zero. */
export function decimalSql(
  operator: DecimalOperator,
  left: DecimalSql,
  right: DecimalSql,
  result: DecimalType,
): string {
  return share([left.sql, right.sql], (x, y) => {
    const exact = routine("decimalArithmetic", quote(operator), x, left.type.scale, y, right.type.scale, result.scale);
    const plan = planOf(operator, { sql: x, type: left.type }, { sql: y, type: right.type }, result);
    if (plan === undefined) return typed(exact, result);
    return plan.fits === undefined
      ? typed(plan.sql, result)
      : ifElse(plan.fits, typed(plan.sql, result), typed(exact, result));
  });
}

/** Plain SQL, and the condition under which it cannot overflow on the way. */
interface Plan {
  readonly sql: string;
  readonly fits: string | undefined;
}

function planOf(operator: DecimalOperator, left: DecimalSql, right: DecimalSql, result: DecimalType): Plan | undefined {
  if (operator === "div") return undefined;
  if (operator === "/") return quotient(left, right, result);
  if (operator === "*") return product(left, right, result);
  const scale = Math.max(left.type.scale, right.type.scale);
  const digits = Math.max(integerDigits(left.type), integerDigits(right.type));
  const sql = `${left.sql} ${operator} ${right.sql}`;
  if (digits + scale < MAX_PRECISION || (operator !== "%" && scale === result.scale)) return { sql, fits: undefined };
  const wide = `${atScale(left.sql, scale)} ${operator} ${atScale(right.sql, scale)}`;
  return { sql: wide, fits: `${size(left)} + ${size(right)} < 1e${MAX_PRECISION - 1 - scale}` };
}

function product(left: DecimalSql, right: DecimalSql, result: DecimalType): Plan | undefined {
  const scale = left.type.scale + right.type.scale;
  if (scale >= MAX_PRECISION) return undefined;
  const narrow = left.type.precision + right.type.precision <= MAX_NARROW;
  const sql = `${narrow || left.type.precision > MAX_NARROW ? left.sql : atScale(left.sql, left.type.scale)} * ${right.sql}`;
  return {
    sql,
    fits: scale === result.scale ? undefined : `${size(left)} * ${size(right)} < 1e${MAX_PRECISION - 1 - scale}`,
  };
}

/** Divides unscaled integers, and rounds half away from zero. */
function quotient(left: DecimalSql, right: DecimalSql, result: DecimalType): Plan | undefined {
  const shift = result.scale - left.type.scale + right.type.scale;
  const leftRoom = MAX_PRECISION - 1 - left.type.scale - Math.max(shift, left.type.scale);
  const rightRoom = MAX_PRECISION - 1 - 2 * right.type.scale;
  if (shift < 0 || leftRoom < 1 || rightRoom < 1 || result.scale >= MAX_PRECISION) return undefined;
  const twice = `${unscaled(left)} * CAST('2${"0".repeat(shift)}' AS HUGEINT) // ${unscaled(right)}`;
  const rounded = share([`(${twice})`], (value) =>
    ifElse(`${value} < 0`, `- ((1 - ${value}) >> 1)`, `(${value} + 1) >> 1`),
  );
  const unit = result.scale === 0 ? "1" : `CAST('1e-${result.scale}' AS DECIMAL(${result.scale + 1},${result.scale}))`;
  const limits = [
    ...(integerDigits(left.type) > leftRoom ? [`${size(left)} < 1e${leftRoom}`] : []),
    ...(integerDigits(right.type) > rightRoom ? [`${size(right)} < 1e${rightRoom}`] : []),
  ];
  return { sql: `${atScale(rounded, 0)} * ${unit}`, fits: limits.join(" AND ") || undefined };
}

function unscaled({ sql, type: { precision, scale } }: DecimalSql): string {
  if (precision + scale < MAX_NARROW)
    return `CAST(CAST(${sql} * CAST('1e${scale}' AS DECIMAL(${scale + 1},0)) AS BIGINT) AS HUGEINT)`;
  return `CAST(${scale === 0 ? sql : `${atScale(sql, scale)} * CAST('1e${scale}' AS DECIMAL(${scale + 1},0))`} AS HUGEINT)`;
}

function atScale(sql: string, scale: number): string {
  return `CAST(${sql} AS DECIMAL(${MAX_PRECISION},${scale}))`;
}

function size({ sql }: DecimalSql): string {
  return `abs(${typed(sql, DOUBLE)})`;
}
