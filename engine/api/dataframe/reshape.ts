// Plans that give a DataFrame another set of columns.
import { analysisError } from "../../sql/analyze/errors.ts";
import { sameName } from "../../sql/analyze/scope.ts";
import type { Query } from "../../sql/session/query.ts";
import { literal } from "../../sql/tree/builders.ts";
import { named } from "../../sql/tree/parsed-builders.ts";
import type { ParsedExpression } from "../../sql/tree/parsed-expression.ts";
import type { ParsedPlan } from "../../sql/tree/parsed-plan.ts";
import { asNullable, isNumeric, sameType, sqlTypeName, type DataType, type Schema } from "../../sql/types/data-type.ts";
import type { ColumnOrName } from "../column.ts";
import { expressionsOf, listOf } from "./arguments.ts";

export type Columns = ColumnOrName | readonly ColumnOrName[];

export interface UnpivotOptions {
  readonly ids?: Columns;
  /** All columns but `ids`, if left out. */
  readonly values?: Columns;
  readonly variableColumnName?: string;
  readonly valueColumnName?: string;
}

export function castTo(child: ParsedExpression, type: DataType, mode: "ansi" | "try" = "ansi"): ParsedExpression {
  return { kind: "castTo", child, type, mode };
}

export function unpivotPlan(child: ParsedPlan, options: UnpivotOptions): ParsedPlan {
  const { ids = [], values, variableColumnName = "variable", valueColumnName = "value" } = options;
  return {
    kind: "unpivot",
    ids: expressionsOf(listOf(ids)),
    values: values === undefined ? undefined : expressionsOf(listOf(values)).map((column) => ({ columns: [column] })),
    variableName: variableColumnName,
    valueNames: [valueColumnName],
    includeNulls: true,
    child,
  };
}

/** Picks, orders and casts columns by name. One that is missing becomes null. */
export function reconcilePlan(input: Query, schema: Schema): ParsedPlan {
  const list = schema.map(({ name, type, nullable }) => {
    const [column, another] = input.output.filter((candidate) => sameName(candidate.name, name));
    if (another !== undefined) throw analysisError("AMBIGUOUS_COLUMN_OR_FIELD", `Column \`${name}\` is ambiguous.`);
    if (!nullable && (column?.nullable ?? true)) {
      throw analysisError(
        "NULLABLE_COLUMN_OR_FIELD",
        `Column \`${name}\` can be null, but is required to be non-nullable.`,
      );
    }
    if (column === undefined) return named(literal(null, type), name);
    if (sameType(column.type, type)) return named(column, name);
    if (type.kind === "string" || column.type.kind === "null" || (isNumeric(column.type) && isNumeric(type))) {
      return named(castTo(column, asNullable(type)), name);
    }
    const types = `is of type "${sqlTypeName(column.type)}" while it's required to be "${sqlTypeName(type)}"`;
    throw analysisError("INVALID_COLUMN_OR_FIELD_DATA_TYPE", `Column \`${name}\` ${types}.`);
  });
  return { kind: "select", list, child: input.asChild };
}
