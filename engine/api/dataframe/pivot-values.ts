import { analysisError } from "../../sql/analyze/errors.ts";
import type { Query } from "../../sql/session/query.ts";
import { literal } from "../../sql/tree/builders.ts";
import { named } from "../../sql/tree/parsed-builders.ts";
import type { ParsedExpression } from "../../sql/tree/parsed-expression.ts";
import { isNested, STRING } from "../../sql/types/data-type.ts";
import { castTo } from "./reshape.ts";

/** Runs a job for a column's distinct values, in order. Each is a constant, named by its text. */
export async function distinctValues(input: Query, column: ParsedExpression): Promise<ParsedExpression[]> {
  const most = input.settings.get("spark.sql.pivotMaxValues");
  const values = await input.select([column]);
  const value = values.output[0]!;
  if (isNested(value.type)) {
    throw analysisError(
      "UNSUPPORTED_FEATURE.PIVOT_TYPE",
      `Pivoting by \`${value.name}\` needs its values to be listed.`,
    );
  }
  const child = { kind: "distinct", child: values.asChild } as const;
  const sorted = await values.with({ kind: "orderBy", order: [value], global: true, child });
  const texts = await sorted.select([castTo(value, STRING)]);
  const rows = (await (await texts.limit(most + 1)).rows("pivot")) as [string | null][];
  if (rows.length > most) {
    throw analysisError(
      null,
      `The pivot column ${value.name} has more than ${most} distinct values. If that is meant, raise spark.sql.pivotMaxValues.`,
    );
  }
  return rows.map(([text]) => named(castTo(literal(text, STRING), value.type), text ?? "null"));
}
