// Blocks outlive tasks, so they read batches outside any task's context.
import type { DataType } from "../../types/data-type.ts";
import type { Batch } from "../batch.ts";
import type { Duck } from "../duck.ts";
import type { Page } from "../pages/page.ts";
import { Session } from "../session.ts";

export async function* pagesOf(duck: Duck, batch: Batch, types: readonly DataType[]): AsyncIterable<Page> {
  if (batch.store !== undefined) return yield* batch.store.pages();
  const session = new Session(duck, batch.signal);
  try {
    yield* session.stream(batch.sql, types);
  } finally {
    await session.end();
  }
}

/** For a batch that has been cut to size. */
export async function loadPages(duck: Duck, batch: Batch, types: readonly DataType[]): Promise<Page[]> {
  const pages: Page[] = [];
  for await (const page of pagesOf(duck, batch, types)) pages.push(page);
  return pages;
}
