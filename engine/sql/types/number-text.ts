// Floating-point numbers as Java reads and writes them.
const FLOAT_TEXT = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?(?=[fd]?$)/i;
const INFINITY_TEXT = /^[+-]?inf(inity)?$/i;
const FLOAT_DIGITS = 9;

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
  if (!Number.isFinite(value)) return String(value);
  if (value === 0) return Object.is(value, -0) ? "-0.0" : "0.0";
  const withPoint = (digits: string): string => (digits.includes(".") ? digits : `${digits}.0`);
  if (Math.abs(value) >= 1e-3 && Math.abs(value) < 1e7) return withPoint(String(value));
  const [digits = "", exponent] = value.toExponential().split("e");
  return `${withPoint(digits)}E${Number(exponent)}`;
}

export function floatText(value: number): string {
  return doubleText(shortestFloat(value));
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
