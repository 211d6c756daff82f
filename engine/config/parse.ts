// Readers for the text of a setting. Each throws with what it expected.

export type Parser<T> = (text: string) => T;

const BYTE_UNITS = ["", "k", "m", "g", "t", "p"];
const TIME_UNITS: Record<string, number> = { us: 0.001, ms: 1, s: 1e3, m: 6e4, min: 6e4, h: 36e5, d: 864e5 };

export const text: Parser<string> = (value) => value;

export const boolean: Parser<boolean> = (value) => {
  const word = value.trim().toLowerCase();
  if (word !== "true" && word !== "false") throw new Error("true or false");
  return word === "true";
};

export function integer(min: number, max = 2 ** 31 - 1): Parser<number> {
  return (value) => {
    const number = /^\s*[-+]?\d+\s*$/.test(value) ? Number(value) : NaN;
    if (!(number >= min && number <= max)) throw new Error(`a whole number from ${min} to ${max}`);
    return number;
  };
}

export function decimal(min: number, max = Infinity): Parser<number> {
  return (value) => {
    const number = value.trim() === "" ? NaN : Number(value);
    if (number >= min && number <= max) return number;
    throw new Error(max === Infinity ? `a number of at least ${min}` : `a number from ${min} to ${max}`);
  };
}

/** A size in bytes. A bare number counts in `bareUnit`. */
export function bytes({ bareUnit = "", min = 0 }: { bareUnit?: "" | "k" | "m"; min?: number } = {}): Parser<number> {
  return (value) => {
    const [, digits, unit, b] = /^(-?\d+)([kmgtp]?)(b?)$/.exec(value.trim().toLowerCase()) ?? [];
    const size = Number(digits) * 1024 ** BYTE_UNITS.indexOf(unit || (b ? "" : bareUnit));
    if (!(size >= min)) throw new Error("a size in whole units, such as 512k, 450m or 2g");
    return size;
  };
}

/** A duration in milliseconds. */
export const duration: Parser<number> = (value) => {
  const [, digits, unit] = /^(\d+)([a-z]*)$/.exec(value.trim().toLowerCase()) ?? [];
  const milliseconds = Number(digits) * (TIME_UNITS[unit || "ms"] ?? NaN);
  if (Number.isNaN(milliseconds)) throw new Error("a duration such as 500ms or 3s");
  return milliseconds;
};

export function oneOf<const Word extends string>(...words: readonly Word[]): Parser<Word> {
  return (value) => {
    const word = words.find((known) => known.toLowerCase() === value.trim().toLowerCase());
    if (word === undefined) throw new Error(`one of ${words.join(", ")}`);
    return word;
  };
}

export function optional<T>(parse: Parser<T>): Parser<T | undefined> {
  return (value) => (value === "" ? undefined : parse(value));
}

export interface Setting<T> {
  /** As Spark prints it. Empty when there is none. */
  readonly default: string;
  readonly parse: Parser<T>;
  readonly meaning: string;
}

export function setting<T>(fallback: string, parse: Parser<T>, meaning: string): Setting<T> {
  return { default: fallback, parse, meaning };
}
