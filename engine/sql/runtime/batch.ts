import type { Store } from "./pages/store.ts";

/** A batch of the "columns" kernel: a relation in the executor's DuckDB, valid until the next is asked for. */
export interface Batch {
  /**
   * A SELECT that gives the same rows in the same order each time. Its columns go by position. If there
   * are none, it has one all the same, of any value.
   */
  readonly sql: string;
  /** At most this many rows. Infinity if there is no telling. */
  readonly rows: number;
  /** Whether it has just `rows` rows. */
  readonly exact?: boolean;
  /** About how large a row is in memory, if that is known better than its types tell. */
  readonly rowBytes?: number | undefined;
  /** The SELECT for a part of the `rows`, where that costs only the part. */
  readonly slice?: ((start: number, end: number) => string) | undefined;
  /** Reading a few of its columns once more costs little, as in a columnar file. */
  readonly isCheap?: boolean | undefined;
  /** Promises that no batch follows. An operator whose first batch is its last can be one statement. */
  readonly last?: boolean | undefined;
  /** The same rows, where they can be had without a statement. */
  readonly store?: Store;
  /** The signal of the task that made it, for those who run it outside that task's context. */
  readonly signal?: AbortSignal | undefined;
}

export type Batches = AsyncIterable<Batch>;

/** Wraps a batch in SQL that works row by row, and gives for each row `exactly` or `atMost` so many. */
export function narrow(batch: Batch, wrap: (sql: string) => string, gives: "exactly" | "atMost", times = 1): Batch {
  const { slice, rowBytes, isCheap, last } = batch;
  return {
    sql: wrap(batch.sql),
    rows: batch.rows * times,
    exact: gives === "exactly" && batch.exact === true,
    slice: slice && ((start, end) => wrap(slice(Math.ceil(start / times), Math.ceil(end / times)))),
    rowBytes,
    isCheap,
    last,
  };
}

/** For batches that others will follow. */
export async function* notLast(batches: Batches): Batches {
  for await (const batch of batches) yield { ...batch, last: false };
}
