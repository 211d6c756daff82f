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
  readonly rowBytes?: number;
  /** The SELECT for a part of the `rows`, where that costs only the part. A batch that has this may be of any size. */
  readonly slice?: ((start: number, end: number) => string) | undefined;
}
