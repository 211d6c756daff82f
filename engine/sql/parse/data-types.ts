import * as types from "../types/data-type.ts";
import type { DataType, Field } from "../types/data-type.ts";
import { parseError, type Token } from "./lexer.ts";
import type { Parser } from "./parser.ts";

const SIMPLE_TYPES: Readonly<Record<string, DataType>> = {
  VOID: types.NULL,
  BOOLEAN: types.BOOLEAN,
  TINYINT: types.BYTE,
  BYTE: types.BYTE,
  SMALLINT: types.SHORT,
  SHORT: types.SHORT,
  INT: types.INTEGER,
  INTEGER: types.INTEGER,
  BIGINT: types.LONG,
  LONG: types.LONG,
  FLOAT: types.FLOAT,
  REAL: types.FLOAT,
  DOUBLE: types.DOUBLE,
  STRING: types.STRING,
  BINARY: types.BINARY,
  DATE: types.DATE,
  TIMESTAMP: types.TIMESTAMP,
  TIMESTAMP_LTZ: types.TIMESTAMP,
  TIMESTAMP_NTZ: types.TIMESTAMP_NTZ,
};

const REFUSED_TYPES = new Set(["VARIANT", "TIME", "GEOMETRY", "GEOGRAPHY"]);
const UNITS = ["YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND"] as const;

export function dataType(parser: Parser): DataType {
  return parser.nested(() => {
    const first = parser.peek();
    const name = parser.name().toUpperCase();
    if (name === "TIMESTAMP" && parser.accept("WITHOUT", "TIME", "ZONE")) return types.TIMESTAMP_NTZ;
    if (name === "STRING" && parser.at("COLLATE")) throw parser.unsupported("collations");
    if (REFUSED_TYPES.has(name)) throw parser.unsupported(`the ${name} type`, first);
    return SIMPLE_TYPES[name] ?? typeWithArguments(parser, name, first);
  });
}

function typeWithArguments(parser: Parser, name: string, first: Token): DataType {
  switch (name) {
    case "DECIMAL":
    case "DEC":
    case "NUMERIC": {
      const [precision = 10, scale = 0] = parser.at("(") ? parser.bracketedList(() => parser.integer()) : [];
      return checkedDecimal(precision, scale, parser, first);
    }
    case "CHAR":
    case "CHARACTER":
    case "VARCHAR":
      if (!parser.at("(")) {
        const message = `The type ${name} needs a length, as in ${name}(10). STRING needs none.`;
        throw parseError("DATATYPE_MISSING_SIZE", message, parser.from(first));
      }
      parser.bracketed(() => parser.integer());
      return types.STRING;
    case "INTERVAL":
      return UNITS.some((unit) => parser.at(unit)) ? intervalType(parser) : types.CALENDAR_INTERVAL;
    case "ARRAY":
    case "MAP":
    case "STRUCT":
      return nestedType(parser, name, first);
    default:
      throw parseError("UNSUPPORTED_DATATYPE", `Unsupported data type "${name}".`, parser.from(first));
  }
}

export function checkedDecimal(precision: number, scale: number, parser: Parser, first: Token): DataType {
  if (precision > types.MAX_PRECISION) {
    const message = `Decimal precision ${precision} exceeds max precision ${types.MAX_PRECISION}.`;
    throw parseError("DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION", message, parser.from(first));
  }
  if (scale > precision || precision === 0) {
    const message = `A decimal's precision (${precision}) must be at least 1 and at least its scale (${scale}).`;
    throw parseError("UNSUPPORTED_DATATYPE", message, parser.from(first));
  }
  return types.decimal(precision, scale);
}

function nestedType(parser: Parser, name: "ARRAY" | "MAP" | "STRUCT", first: Token): DataType {
  if (name === "STRUCT" && parser.accept("<>")) return types.structOf([]);
  if (!parser.accept("<")) {
    const example = { ARRAY: "ARRAY<INT>", MAP: "MAP<STRING, INT>", STRUCT: "STRUCT<a: INT>" }[name];
    const message = `The definition of the ${name} type is incomplete. Write it like ${example}.`;
    throw parseError(`INCOMPLETE_TYPE_DEFINITION.${name}`, message, parser.from(first));
  }
  let type: DataType;
  if (name === "STRUCT") type = types.structOf(parser.at(">") ? [] : fields(parser));
  else if (name === "ARRAY") type = types.arrayOf(dataType(parser));
  else {
    const key = dataType(parser);
    parser.expect(",");
    type = types.mapOf(key, dataType(parser));
  }
  parser.expect(">");
  return type;
}

/** `a INT, b: STRING NOT NULL`. */
export function fields(parser: Parser): Field[] {
  return parser.separated(() => {
    const name = parser.name();
    parser.accept(":");
    const type = dataType(parser);
    const nullable = !parser.accept("NOT", "NULL");
    if (parser.accept("COMMENT")) parser.string();
    return types.field(name, type, nullable);
  });
}

/** `DAY` or `DAY TO SECOND`. */
export function intervalType(parser: Parser): types.YearMonthIntervalType | types.DayTimeIntervalType {
  const first = parser.peek();
  const start = parser.expectOneOf(...UNITS);
  const hasEnd = parser.accept("TO");
  const end = hasEnd ? parser.expectOneOf(...UNITS) : start;
  const type = hasEnd && start === end ? undefined : intervalOf(start.toLowerCase(), end.toLowerCase());
  if (type !== undefined) return type;
  throw parseError("UNSUPPORTED_DATATYPE", `There are no intervals from ${start} to ${end}.`, parser.from(first));
}

export function intervalOf(
  start: string,
  end: string,
): types.YearMonthIntervalType | types.DayTimeIntervalType | undefined {
  const months = span(types.YEAR_MONTH_UNITS, start, end);
  const times = span(types.DAY_TIME_UNITS, start, end);
  return (months && types.yearMonthInterval(...months)) ?? (times && types.dayTimeInterval(...times));
}

function span<Unit extends string>(units: readonly Unit[], start: string, end: string): [Unit, Unit] | undefined {
  const from = units.find((unit) => unit === start);
  const to = units.find((unit) => unit === end);
  return from && to && units.indexOf(from) <= units.indexOf(to) ? [from, to] : undefined;
}
