import type { SparkError } from "../../errors.ts";
import { literal } from "../tree/builders.ts";
import type { Literal } from "../tree/expression.ts";
import { DAY_TIME_UNITS, sqlTypeName } from "../types/data-type.ts";
import { parseInterval } from "../types/interval-text.ts";
import { intervalOf, intervalType } from "./data-types.ts";
import { parseError, type Token } from "./lexer.ts";
import type { Parser } from "./parser.ts";

interface Unit {
  /** The field of an interval type that it counts toward. */
  readonly field: string;
  /** In months or microseconds. */
  readonly size: bigint;
}

const UNITS: Readonly<Record<string, Unit>> = {
  year: { field: "year", size: 12n },
  month: { field: "month", size: 1n },
  week: { field: "day", size: 604_800_000_000n },
  day: { field: "day", size: 86_400_000_000n },
  hour: { field: "hour", size: 3_600_000_000n },
  minute: { field: "minute", size: 60_000_000n },
  second: { field: "second", size: 1_000_000n },
  millisecond: { field: "second", size: 1000n },
  microsecond: { field: "second", size: 1n },
};
const FIELDS = ["year", "month", ...DAY_TIME_UNITS];

type Term = readonly [amount: string, unit: string];
type Fail = (errorClass: string, message: string) => SparkError;

function unitNamed(name: string): Unit | undefined {
  const singular = name.toLowerCase().replace(/s$/, "");
  return Object.hasOwn(UNITS, singular) ? UNITS[singular] : undefined;
}

/** How many tokens an amount takes up, if one starts `ahead`. */
function amountLength(parser: Parser, ahead: number): number | undefined {
  const signs = ["+", "-"].includes(parser.peek(ahead).key) ? 1 : 0;
  const { kind } = parser.peek(ahead + signs);
  return kind === "number" || kind === "string" ? signs + 1 : undefined;
}

function atTerm(parser: Parser, ahead: number): boolean {
  const length = amountLength(parser, ahead);
  return length !== undefined && unitNamed(parser.peek(ahead + length).key) !== undefined;
}

export function atInterval(parser: Parser): boolean {
  return parser.at("INTERVAL") && (atTerm(parser, 1) || parser.peek(1).kind === "string");
}

export function intervalLiteral(parser: Parser): Literal {
  const first: Token = parser.next();
  const fail: Fail = (errorClass, message) => parseError(errorClass, message, parser.from(first));
  if (!atTerm(parser, 0)) return fromText(parser.string(), fail);
  const terms: Term[] = [];
  while (atTerm(parser, 0)) {
    const negative = parser.acceptOneOf("+", "-") === "-";
    const written = parser.next().value.trim();
    const amount = negative ? `-${written}`.replace(/^--/, "").replace(/^-\+/, "-") : written;
    if (terms.length === 0 && parser.peek(1).key === "TO") {
      const type = intervalType(parser);
      const total = parseInterval(amount, type);
      if (total !== undefined) return literal(total, type);
      const subclass = `UNMATCHED_FORMAT_STRING${type.kind === "dayTimeInterval" ? "_WITH_NOTICE" : ""}`;
      throw fail(`INVALID_INTERVAL_FORMAT.${subclass}`, `'${amount}' is not an ${sqlTypeName(type)}.`);
    }
    terms.push([amount, parser.next().value]);
  }
  return fromTerms(terms, fail);
}

/** `'1 day 2 hours'`. */
function fromText(text: string, fail: Fail): Literal {
  const words = text
    .trim()
    .replace(/^interval\s+/i, "")
    .replaceAll(/([+-])\s+/g, "$1")
    .split(/\s+/);
  const terms = words.flatMap((word, index): Term[] => (index % 2 === 0 ? [[word, words[index + 1] ?? ""]] : []));
  if (terms.every(([amount, unit]) => sizeOf(amount, unit) !== undefined)) return fromTerms(terms, fail);
  throw fail("INVALID_TYPED_LITERAL", `The value of the typed literal "INTERVAL" is invalid: '${text}'.`);
}

function fromTerms(terms: readonly Term[], fail: Fail): Literal {
  let total = 0n;
  for (const [amount, unit] of terms) {
    const size = sizeOf(amount, unit);
    if (size === undefined) {
      const errorClass = /^[+-]?\d*\.\d*$/.test(amount) ? "INVALID_FRACTION" : "INVALID_VALUE";
      const message = `'${amount}' is not a number of ${unit}. Only seconds can have a fraction.`;
      throw fail(`INVALID_INTERVAL_FORMAT.${errorClass}`, message);
    }
    total += size;
  }
  const used = FIELDS.filter((field) => terms.some(([, unit]) => unitNamed(unit)?.field === field));
  return checked(total, used[0] ?? "", used.at(-1) ?? "", fail);
}

function sizeOf(amount: string, unitName: string): bigint | undefined {
  const unit = unitNamed(unitName);
  const match = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d{0,9}))?$/.exec(amount);
  if (unit === undefined || match === null) return undefined;
  const [, sign, whole = "", fraction] = match;
  if (fraction !== undefined && unit !== UNITS.second) return undefined;
  const size = BigInt(whole) * unit.size + BigInt((fraction ?? "").padEnd(6, "0").slice(0, 6));
  return sign === "-" ? -size : size;
}

function checked(total: bigint, start: string, end: string, fail: Fail): Literal {
  const type = intervalOf(start, end);
  if (type === undefined) {
    const message =
      "An interval cannot mix years or months with days or less. Add two intervals, or use make_interval.";
    throw fail("INVALID_INTERVAL_FORMAT.MIXED_UNITS", message);
  }
  const isMonths = type.kind === "yearMonthInterval";
  if (BigInt.asIntN(isMonths ? 32 : 64, total) !== total) {
    throw fail("INVALID_INTERVAL_FORMAT.ARITHMETIC_EXCEPTION", "The interval is too long.");
  }
  return literal(isMonths ? Number(total) : total, type);
}
