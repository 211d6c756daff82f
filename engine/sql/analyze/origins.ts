// `df.col("a")` means the column as it comes out of `df`, even where a self-join has given it another id.
import type { Attribute } from "../tree/expression.ts";
import { outputOf } from "../tree/output.ts";
import type { LogicalPlan } from "../tree/plan.ts";
import { analysisError, quoteName } from "./errors.ts";
import { isCopyOf } from "./fresh-ids.ts";
import { mergedKeysOf } from "./scope.ts";

interface Found {
  readonly column: Attribute;
  /** Whether the plan searched is the DataFrame itself, rather than something made from it. */
  readonly direct: boolean;
}

/** What a column of `origin` is called within `input`. */
export function followColumn(column: Attribute, origin: LogicalPlan, input: LogicalPlan): Attribute {
  const position = outputOf(origin).findIndex(({ id }) => id === column.id);

  const search = (start: LogicalPlan): Found | undefined => {
    let plan = start;
    let direct = true;
    while (!isCopyOf(plan, origin)) {
      if ("left" in plan && "joinType" in plan) return searchJoin([plan.left, plan.right]);
      const next = "child" in plan ? plan.child : undefined;
      if (next === undefined) return undefined;
      direct &&= plan.kind === "hint";
      plan = next;
    }
    return { column: outputOf(plan)[position] ?? column, direct };
  };

  const searchJoin = (sides: readonly LogicalPlan[]): Found | undefined => {
    const found = sides.flatMap((side) => {
      const match = search(side);
      const isThere = match && [...outputOf(side), ...mergedKeysOf(side)].some(({ id }) => id === match.column.id);
      return isThere === true && match !== undefined ? [match] : [];
    });
    const [best, ...rivals] = found.some(({ direct }) => direct) ? found.filter(({ direct }) => direct) : found;
    if (rivals.length === 0) return best && { column: best.column, direct: false };
    throw analysisError(
      "AMBIGUOUS_COLUMN_REFERENCE",
      `Column ${quoteName(column.name)} is ambiguous, because both sides of a join come from its DataFrame. ` +
        `Name the sides, as in df.alias("a").join(df.alias("b"), F.col("a.id").gt(F.col("b.id"))).`,
    );
  };

  return search(input)?.column ?? column;
}
