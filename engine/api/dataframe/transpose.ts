import { analysisError } from "../../sql/analyze/errors.ts";
import type { Query } from "../../sql/session/query.ts";
import { literal } from "../../sql/tree/builders.ts";
import { fn } from "../../sql/tree/parsed-builders.ts";
import type { ParsedExpression } from "../../sql/tree/parsed-expression.ts";
import type { ParsedPlan } from "../../sql/tree/parsed-plan.ts";
import { isNested, STRING } from "../../sql/types/data-type.ts";
import { castTo } from "./reshape.ts";

const MAX_ROWS = 500;

/** Runs a job, since the rows become the columns. They are sorted by the index, and one without it is left out. */
export async function transposePlan(input: Query, given: ParsedExpression | undefined): Promise<ParsedPlan> {
  const index = (await input.select([given ?? input.output[0]!])).output[0]!;
  const columns = input.output.filter(({ id }) => id !== index.id);
  if (
    columns.length !== input.output.length - 1 ||
    columns.length === 0 ||
    input.output.some(({ type }) => isNested(type))
  ) {
    throw analysisError(
      "TRANSPOSE_INVALID_INDEX_COLUMN",
      "transpose needs one of the columns as its index, at least one more, and none that is nested.",
    );
  }
  const common = fn("array", ...columns);
  const { type } = (await input.select([fn("get", common, literal(0, { kind: "integer" }))])).output[0]!;
  const present: ParsedPlan = { kind: "where", condition: fn("isnotnull", index), child: input.asChild };
  const sorted = await input.with({ kind: "orderBy", order: [index], global: true, child: present });
  const texts = await sorted.select(
    [index, ...columns.map((column) => castTo(column, type))].map((value) => castTo(value, STRING)),
  );
  const rows = (await (await texts.limit(MAX_ROWS + 1)).rows("transpose")) as (string | null)[][];
  if (rows.length > MAX_ROWS) {
    throw analysisError(
      "TRANSPOSE_EXCEED_ROW_LIMIT",
      `Number of rows exceeds the allowed limit of ${MAX_ROWS} for TRANSPOSE.`,
    );
  }
  const values = columns.map(({ name }, place) => [
    literal(name, STRING),
    ...rows.map((row) => castTo(literal(row[place + 1] ?? null, STRING), type)),
  ]);
  return { kind: "toDF", names: ["key", ...rows.map(([name]) => name!)], child: { kind: "values", rows: values } };
}
