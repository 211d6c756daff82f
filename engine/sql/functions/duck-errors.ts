// Plain SQL is fastest, so where DuckDB fails in the same cases as Spark, its error is renamed and not foreseen.
import { SparkError } from "../../errors.ts";

const ARITHMETIC = "ArithmeticException";
const OUT_OF_RANGE = "NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION";
const SPARK_TYPES: Readonly<Record<string, string>> = {
  INT8: "TINYINT",
  INT16: "SMALLINT",
  INT32: "INT",
  INT64: "BIGINT",
};
const TRY_FUNCTIONS: Readonly<Record<string, string>> = {
  addition: "try_add",
  subtraction: "try_subtract",
  multiplication: "try_multiply",
};

type Translation = readonly [pattern: RegExp, errorClass: string, message: (...groups: string[]) => string];

const overflowed = (operation = "", values = ""): string =>
  `${values} caused overflow. Use \`${TRY_FUNCTIONS[operation]}\` to get NULL instead.`;

const TRANSLATIONS: readonly Translation[] = [
  [
    /Overflow in (addition|subtraction|multiplication) of INT(?:8|16) \((.*?)\)/,
    "BINARY_ARITHMETIC_OVERFLOW",
    overflowed,
  ],
  [/Overflow in (addition|subtraction|multiplication) of INT\d+ \((.*?)\)/, "ARITHMETIC_OVERFLOW", overflowed],
  [/Overflow in \w+ of DECIMAL/, OUT_OF_RANGE, () => "A result cannot be represented in its DECIMAL type."],
  [/Overflow (?:in|on) (.*)/, "ARITHMETIC_OVERFLOW", (what) => `Overflow in ${what}`],
  [
    /Division by zero in expression \(.* % /,
    "REMAINDER_BY_ZERO",
    () => "Remainder by zero. Use `try_mod` to get NULL instead.",
  ],
  [/Division by zero/, "DIVIDE_BY_ZERO", () => "Division by zero. Use `try_divide` to get NULL instead."],
  [
    /(?:value|string) "?([^\s"]+)"? to (?:type )?(DECIMAL\(\d+,\d+\))/,
    OUT_OF_RANGE,
    (value, type) => `${value} cannot be represented as ${type}.`,
  ],
  [
    /Type INT128 with value (\S+) can't be cast/,
    "ARITHMETIC_OVERFLOW",
    (value) => `${value} overflows. Use \`try_sum\` to get NULL instead.`,
  ],
  [
    /(?:with|decimal) value (\S+) .*type (INT\d+)/,
    "CAST_OVERFLOW",
    (value, type = "") =>
      `The value ${value} cannot be cast to "${SPARK_TYPES[type]}" due to an overflow. Use \`try_cast\` to get NULL instead.`,
  ],
  [
    /(?:Date|Timestamp).* out of range|Could not convert.*Timestamp/i,
    "DATETIME_OVERFLOW",
    () => "Datetime operation overflow.",
  ],
  [/Map keys must be unique/, "DUPLICATED_MAP_KEY", () => "A duplicate map key was found."],
  [/Map keys can ?not be NULL/i, "NULL_MAP_KEY", () => "Cannot use null as map key."],
];

const EXCEPTION_NAMES: readonly (readonly [RegExp, string])[] = [
  [/OVERFLOW|BY_ZERO|^NUMERIC_VALUE/, ARITHMETIC],
  [/^CAST_INVALID_INPUT/, "NumberFormatException"],
  [/TIMESTAMP|TIMEZONE|^DATETIME/, "DateTimeException"],
  [/^INVALID_ARRAY_INDEX/, "ArrayIndexOutOfBoundsException"],
];

/** Gives an expression's failure in DuckDB as Spark's error. Any other error comes back as it is. */
export function toSparkError<T>(error: T): T | SparkError {
  if (!(error instanceof Error) || error instanceof SparkError) return error;
  const [, raised, text = ""] =
    /Invalid Input Error: \[([A-Z_][A-Z_\d.]*)\] (.*?)(?:\n\nLINE \d.*)?$/s.exec(error.message) ?? [];
  if (raised !== undefined) return sparkError(raised, text);
  for (const [pattern, errorClass, message] of TRANSLATIONS) {
    const match = pattern.exec(error.message);
    if (match !== null) return sparkError(errorClass, message(...match.slice(1)));
  }
  return error;
}

function sparkError(errorClass: string, message: string): SparkError {
  const name = EXCEPTION_NAMES.find(([pattern]) => pattern.test(errorClass))?.[1] ?? "SparkRuntimeException";
  return new SparkError(errorClass, message, { name });
}
