import { typed } from "../../codegen/sql-text.ts";
import type { Batches } from "../batch.ts";
import { columnsOf } from "../columns.ts";
import { namesOf, sqlOf, typesOf } from "../sql.ts";
import type { Aggregate } from "../steps.ts";
import { Workspace } from "../workspace.ts";
import { grouping, groupsOf } from "./grouping.ts";
import type { Scope } from "./scope.ts";
import { SlicedAggregate } from "./sliced-aggregate.ts";

export async function* aggregate(operator: Aggregate, { context, run }: Scope): Batches {
  const { input, keys, aggregates } = operator;
  const from = columnsOf(input);
  const output = columnsOf(operator);
  const updates = aggregates.map(({ sql, type }) => typed(sql, type));
  const update = grouping(from, sqlOf(keys), updates);
  const merges = aggregates.flatMap(({ merge, type }) => (merge === null ? [] : [typed(merge, type)]));
  const canMerge = merges.length === aggregates.length;
  const held = typesOf(canMerge ? output : from);
  const workspace = new Workspace(context, "aggregate", held);
  try {
    if (canMerge)
      yield* new SlicedAggregate(workspace, update, grouping(output, namesOf(keys), merges)).run(run(input));
    else yield* groupsOf(workspace, await workspace.hold(run(input)), update);
  } finally {
    workspace.release();
  }
}
