import { SparkError } from "../../../errors.ts";
import { floorDivide } from "../../types/calendar.ts";
import { decimalText, parseDecimal, rescale } from "../../types/decimal.ts";
import { giving } from "./routine.ts";

export type RoundingMode = "halfUp" | "halfEven" | "floor" | "ceil";

/** No double or decimal has a digit further than this from the point. */
const MAX_PLACES = 400;
/** V8 corrects this one result of fdlibm. */
const FDLIBM_E = 2.7182818284590455;
const MAX_UNSIGNED = 2n ** 64n - 1n;

/** Takes the last `digits` digits off an unscaled value. */
export function dropDigits(unscaled: bigint, digits: number, mode: RoundingMode): bigint {
  if (digits <= 0 || mode === "halfUp") return rescale(unscaled, -digits);
  const unit = 10n ** BigInt(digits);
  const below = floorDivide(unscaled, unit);
  const rest = unscaled - below * unit;
  if (mode !== "halfEven") return mode === "ceil" && rest > 0n ? below + 1n : below;
  return 2n * rest > unit || (2n * rest === unit && below % 2n !== 0n) ? below + 1n : below;
}

function roundDouble(value: number, places: number, mode: RoundingMode): number {
  const exact = parseDecimal(String(value));
  if (exact === undefined || exact.scale <= places) return value + 0;
  return places < -MAX_PLACES ? 0 : Number(`${dropDigits(exact.unscaled, exact.scale - places, mode)}e${-places}`);
}

function roundDecimal(unscaled: bigint, scale: number, wanted: number, mode: RoundingMode): string {
  const places = Math.max(wanted, -MAX_PLACES);
  const kept = dropDigits(unscaled, scale - places, mode);
  return places < 0 ? String(rescale(kept, -places)) : decimalText(kept, places);
}

function widthBucket(value: number, min: number, max: number, buckets: bigint): bigint | null {
  const isValid =
    buckets > 0n && buckets < 2n ** 63n - 1n && Number.isFinite(min) && Number.isFinite(max) && min !== max;
  if (!isValid || Number.isNaN(value)) return null;
  if (min < max ? value < min : value > min) return 0n;
  if (min < max ? value >= max : value <= max) return buckets + 1n;
  return BigInt(Math.trunc((Number(buckets) * Math.abs(value - min)) / Math.abs(max - min))) + 1n;
}

/** It reads digits up to the first that is not one, into 64 bits without a sign. */
function convertBase(text: string, fromBase: number, toBase: number): string | null {
  const trimmed = text.replaceAll(/^ +| +$/g, "");
  const base = Math.abs(toBase);
  if (trimmed === "" || fromBase < 2 || fromBase > 36 || base < 2 || base > 36) return null;
  const negative = trimmed.startsWith("-");
  let value = 0n;
  for (const character of trimmed.slice(negative ? 1 : 0)) {
    const digit = Number.parseInt(character, fromBase);
    if (Number.isNaN(digit)) break;
    value = value * BigInt(fromBase) + BigInt(digit);
    if (value > MAX_UNSIGNED) throw new SparkError("ARITHMETIC_OVERFLOW", "Overflow in function conv().");
  }
  const hasTopBit = BigInt.asIntN(64, value) < 0n;
  if (toBase > 0 && negative) value = hasTopBit ? MAX_UNSIGNED : BigInt.asUintN(64, -value);
  if (toBase < 0 && hasTopBit) value = BigInt.asUintN(64, -value);
  return (toBase < 0 && (negative || hasTopBit) ? "-" : "") + value.toString(base).toUpperCase();
}

// V8 and Java both follow fdlibm, so these agree to the last digit where the C library does not.
export const NUMBER_ROUTINES = {
  exp: giving("double", (power: number) => (power === 1 ? FDLIBM_E : Math.exp(power))),
  ln: giving("double", Math.log),
  cbrt: giving("double", Math.cbrt),
  expm1: giving("double", Math.expm1),
  log1p: giving("double", Math.log1p),
  hypot: giving("double", Math.hypot),
  roundDouble: giving("double", roundDouble),
  roundDecimal: giving("text", roundDecimal),
  widthBucket: giving("long", widthBucket),
  convertBase: giving("text", convertBase),
};
