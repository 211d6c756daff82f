export type IntegralKind = "byte" | "short" | "integer" | "long";

export type SimpleKind =
  | IntegralKind
  | "null"
  | "boolean"
  | "float"
  | "double"
  | "string"
  | "binary"
  | "date"
  | "timestamp"
  | "timestampNtz"
  | "calendarInterval";

export interface SimpleType {
  readonly kind: SimpleKind;
}

export interface DecimalType {
  readonly kind: "decimal";
  readonly precision: number;
  readonly scale: number;
}

export type YearMonthUnit = "year" | "month";
export type DayTimeUnit = "day" | "hour" | "minute" | "second";

export interface YearMonthIntervalType {
  readonly kind: "yearMonthInterval";
  readonly start: YearMonthUnit;
  readonly end: YearMonthUnit;
}

export interface DayTimeIntervalType {
  readonly kind: "dayTimeInterval";
  readonly start: DayTimeUnit;
  readonly end: DayTimeUnit;
}

export interface ArrayType {
  readonly kind: "array";
  readonly element: DataType;
  readonly containsNull: boolean;
}

export interface MapType {
  readonly kind: "map";
  readonly key: DataType;
  readonly value: DataType;
  readonly valueContainsNull: boolean;
}

export interface Field {
  readonly name: string;
  readonly type: DataType;
  readonly nullable: boolean;
}

export type Schema = readonly Field[];

export interface StructType {
  readonly kind: "struct";
  readonly fields: Schema;
}

/** One of Spark's data types, as plain data. */
export type DataType =
  | SimpleType
  | DecimalType
  | YearMonthIntervalType
  | DayTimeIntervalType
  | ArrayType
  | MapType
  | StructType;

export const NULL: DataType = { kind: "null" };
export const BOOLEAN: DataType = { kind: "boolean" };
export const BYTE: DataType = { kind: "byte" };
export const SHORT: DataType = { kind: "short" };
export const INTEGER: DataType = { kind: "integer" };
export const LONG: DataType = { kind: "long" };
export const FLOAT: DataType = { kind: "float" };
export const DOUBLE: DataType = { kind: "double" };
export const STRING: DataType = { kind: "string" };
export const BINARY: DataType = { kind: "binary" };
export const DATE: DataType = { kind: "date" };
export const TIMESTAMP: DataType = { kind: "timestamp" };
export const TIMESTAMP_NTZ: DataType = { kind: "timestampNtz" };
export const CALENDAR_INTERVAL: DataType = { kind: "calendarInterval" };
export const YEAR_MONTH_INTERVAL: DataType = yearMonthInterval("year", "month");
export const DAY_TIME_INTERVAL: DataType = dayTimeInterval("day", "second");

export const MAX_PRECISION = 38;
export const YEAR_MONTH_UNITS: readonly YearMonthUnit[] = ["year", "month"];
export const DAY_TIME_UNITS: readonly DayTimeUnit[] = ["day", "hour", "minute", "second"];

export function decimal(precision: number, scale: number): DecimalType {
  return { kind: "decimal", precision, scale };
}

export function yearMonthInterval(start: YearMonthUnit, end: YearMonthUnit = start): YearMonthIntervalType {
  return { kind: "yearMonthInterval", start, end };
}

export function dayTimeInterval(start: DayTimeUnit, end: DayTimeUnit = start): DayTimeIntervalType {
  return { kind: "dayTimeInterval", start, end };
}

export function arrayOf(element: DataType, containsNull = true): ArrayType {
  return { kind: "array", element, containsNull };
}

export function mapOf(key: DataType, value: DataType, valueContainsNull = true): MapType {
  return { kind: "map", key, value, valueContainsNull };
}

export function structOf(fields: Schema): StructType {
  return { kind: "struct", fields };
}

export function field(name: string, type: DataType, nullable = true): Field {
  return { name, type, nullable };
}

export function isIntegral({ kind }: DataType): boolean {
  return kind === "byte" || kind === "short" || kind === "integer" || kind === "long";
}

export function isFloating({ kind }: DataType): boolean {
  return kind === "float" || kind === "double";
}

export function isNumeric(type: DataType): boolean {
  return isIntegral(type) || isFloating(type) || type.kind === "decimal";
}

export function isTimestamp({ kind }: DataType): boolean {
  return kind === "timestamp" || kind === "timestampNtz";
}

