import type { DataType } from "../types/data-type.ts";
import type { Batches } from "./batch.ts";
import { type Page, pageBytes } from "./pages/page.ts";
import { memoryStore, type Store } from "./pages/store.ts";
import type { Session } from "./session.ts";

/** The store as one batch, or none if it is empty. */
export async function* storeBatch(session: Session, store: Store, last: boolean): Batches {
  if (store.rows === 0) return;
  const { batch, close } = session.lend(store);
  try {
    yield { ...batch, last };
  } finally {
    close();
  }
}

/** Gathers pages into batches. One page alone is never too large. */
export async function* pageBatches(
  session: Session,
  pages: AsyncIterable<Page> | Iterable<Page>,
  types: readonly DataType[],
  isTooLarge: (rows: number, bytes: number) => boolean,
): Batches {
  let waiting: Page[] = [];
  let bytes = 0;
  let rows = 0;
  for await (const page of pages) {
    if (page.rows === 0) continue;
    const size = Math.max(pageBytes(page), page.rows);
    if (rows > 0 && isTooLarge(rows + page.rows, bytes + size)) {
      yield* storeBatch(session, memoryStore(types, waiting), false);
      [waiting, bytes, rows] = [[], 0, 0];
    }
    waiting.push(page);
    bytes += size;
    rows += page.rows;
  }
  yield* storeBatch(session, memoryStore(types, waiting), true);
}
