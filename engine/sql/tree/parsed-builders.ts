import { SparkError } from "../../errors.ts";
import type { ColumnName, FunctionCall, ParsedExpression, Star } from "./parsed-expression.ts";
import type { ParsedPlan } from "./parsed-plan.ts";
import type { LogicalPlan } from "./plan.ts";

export function analyzed(plan: LogicalPlan): ParsedPlan {
  return { kind: "analyzed", plan };
}

export const ONE_ROW: ParsedPlan = analyzed({ kind: "oneRow", output: [] });

export function fn(name: string, ...args: ParsedExpression[]): FunctionCall {
  return { kind: "function", name, args };
}

/** The function that `(a, b)` calls. It differs from `struct` only in the name of its column. */
export const ROW = "()";

/** The members of `(a, b)` or `struct(a, b)`. Anything else is a row of one. */
export function rowMembers(row: ParsedExpression): readonly ParsedExpression[] {
  return row.kind === "function" && (row.name === ROW || row.name === "struct") ? row.args : [row];
}

export function named(child: ParsedExpression, ...names: string[]): ParsedExpression {
  return { kind: "as", child, names };
}

/** A column as the DataFrame API names it: `a`, `t.a`, `` `a.b` ``, `*` or `t.*`. */
export function columnNamed(name: string, origin?: () => LogicalPlan): ColumnName | Star {
  if (name === "*") return { kind: "star", target: [], origin };
  if (name.endsWith(".*")) return { kind: "star", target: splitName(name.slice(0, -2)), origin };
  return { kind: "column", parts: splitName(name), origin };
}

/** Splits at the dots that are outside backticks. */
export function splitName(name: string): string[] {
  if (name === "") return [name];
  const part = /`((?:[^`]|``)*)`|([^.`]+)/y;
  const parts: string[] = [];
  for (let match = part.exec(name); match !== null; match = part.exec(name)) {
    parts.push(match[2] ?? (match[1] ?? "").replaceAll("``", "`"));
    if (part.lastIndex === name.length) return parts;
    if (name[part.lastIndex] !== ".") break;
    part.lastIndex++;
  }
  throw new SparkError(
    "INVALID_ATTRIBUTE_NAME_SYNTAX",
    `Syntax error in the attribute name: ${name}. Put backticks in pairs around a whole part, and double one inside.`,
    { name: "AnalysisException" },
  );
}