export function isDatetime(type: DataType): boolean {
  return type.kind === "date" || isTimestamp(type);
}

export function isAnsiInterval(type: DataType): type is YearMonthIntervalType | DayTimeIntervalType {
  return type.kind === "yearMonthInterval" || type.kind === "dayTimeInterval";
}

export function isNested(type: DataType): type is ArrayType | MapType | StructType {
  return type.kind === "array" || type.kind === "map" || type.kind === "struct";
}

/** The types directly inside a nested type. */
export function innerTypes(type: DataType): readonly DataType[] {
  switch (type.kind) {
    case "array":
      return [type.element];
    case "map":
      return [type.key, type.value];
    case "struct":
      return type.fields.map((member) => member.type);
    default:
      return [];
  }
}

/** Whether the type, or any type at any depth inside it, passes the test. */
export function containsType(type: DataType, test: (type: DataType) => boolean): boolean {
  return test(type) || innerTypes(type).some((inner) => containsType(inner, test));
}

/** Whether values can be sorted and compared. */
export function isOrderable(type: DataType): boolean {
  return !containsType(type, ({ kind }) => kind === "map" || kind === "calendarInterval");
}

/** Spark's `sameType`: nullability and the letter case of field names do not count. */
export function sameType(left: DataType, right: DataType): boolean {
  if (left.kind !== right.kind) return false;
  return left === right || left.kind in SIMPLE_NAMES || typeName(left).toLowerCase() === typeName(right).toLowerCase();
}

/** The same type with every element, value and field nullable. */
export function asNullable(type: DataType): DataType {
  switch (type.kind) {
    case "array":
      return arrayOf(asNullable(type.element));
    case "map":
      return mapOf(asNullable(type.key), asNullable(type.value));
    case "struct":
      return structOf(type.fields.map((member) => field(member.name, asNullable(member.type))));
    default:
      return type;
  }
}

const SIMPLE_NAMES: Readonly<Record<SimpleKind, string>> = {
  null: "void",
  boolean: "boolean",
  byte: "tinyint",
  short: "smallint",
  integer: "int",
  long: "bigint",
  float: "float",
  double: "double",
  string: "string",
  binary: "binary",
  date: "date",
  timestamp: "timestamp",
  timestampNtz: "timestamp_ntz",
  calendarInterval: "interval",
};

/** Spark's `simpleString`, as in `dtypes`: `bigint`, `array<struct<a:int>>`. */
export function typeName(type: DataType): string {
  switch (type.kind) {
    case "decimal":
      return `decimal(${type.precision},${type.scale})`;
    case "yearMonthInterval":
    case "dayTimeInterval":
      return type.start === type.end ? `interval ${type.start}` : `interval ${type.start} to ${type.end}`;
    case "array":
      return `array<${typeName(type.element)}>`;
    case "map":
      return `map<${typeName(type.key)},${typeName(type.value)}>`;
    case "struct":
      return `struct<${type.fields.map((member) => `${member.name}:${typeName(member.type)}`).join(",")}>`;
    default:
      return SIMPLE_NAMES[type.kind];
  }
}

/** Spark's `typeName`, as in `printSchema`: `long`, `integer`, `array`. */
export function schemaTypeName(type: DataType): string {
  return isIntegral(type) || isNested(type) ? type.kind : typeName(type);
}

/** Spark's `sql`, as in messages and column names: `BIGINT`, `ARRAY<STRUCT<a: INT NOT NULL>>`. */
export function sqlTypeName(type: DataType): string {
  switch (type.kind) {
    case "array":
      return `ARRAY<${sqlTypeName(type.element)}>`;
    case "map":
      return `MAP<${sqlTypeName(type.key)}, ${sqlTypeName(type.value)}>`;
    case "struct":
      return `STRUCT<${type.fields.map(sqlFieldName).join(", ")}>`;
    default:
      return typeName(type).toUpperCase();
  }
}

function sqlFieldName({ name, type, nullable }: Field): string {
  return `${quoteIfNeeded(name)}: ${sqlTypeName(type)}${nullable ? "" : " NOT NULL"}`;
}

/** A name as Spark SQL writes it: in backticks unless it is a plain identifier. */
export function quoteIfNeeded(name: string): string {
  return /^[A-Za-z_]\w*$/.test(name) ? name : `\`${name.replaceAll("`", "``")}\``;
}
