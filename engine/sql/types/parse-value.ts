import type { DataType, DecimalType, IntegralKind } from "./data-type.ts";
import { parseDate, parseTimestamp } from "./datetime-text.ts";
import { parseDecimal, rescale } from "./decimal.ts";
import { parseInterval } from "./interval-text.ts";
import { parseDouble, trimControls } from "./number-text.ts";
import type { Value } from "./value.ts";

export const INTEGRAL_BITS: Readonly<Record<IntegralKind, number>> = { byte: 8, short: 16, integer: 32, long: 64 };

/** Further from the point than this, a digit cannot matter to any decimal. */
const MAX_EXPONENT = 1000;

/** Spark's CAST from STRING. Gives `undefined` where that fails. */
export function parseValue(text: string, type: DataType, timeZone: string): Value | undefined {
  switch (type.kind) {
    case "string":
      return text;
    case "binary":
      return Buffer.from(text);
    case "boolean":
      return parseBoolean(trimControls(text));
    case "byte":
    case "short":
    case "integer":
    case "long":
      return parseInteger(trimControls(text), type.kind);
    case "float": {
      const value = parseDouble(text);
      return value === undefined ? undefined : Math.fround(value);
    }
    case "double":
      return parseDouble(text);
    case "decimal":
      return toDecimal(trimControls(text), type);
    case "date":
      return parseDate(text);
    case "timestamp":
    case "timestampNtz":
      return parseTimestamp(text, type.kind === "timestamp" ? timeZone : null);
    case "yearMonthInterval":
    case "dayTimeInterval":
      return parseInterval(text, type);
    default:
      return undefined;
  }
}

function parseBoolean(text: string): boolean | undefined {
  if (/^(t|true|y|yes|1)$/i.test(text)) return true;
  return /^(f|false|n|no|0)$/i.test(text) ? false : undefined;
}

function parseInteger(text: string, kind: IntegralKind): number | bigint | undefined {
  if (!/^[+-]?\d+$/.test(text)) return undefined;
  const value = BigInt(text);
  if (BigInt.asIntN(INTEGRAL_BITS[kind], value) !== value) return undefined;
  return kind === "long" ? value : Number(value);
}

function toDecimal(text: string, { precision, scale }: DecimalType): bigint | undefined {
  const exact = parseDecimal(text);
  if (exact === undefined || exact.scale < -MAX_EXPONENT) return undefined;
  if (exact.scale > text.length + MAX_EXPONENT) return 0n;
  const unscaled = rescale(exact.unscaled, scale - exact.scale);
  return (unscaled < 0n ? -unscaled : unscaled) < 10n ** BigInt(precision) ? unscaled : undefined;
}
