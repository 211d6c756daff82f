// Floating-point numbers as Java reads and writes them.
import { rescale } from "./decimal.ts";

const FLOAT_TEXT = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?(?=[fd]?$)/i;
const INFINITY_TEXT = /^[+-]?inf(inity)?$/i;
const FLOAT_DIGITS = 9;
const FLOAT_BITS = 24;
const DOUBLE_BITS = 53;

/** Takes spaces and control characters off both ends, as Spark's casts do. */
export function trimControls(text: string): string {
  const isControl = (at: number): boolean => text.charCodeAt(at) <= 0x20 || text.charCodeAt(at) === 0x7f;
  let start = 0;
  let end = text.length;
  while (start < end && isControl(start)) start++;
  while (end > start && isControl(end - 1)) end--;
  return text.slice(start, end);
}

export function parseDouble(text: string): number | undefined {
  const trimmed = trimControls(text);
  const digits = FLOAT_TEXT.exec(trimmed)?.[0];
  if (digits !== undefined) return Number(digits);
  if (INFINITY_TEXT.test(trimmed)) return trimmed.startsWith("-") ? -Infinity : Infinity;
  return /^[+-]?NaN$/.test(trimmed) || trimmed.toLowerCase() === "nan" ? NaN : undefined;
}

/** "100.0", "1.0E7", "1.5E-4". */
export function doubleText(value: number): string {
  return value === Number.MIN_VALUE
    ? "4.9E-324"
    : javaText(value, wholeDigits(value, DOUBLE_BITS) ?? value.toExponential());
}

export function floatText(value: number): string {
  const float = Math.fround(value);
  return javaText(float, wholeDigits(float, FLOAT_BITS) ?? shortestFloat(float).toExponential());
}

function javaText(value: number, scientific: string): string {
  if (!Number.isFinite(value)) return String(value);
  if (value === 0) return Object.is(value, -0) ? "-0.0" : "0.0";
  const withPoint = (digits: string): string => (digits.includes(".") ? digits : `${digits}.0`);
  if (Math.abs(value) >= 1e-3 && Math.abs(value) < 1e7) return withPoint(String(Number(scientific)));
  const [digits = "", exponent] = scientific.split("e");
  return `${withPoint(digits)}E${Number(exponent)}`;
}

/** Java 17 writes a whole number below 2^63 with every digit but those that are sure not to matter. */
function wholeDigits(value: number, bits: number): string | undefined {
  const size = Math.abs(value);
  if (!(size >= 2 ** bits && size < 2 ** 63)) return undefined;
  const whole = BigInt(size);
  const spareBits = whole.toString(2).length - bits - 2;
  const dropped = String(2 ** Math.max(spareBits, 0)).length - 1;
  const digits = String(rescale(whole, -dropped));
  const mantissa = `${digits.charAt(0)}.${digits.slice(1)}`.replace(/\.?0*$/, "");
  return `${value < 0 ? "-" : ""}${mantissa}e${digits.length - 1 + dropped}`;
}

/** The double with the fewest digits that rounds to this float. */
export function shortestFloat(value: number): number {
  const float = Math.fround(value);
  for (let digits = 2; digits < FLOAT_DIGITS && float !== 0; digits++) {
    const candidate = Number(float.toPrecision(digits));
    if (Math.fround(candidate) === float) return candidate;
  }
  return float === 0 ? float : Number(float.toPrecision(FLOAT_DIGITS));
}
