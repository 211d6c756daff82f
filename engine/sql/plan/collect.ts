// Brings a plan's rows to the driver. A limit or a top-N at the top of the plan is finished here, with no shuffle.
import { take } from "../../scheduler/take.ts";
import { type Collected, toArrays } from "../runtime/results.ts";
import { sortKeySql } from "../runtime/sql.ts";
import type { Expression } from "../tree/expression.ts";
import { containsKind } from "../tree/expressions.ts";
import { BINARY } from "../types/data-type.ts";
import type { Materializer } from "./lower/materializer.ts";
import { isPlainColumn, topOfEach } from "./lower/node-builder.ts";
import type { Limit, PhysicalPlan, TakeOrdered } from "./physical.ts";
import { firstRows } from "./planner.ts";

type Row = readonly unknown[];

export async function collectRows(plan: PhysicalPlan, materializer: Materializer): Promise<Collected[]> {
  const rows = await finishOnDriver(plan, materializer);
  if (rows === undefined) return materializer.run<Collected>(await materializer.lower(plan), { kind: "collect" });
  return [{ rows: rows.length, columns: plan.output.map((_, column) => rows.map((row) => row[column])) }];
}

async function finishOnDriver(plan: PhysicalPlan, materializer: Materializer): Promise<readonly Row[] | undefined> {
  switch (plan.kind) {
    case "collectLimit":
      return (await search(plan, materializer)).slice(plan.offset);
    case "collectTail":
      return (await search(plan, materializer)).toReversed();
    case "takeOrdered":
      return plan.list.every(isPlainSql) ? mergeTops(plan, materializer) : undefined;
    default:
      return localRows(plan);
  }
}

function isPlainSql(expression: Expression): boolean {
  return !containsKind(expression, "udf") && !containsKind(expression, "subquery");
}

function localRows(plan: PhysicalPlan): readonly Row[] | undefined {
  if (plan.kind === "emptyRelation") return [];
  if (plan.kind !== "localScan" || plan.relation.kind !== "localRelation") return undefined;
  const { rows } = plan.relation;
  return rows.length === 0 || plan.output.every(isPlainColumn) ? rows : undefined;
}

/** Reads more and more partitions until it has the rows. For a tail it works backwards, and gives the last row first. */
async function search(plan: Limit, materializer: Materializer): Promise<readonly Row[]> {
  const limit = plan.offset + plan.limit;
  const backwards = plan.kind === "collectTail";
  const local = localRows(plan.child);
  if (local !== undefined) return (backwards ? local.toReversed() : local).slice(0, limit);

  const source = await materializer.lower(backwards ? { ...plan, eachPartition: true } : firstRows(plan.child, limit));
  const { numPartitions } = source.node;
  const { settings } = materializer;
  return take({
    limit,
    numPartitions,
    initialPartitions: limit === Infinity ? numPartitions : settings.get("spark.sql.limit.initialNumPartitions"),
    scaleUpFactor: settings.get("spark.sql.limit.scaleUpFactor"),
    async read(places) {
      const partitions = backwards ? places.map((place) => numPartitions - 1 - place) : places;
      const parts = await materializer.run<Collected>(source, { kind: "collect" }, partitions);
      return parts.map((part) => (backwards ? toArrays([part]).reverse() : toArrays([part])));
    },
  });
}

async function mergeTops(plan: TakeOrdered, materializer: Materializer): Promise<Row[]> {
  const source = await materializer.lower(topOfEach(plan), {
    finish: (compiler) => [
      ...compiler.computed(plan.list),
      { name: "sort_key", type: BINARY, sql: sortKeySql(compiler.sortKeys(plan.order)) },
    ],
  });
  const rows = toArrays(await materializer.run<Collected>(source, { kind: "collect" }));
  rows.sort((a, b) => Buffer.compare(a.at(-1) as Uint8Array, b.at(-1) as Uint8Array));
  return rows.slice(plan.offset, plan.offset + plan.limit);
}
