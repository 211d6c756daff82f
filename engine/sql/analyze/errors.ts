import { distance } from "fastest-levenshtein";
import { SparkError } from "../../errors.ts";
import { columnName } from "../tree/column-name.ts";
import type { Attribute, Expression } from "../tree/expression.ts";
import type { Positioned } from "../tree/parsed-expression.ts";
import { type DataType, sqlTypeName } from "../types/data-type.ts";

const MAX_SUGGESTIONS = 5;

/** A class of `null` stands for the errors that Spark has not named yet. */
export function analysisError(errorClass: string | null, message: string, at: Positioned = {}): SparkError {
  return new SparkError(errorClass, message, { name: "AnalysisException", position: at.position });
}

export function unsupported(feature: string, at: Positioned): SparkError {
  return analysisError("UNSUPPORTED_FEATURE", `Spillway does not support ${feature}.`, at);
}

/** Whether an error is of one of these classes, or of a subclass. */
export function hasClass(error: unknown, ...classes: string[]): error is SparkError {
  return error instanceof SparkError && classes.includes(error.errorClass?.split(".")[0] ?? "");
}

export function quoteName(...parts: readonly string[]): string {
  return parts.map((part) => `\`${part.replaceAll("`", "``")}\``).join(".");
}

export function quoteExpression(expression: Expression): string {
  return `"${columnName(expression)}"`;
}

export function quoteType(type: DataType): string {
  return `"${sqlTypeName(type)}"`;
}

function closestFirst<T>(wanted: string, candidates: readonly T[], nameOf: (candidate: T) => string): T[] {
  const scored = candidates.map((candidate) => ({
    candidate,
    score: distance(wanted.toLowerCase(), nameOf(candidate).toLowerCase()),
  }));
  return scored.sort((a, b) => a.score - b.score).map(({ candidate }) => candidate);
}

/** A sentence that offers the closest name, if any is close. */
export function didYouMean(wanted: string, names: readonly string[]): string {
  const [best] = closestFirst(wanted, names, (name) => name);
  const isClose = best !== undefined && distance(wanted.toLowerCase(), best.toLowerCase()) <= 1 + wanted.length / 4;
  return isClose ? ` Did you mean ${quoteName(best)}?` : "";
}

export function unresolvedColumn(parts: readonly string[], columns: readonly Attribute[], at: Positioned): SparkError {
  const problem = `A column, variable, or function parameter with name ${quoteName(...parts)} cannot be resolved.`;
  if (columns.length === 0) return analysisError("UNRESOLVED_COLUMN.WITHOUT_SUGGESTION", problem, at);
  const names = columns.map(({ qualifier, name }) => (parts.length > 1 ? [...qualifier.slice(-1), name] : [name]));
  const closest = closestFirst(parts.join("."), names, (name) => name.join(".")).map((name) => quoteName(...name));
  const suggestions = [...new Set(closest)].slice(0, MAX_SUGGESTIONS).join(", ");
  const message = `${problem} Did you mean one of the following? [${suggestions}].`;
  return analysisError("UNRESOLVED_COLUMN.WITH_SUGGESTION", message, at);
}
