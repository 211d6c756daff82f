// describe() and summary(): one aggregate over all rows, turned into a row for each statistic.
import { illegalArgument } from "../../errors.ts";
import type { Query } from "../../sql/session/query.ts";
import { intLiteral, literal } from "../../sql/tree/builders.ts";
import type { Attribute } from "../../sql/tree/expression.ts";
import { fn, named } from "../../sql/tree/parsed-builders.ts";
import type { ParsedExpression } from "../../sql/tree/parsed-expression.ts";
import type { ParsedPlan } from "../../sql/tree/parsed-plan.ts";
import { DOUBLE, isNumeric, STRING } from "../../sql/types/data-type.ts";
import { castTo } from "./reshape.ts";

export const DESCRIBED = ["count", "mean", "stddev", "min", "max"];
export const SUMMARIZED = ["count", "mean", "stddev", "min", "25%", "50%", "75%", "max"];

export function summaryPlan(input: Query, statistics: readonly string[]): ParsedPlan {
  const columns = input.output.filter(({ type }) => isNumeric(type) || type.kind === "string");
  const rows = statistics.map((statistic) => {
    const values = columns.map((column) => castTo(statisticOf(statistic, column), STRING));
    return fn("struct", literal(statistic, STRING), ...values);
  });
  const list = [named(fn("array", ...rows), "rows")];
  const totals: ParsedPlan = { kind: "groupBy", grouping: [], list, ordinals: false, child: input.asChild };
  const spread: ParsedPlan = {
    kind: "select",
    list: [fn("inline", { kind: "column", parts: ["rows"] })],
    child: totals,
  };
  return { kind: "toDF", names: ["summary", ...columns.map(({ name }) => name)], child: spread };
}

function statisticOf(statistic: string, column: Attribute): ParsedExpression {
  const number = column.type.kind === "string" ? castTo(column, DOUBLE, "try") : column;
  const name = statistic.toLowerCase();
  if (["count", "min", "max", "approx_count_distinct"].includes(name)) return fn(name, column);
  if (name === "mean" || name === "stddev") return fn(name, number);
  if (name === "count_distinct") return { ...fn("count", column), distinct: true };
  const share = /^[\d.]+%$/.test(name) ? Number(name.slice(0, -1)) / 100 : NaN;
  if (share <= 1) return fn("percentile_approx", number, literal(share, DOUBLE), intLiteral(10_000));
  throw illegalArgument(
    `${statistic} is not a recognised statistic. Use ${DESCRIBED.join(", ")} or a percentile such as 75%.`,
  );
}
