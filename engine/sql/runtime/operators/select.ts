// Operators that only wrap their input's SQL.
import { typed } from "../../codegen/sql-text.ts";
import { type Batches, narrow } from "../batch.ts";
import { columnsOf } from "../columns.ts";
import { named, namesOf, select, sqlOf } from "../sql.ts";
import type { Expand, Filter, Generate, Project } from "../steps.ts";
import type { Scope } from "./scope.ts";

export async function* project({ input, columns }: Project, scope: Scope): Batches {
  const from = columnsOf(input);
  const expressions = sqlOf(columns);
  const onlyRenames = from.length === columns.length && from.every(({ name }, index) => name === expressions[index]);
  for await (const batch of scope.run(input)) {
    yield onlyRenames ? batch : narrow(batch, (sql) => select(expressions, named(sql, from)), "exactly");
  }
}

export async function* filter({ input, condition }: Filter, scope: Scope): Batches {
  const from = columnsOf(input);
  for await (const batch of scope.run(input)) {
    yield narrow(batch, (sql) => `${select(namesOf(from), named(sql, from))} WHERE ${condition}`, "atMost");
  }
}

export async function* generate({ input, columns }: Generate, scope: Scope): Batches {
  const from = columnsOf(input);
  for await (const { sql, last } of scope.run(input)) {
    yield { sql: select(sqlOf(columns), named(sql, from)), rows: Infinity, last };
  }
}

export async function* expand({ input, projections, columns }: Expand, scope: Scope): Batches {
  const from = columnsOf(input);
  const expressions = columns.map(({ type }, column) => {
    const choices = projections.map((projection) => typed(projection[column]!, type));
    if (new Set(choices).size === 1) return choices[0]!;
    return `CASE _copy ${choices.map((choice, copy) => `WHEN ${copy} THEN ${choice}`).join(" ")} END`;
  });
  const copies = `unnest([${projections.map((_, copy) => copy).join(",")}]) AS _copy`;
  const wrap = (sql: string): string => select(expressions, `(SELECT *, ${copies} FROM ${named(sql, from)})`);
  for await (const batch of scope.run(input)) yield narrow(batch, wrap, "exactly", projections.length);
}
