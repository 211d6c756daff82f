// Spark's rules for the precision and scale of decimal results.
import { type DataType, type DecimalType, MAX_PRECISION, decimal } from "./data-type.ts";

const MIN_ADJUSTED_SCALE = 6;

/** The decimal that holds a number of this type. */
export function decimalFor(type: DataType): DecimalType {
  switch (type.kind) {
    case "decimal":
      return type;
    case "byte":
      return decimal(3, 0);
    case "short":
      return decimal(5, 0);
    case "integer":
      return decimal(10, 0);
    case "long":
      return decimal(20, 0);
    case "float":
      return decimal(14, 7);
    case "double":
      return decimal(30, 15);
    default:
      return decimal(38, 18);
  }
}

export function integerDigits({ precision, scale }: DecimalType): number {
  return precision - scale;
}

export function boundedDecimal(precision: number, scale: number): DecimalType {
  return decimal(Math.min(precision, MAX_PRECISION), Math.min(scale, MAX_PRECISION));
}

/** Past 38 digits an arithmetic result gives up scale, but keeps at least six places. */
export function adjustedDecimal(precision: number, scale: number): DecimalType {
  if (precision <= MAX_PRECISION) return decimal(precision, scale);
  const room = MAX_PRECISION - (precision - scale);
  return decimal(MAX_PRECISION, Math.max(room, Math.min(scale, MIN_ADJUSTED_SCALE)));
}

/** Holds both. Past 38 digits it gives up scale. */
export function widerDecimal(left: DecimalType, right: DecimalType): DecimalType {
  const digits = Math.max(integerDigits(left), integerDigits(right));
  const scale = Math.min(Math.max(left.scale, right.scale), MAX_PRECISION - digits);
  return decimal(digits + scale, scale);
}

/** An unscaled value as plain digits: 150n at scale 2 is "1.50". */
export function decimalText(unscaled: bigint, scale: number): string {
  if (scale === 0) return String(unscaled);
  const digits = String(unscaled < 0n ? -unscaled : unscaled).padStart(scale + 1, "0");
  return `${unscaled < 0n ? "-" : ""}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}

/** Moves an unscaled value by `places` decimal places, rounding half away from zero. */
export function rescale(unscaled: bigint, places: number): bigint {
  return places >= 0 ? unscaled * 10n ** BigInt(places) : divideHalfUp(unscaled, 10n ** BigInt(-places));
}

export function divideHalfUp(dividend: bigint, divisor: bigint): bigint {
  const twice = (2n * dividend) / divisor;
  return (twice + (twice < 0n ? -1n : 1n)) / 2n;
}

/** Reads digits with an optional sign, point and exponent, exactly. The scale may be negative. */
export function parseDecimal(text: string): { unscaled: bigint; scale: number } | undefined {
  const match = /^([+-]?)(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d+))?$/.exec(text);
  if (match === null) return undefined;
  const [, sign = "", whole = "", fraction = "", exponent = "0"] = match;
  if (whole === "" && fraction === "") return undefined;
  return { unscaled: BigInt(sign + whole + fraction), scale: fraction.length - Number(exponent) };
}
