// Which casts Spark allows in ANSI mode.
import { SparkError, type SqlPosition } from "../../errors.ts";
import {
  type DataType,
  innerTypes,
  isAnsiInterval,
  isDatetime,
  isIntegral,
  isNested,
  isNumeric,
  sqlTypeName,
} from "./data-type.ts";
import { decimalFor, integerDigits } from "./decimal.ts";

type Rule = (from: DataType, to: DataType) => boolean;

export function canCast(from: DataType, to: DataType): boolean {
  if (from.kind === "null" || to.kind === "string") return true;
  if (isNested(from) || isNested(to)) return holdsInside(from, to, canCast);
  if (from.kind === to.kind) return true;
  if (from.kind === "string") return to.kind !== "null";
  if (isDatetime(from) && isDatetime(to)) return true;
  if (isAnsiInterval(from)) return isExact(to);
  if (isAnsiInterval(to)) return isExact(from);
  const bridges = ({ kind }: DataType): boolean => kind === "boolean" || kind === "timestamp";
  return isNumeric(from) ? isNumeric(to) || bridges(to) : bridges(from) && isNumeric(to);
}

/** Whether a column of type `to` takes a `from` without an explicit cast. */
export function canStoreAssign(from: DataType, to: DataType): boolean {
  if (from.kind === "null") return true;
  if (isNested(from) || isNested(to)) return holdsInside(from, to, canStoreAssign);
  if (from.kind === to.kind || to.kind === "string") return true;
  return (isNumeric(from) && isNumeric(to)) || (isDatetime(from) && isDatetime(to));
}

/** Whether Spark counts the cast's result as nullable even if its input is not. */
export function castForcesNull(from: DataType, to: DataType): boolean {
  if (from.kind === "null" || to.kind === "string") return false;
  if (to.kind === "decimal") return !fitsDecimal(from, to.precision - to.scale, to.scale);
  if (from.kind === to.kind) return false;
  if (from.kind === "string") return to.kind !== "binary";
  if (from.kind === "timestamp" && isIntegral(to)) return to.kind !== "long";
  const fractional = isNumeric(from) && !isIntegral(from);
  return fractional && (isIntegral(to) || to.kind === "timestamp");
}

/** Fails as Spark's analyzer does. `text` is the cast as SQL. */
export function checkCast(from: DataType, to: DataType, text: string, position?: SqlPosition): void {
  if (canCast(from, to)) return;
  const problem = `Cannot resolve "${text}" due to data type mismatch: cannot cast "${sqlTypeName(from)}" to "${sqlTypeName(to)}".`;
  const options = { name: "AnalysisException", position };
  if (castsWithoutAnsi(from, to)) throw new SparkError("DATATYPE_MISMATCH.CAST_WITH_CONF_SUGGESTION", problem, options);
  const helper = suggestedFunction(from, to);
  if (helper === undefined) throw new SparkError("DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION", problem, options);
  throw new SparkError("DATATYPE_MISMATCH.CAST_WITH_FUNC_SUGGESTION", `${problem} Use \`${helper}\` instead.`, options);
}

function castsWithoutAnsi(from: DataType, to: DataType): boolean {
  if (to.kind === "boolean") return from.kind === "date" || from.kind === "timestamp";
  return (from.kind === "boolean" && to.kind === "timestamp") || (isIntegral(from) && to.kind === "binary");
}

function suggestedFunction(from: DataType, to: DataType): string | undefined {
  if (isNumeric(from) && to.kind === "date") return "date_from_unix_date";
  return from.kind === "date" && isNumeric(to) ? "unix_date" : undefined;
}

function fitsDecimal(from: DataType, digits: number, scale: number): boolean {
  if (from.kind === "boolean") return digits >= 1;
  if (!isExact(from)) return false;
  const source = decimalFor(from);
  return digits > integerDigits(source) || (digits === integerDigits(source) && scale >= source.scale);
}

function isExact(type: DataType): boolean {
  return isIntegral(type) || type.kind === "decimal";
}

function holdsInside(from: DataType, to: DataType, rule: Rule): boolean {
  const sources = innerTypes(from);
  const targets = innerTypes(to);
  if (from.kind !== to.kind || sources.length !== targets.length) return false;
  return sources.every((source, index) => rule(source, targets[index] ?? source));
}
