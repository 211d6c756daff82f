// The parts of dates, timestamps and intervals.
import { intervalParts } from "../../codegen/datetime.ts";
import { typed } from "../../codegen/sql-text.ts";
import { wallClockSql } from "../../codegen/time-zone.ts";
import type { Expression } from "../../tree/expression.ts";
import { UNIT_MICROS } from "../../types/calendar.ts";
import {
  BYTE,
  DATE,
  DAY_TIME_UNITS,
  DOUBLE,
  type DataType,
  INTEGER,
  STRING,
  decimal,
  sqlTypeName,
} from "../../types/data-type.ts";
import { constantString, constantValue } from "../constants.ts";
import { type Family, type ScalarFunction, scalar } from "../definition.ts";
import { ANY_TIMESTAMP, constant, oneOf, typeClass } from "../parameters.ts";
import { isInterval } from "./arithmetic-types.ts";

interface Part {
  readonly type: DataType;
  sql(value: string): string;
}

const SECONDS = decimal(8, 6);
const INTERVAL = typeClass("INTERVAL", (type) => (isInterval(type) ? type : undefined));

const whole = (sql: Part["sql"], type = INTEGER): Part => ({ type, sql });
const inSeconds = (micros: Part["sql"]): Part => ({
  type: SECONDS,
  sql: (value) => `${typed(micros(value), decimal(10, 0))} * 0.000001`,
});

/** Each list starts with the field's main name. */
const FIELD_NAMES = [
  "year y years yr yrs",
  "yearofweek",
  "quarter qtr",
  "month mon mons months",
  "week w weeks",
  "day d days",
  "dayofweek dow",
  "dayofweek_iso dow_iso",
  "doy",
  "hour h hours hr hrs",
  "minute m min mins minutes",
  "second s sec seconds secs",
].map((names) => names.split(" "));

const MOMENT_PARTS: Readonly<Record<string, Part>> = {
  year: whole((value) => `year(${value})`),
  yearofweek: whole((value) => `isoyear(${value})`),
  quarter: whole((value) => `quarter(${value})`),
  month: whole((value) => `month(${value})`),
  week: whole((value) => `week(${value})`),
  day: whole((value) => `day(${value})`),
  dayofweek: whole((value) => `dayofweek(${value}) + 1`),
  dayofweek_iso: whole((value) => `isodow(${value})`),
  doy: whole((value) => `dayofyear(${value})`),
  hour: whole((value) => `hour(${value})`),
  minute: whole((value) => `minute(${value})`),
  second: inSeconds((value) => `microsecond(${value})`),
};

function intervalPart(name: string, type: DataType): Part | undefined {
  const calendar = type.kind === "calendarInterval";
  const stored = (index: 0 | 1 | 2, value: string): string => (calendar ? intervalParts(value)[index] : value);
  const { day, hour, minute } = UNIT_MICROS;
  const parts: Readonly<Record<string, Part>> = {
    year: whole((value) => `${stored(0, value)} // 12`),
    month: whole((value) => `${stored(0, value)} % 12`, BYTE),
    day: whole((value) => `${calendar ? `${stored(1, value)} + ` : ""}${stored(2, value)} // ${day}`),
    hour: whole((value) => `${stored(2, value)} % ${day} // ${hour}`, BYTE),
    minute: whole((value) => `${stored(2, value)} % ${hour} // ${minute}`, BYTE),
    second: inSeconds((value) => `${stored(2, value)} % ${minute}`),
  };
  if (type.kind === "yearMonthInterval") return name === type.start || name === type.end ? parts[name] : undefined;
  if (type.kind !== "dayTimeInterval") return parts[name];
  const units: readonly string[] = DAY_TIME_UNITS.slice(
    DAY_TIME_UNITS.indexOf(type.start),
    DAY_TIME_UNITS.indexOf(type.end) + 1,
  );
  return units.includes(name) ? parts[name] : undefined;
}

function partOf(field: Expression, { type }: Expression): Part | undefined {
  if (constantValue(field) === null) return { type: DOUBLE, sql: () => "NULL" };
  const written = constantString(field)?.toLowerCase() ?? "";
  const [name = ""] = FIELD_NAMES.find((names) => names.includes(written)) ?? [];
  return isInterval(type) ? intervalPart(name, type) : MOMENT_PARTS[name];
}

const datePart = scalar({
  doc: "A field of a date, timestamp or interval, such as 'year', 'week', 'dow' or 'second'.",
  aliases: ["datepart"],
  display: ({ field, source }, name) =>
    name === "date_part" ? `${name}(${field}, ${source})` : `${name}(${field} FROM ${source})`,
  params: { field: constant(STRING), source: oneOf(ANY_TIMESTAMP, DATE, INTERVAL) },
  returns: ({ field, source }, site) =>
    partOf(field, source)?.type ??
    site.fail(
      "INVALID_EXTRACT_FIELD",
      `Cannot extract \`${constantString(field)}\` from "${sqlTypeName(source.type)}".`,
    ),
  nulls: "partial",
  sql: ({ source }, { args, timeZone }) =>
    partOf(args.field, args.source)?.sql(wallClockSql(source, args.source.type, timeZone)) ?? "NULL",
});

function ofDate(doc: string, sql: Part["sql"], aliases: readonly string[] = [], returns = INTEGER): ScalarFunction {
  return scalar({ doc, aliases, params: { col: DATE }, returns, sql: ({ col }) => sql(col) });
}

function ofTime(name: string, doc: string): ScalarFunction {
  return scalar({
    doc,
    params: { col: ANY_TIMESTAMP },
    returns: INTEGER,
    sql: ({ col }, { args, timeZone }) => `${name}(${wallClockSql(col, args.col.type, timeZone)})`,
  });
}

export const DATE_FIELDS: Family = {
  year: ofDate("The year.", (date) => `year(${date})`),
  quarter: ofDate("The quarter, from 1 to 4.", (date) => `quarter(${date})`),
  month: ofDate("The month, from 1 to 12.", (date) => `month(${date})`),
  dayofmonth: ofDate("The day of the month.", (date) => `day(${date})`, ["day"]),
  dayofyear: ofDate("The day of the year, from 1.", (date) => `dayofyear(${date})`),
  weekofyear: ofDate("The ISO week's number.", (date) => `week(${date})`),
  dayofweek: ofDate("The day of the week, from 1 for Sunday to 7 for Saturday.", (date) => `dayofweek(${date}) + 1`),
  weekday: ofDate("The day of the week, from 0 for Monday to 6 for Sunday.", (date) => `isodow(${date}) - 1`),
  dayname: ofDate("The weekday's name, in three letters.", (date) => `strftime(${date}, '%a')`, [], STRING),
  monthname: ofDate("The month's name, in three letters.", (date) => `strftime(${date}, '%b')`, [], STRING),
  hour: ofTime("hour", "The hour, from 0 to 23."),
  minute: ofTime("minute", "The minute."),
  second: ofTime("second", "The whole second."),
  date_part: datePart,
  extract: { ...datePart, aliases: [] },
};
