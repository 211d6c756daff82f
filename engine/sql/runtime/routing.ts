// Says where each row goes, for shuffles and spills alike.
import { BINARY, type DataType, INTEGER } from "../types/data-type.ts";
import type { Batch } from "./batch.ts";
import type { Context } from "./context.ts";
import type { Routed } from "./pages/page-file.ts";
import { INLINE_BYTES, type Page, textAt, type Vector, words } from "./pages/page.ts";
import { concatPages, takePages, takeRows } from "./pages/rearrange.ts";
import { memoryStore } from "./pages/store.ts";
import { XorShiftRandom } from "./random.ts";
import { compareBytes, type KeySample } from "./results.ts";
import { named, namesOf, select, sortKeySql, typesOf } from "./sql.ts";
import type { Column, SortKey, TypedSql } from "./steps.ts";

type Source = Iterable<Pick<Batch, "sql">> | AsyncIterable<Pick<Batch, "sql">>;

async function* route(
  context: Context,
  source: Source,
  columns: readonly Column[],
  by: TypedSql,
  toPartitions: (vector: Vector) => Int32Array,
): AsyncIterable<Routed> {
  const types: DataType[] = [...typesOf(columns), by.type];
  for await (const batch of source) {
    const sql = select([...namesOf(columns), by.sql], named(batch.sql, columns));
    for await (const { rows, vectors } of context.read({ sql }, types)) {
      yield { page: { rows, vectors: vectors.slice(0, -1) }, partitions: toPartitions(vectors.at(-1)!) };
    }
  }
}

export function routeBySql(
  context: Context,
  source: Source,
  columns: readonly Column[],
  sql: string,
): AsyncIterable<Routed> {
  return route(context, source, columns, { sql, type: INTEGER }, ({ slots }) => words(slots));
}

/** For each key, twice the number of bounds below it, plus one if it equals the next. */
function placesAmong(keys: Vector, bounds: readonly Uint8Array[]): Int32Array {
  const slots = words(keys.slots);
  const places = new Int32Array(keys.length);
  for (let row = 0; row < keys.length; row++) {
    const length = slots[row * 4]!;
    const bytes = length <= INLINE_BYTES ? keys.slots : keys.heap;
    const start = length <= INLINE_BYTES ? row * 16 + 4 : slots[row * 4 + 2]!;
    let low = 0;
    let high = bounds.length;
    let equal = 0;
    while (low < high) {
      const middle = (low + high) >>> 1;
      const order = compareBytes(bytes, start, length, bounds[middle]!);
      if (order > 0) low = middle + 1;
      else high = middle;
      if (order === 0) equal = 1;
    }
    places[row] = 2 * low + equal;
  }
  return places;
}

/** With `boundsApart`, each bound has a partition to itself: the odd ones. Else it ends its range. */
export function routeByRange(
  context: Context,
  source: Source,
  columns: readonly Column[],
  ranges: { order: readonly SortKey[]; bounds: readonly Uint8Array[]; boundsApart: boolean },
): AsyncIterable<Routed> {
  return route(context, source, columns, { sql: sortKeySql(ranges.order), type: BINARY }, (keys) => {
    const places = placesAmong(keys, ranges.bounds);
    if (!ranges.boundsApart) for (let row = 0; row < places.length; row++) places[row]! >>= 1;
    return places;
  });
}

/** Keeps every row with one chance, which halves whenever twice `size` rows have been kept. */
async function sampleRows(
  pages: AsyncIterable<Page>,
  size: number,
  seed: number,
): Promise<{ rows: number; kept: Page[] }> {
  const random = new XorShiftRandom(BigInt(seed));
  let chance = 1;
  let kept: Page[] = [];
  let keptRows = 0;
  let rows = 0;
  function pick(count: number, odds: number): Int32Array {
    const gap = (): number => (odds === 1 ? 0 : Math.floor(Math.log(1 - random.nextDouble()) / Math.log(1 - odds)));
    const picked: number[] = [];
    for (let row = gap(); row < count; row += 1 + gap()) picked.push(row);
    return Int32Array.from(picked);
  }
  for await (const page of pages) {
    rows += page.rows;
    const picked = pick(page.rows, chance);
    if (picked.length > 0) kept.push(takeRows(page, picked));
    keptRows += picked.length;
    while (keptRows > 2 * size) {
      const half = pick(keptRows, 0.5);
      if (half.length === 0) continue;
      kept = [...takePages(concatPages(kept), half)];
      keptRows = half.length;
      chance /= 2;
    }
  }
  return { rows, kept };
}

export async function sampleKeys(
  context: Context,
  pages: AsyncIterable<Page>,
  columns: readonly Column[],
  order: readonly SortKey[],
  size: number,
): Promise<KeySample> {
  const { rows, kept } = await sampleRows(pages, Math.max(1, size), context.task.partition);
  if (rows === 0) return { rows, keys: [] };
  const keyPages = await context.withStore(memoryStore(typesOf(columns), kept), (sql) =>
    context.load(select([sortKeySql(order)], named(sql, columns)), [BINARY]),
  );
  const keys = keyPages.flatMap(({ vectors: [vector] }) => {
    const slots = words(vector!.slots);
    return Array.from({ length: vector!.length }, (_, row) => textAt(vector!, slots, row).slice());
  });
  return { rows, keys };
}
