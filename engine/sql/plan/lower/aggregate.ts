import { aggregateSql } from "../../codegen/aggregate.ts";
import { columnName } from "../../codegen/sql-text.ts";
import type { AggregateColumn, ComputedColumn, Operator } from "../../runtime/steps.ts";
import { toAttribute } from "../../tree/builders.ts";
import type { HashAggregate } from "../physical.ts";
import type { Compiler } from "./compiler.ts";

export function lowerAggregate(plan: HashAggregate, input: Operator, compiler: Compiler): Operator {
  const aggregates: AggregateColumn[] = [];
  const values: ComputedColumn[] = [];
  for (const { call, mode, buffers, result } of plan.parts) {
    const sql = aggregateSql(compiler.bound(call), compiler.context);
    const names = buffers.map(({ id }) => columnName(id));
    for (const [index, buffer] of sql.buffers.entries()) {
      const name = names[index]!;
      const merge = buffer.merge(name);
      aggregates.push({ name, type: buffer.type, sql: mode === "update" ? buffer.update : merge, merge });
    }
    values.push({ name: columnName(result.id), type: result.type, sql: sql.result(names) });
  }
  // With no shuffle between them, the partial aggregate has already left one row for each group.
  const isMerged = plan.needsGroups && plan.child.kind === "hashAggregate";
  const grouped: Operator = isMerged
    ? input
    : { kind: "aggregate", input, keys: compiler.computed(plan.keys), aggregates };
  if (plan.results === undefined) return grouped;
  const columns = [...compiler.computed(plan.keys.map(toAttribute)), ...values];
  return compiler.project({ kind: "project", input: grouped, columns }, plan.results);
}
