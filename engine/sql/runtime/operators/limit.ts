import type { DataType } from "../../types/data-type.ts";
import type { Batches } from "../batch.ts";
import { columnsOf } from "../columns.ts";
import type { Context } from "../context.ts";
import { guessRowBytes, type Page } from "../pages/page.ts";
import { slicePage } from "../pages/rearrange.ts";
import { memoryStore } from "../pages/store.ts";
import { namesOf, numbered, select, stableOrder, typesOf } from "../sql.ts";
import type { Limit, Tail, TopN } from "../steps.ts";
import type { Scope } from "./scope.ts";

/** Rows `start` up to `end`. It reads no batch that it does not need. */
export async function* pagesBetween(
  context: Context,
  batches: Batches,
  types: readonly DataType[],
  start: number,
  end: number,
): AsyncIterable<Page> {
  if (start >= end) return;
  if (end < Infinity) context.hasLimit = true;
  let passed = 0;
  for await (const batch of batches) {
    if (batch.exact === true && passed + batch.rows <= start) {
      passed += batch.rows;
      continue;
    }
    const wanted = end - passed;
    const source =
      batch.store !== undefined || wanted >= batch.rows ? batch : { sql: `FROM (${batch.sql}) LIMIT ${wanted}` };
    for await (const page of context.read(source, types)) {
      if (passed + page.rows > start) yield slicePage(page, Math.max(0, start - passed), end - passed);
      passed += page.rows;
      if (passed >= end) return;
    }
  }
}

export function limit({ input, offset, limit: count }: Limit, { context, run }: Scope): Batches {
  const types = typesOf(columnsOf(input));
  return context.batchesOf(pagesBetween(context, run(input), types, offset, offset + (count ?? Infinity)), types);
}

export async function* tail({ input, limit: count }: Tail, { context, run }: Scope): Batches {
  const types = typesOf(columnsOf(input));
  const pages: Page[] = [];
  let rows = 0;
  for await (const page of context.readAll(run(input), types)) {
    pages.push(page);
    rows += page.rows;
    while (pages.length > 0 && rows - pages[0]!.rows >= count) rows -= pages.shift()!.rows;
  }
  if (rows > count) pages[0] = slicePage(pages[0]!, rows - count, Infinity);
  yield* context.lend(memoryStore(types, pages), true);
}

export async function* topN({ input, order, limit: count }: TopN, { context, run }: Scope): Batches {
  const columns = columnsOf(input);
  const types = typesOf(columns);
  if (count * guessRowBytes(types) > context.options.batchBytes) {
    yield* run({ kind: "limit", input: { kind: "sort", input, order }, offset: 0, limit: count });
    return;
  }
  const top = (sql: string): string =>
    `${select(namesOf(columns), numbered(sql, columns))} ${stableOrder(order)} LIMIT ${count}`;
  let best: Page[] = [];
  for await (const batch of run(input)) {
    const found = await context.load(top(batch.sql), types);
    const both = memoryStore(types, [...best, ...found]);
    if (best.length === 0) best = found;
    else if (found.length > 0) best = await context.withStore(both, (sql) => context.load(top(sql), types));
  }
  yield* context.lend(memoryStore(types, best), true);
}
