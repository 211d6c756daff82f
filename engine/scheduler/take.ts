export interface TakeSearch<Row> {
  readonly limit: number;
  readonly numPartitions: number;
  /** How many partitions the first round reads. */
  readonly initialPartitions: number;
  readonly scaleUpFactor: number;
  /** Runs one job over the partitions, counted from the first, and gives up to `wanted` rows of each. */
  read(partitions: number[], wanted: number): Promise<readonly (readonly Row[])[]>;
}

/** Spark's widening search: a job a round, each over as many partitions as the rows so far suggest. */
export async function take<Row>(search: TakeSearch<Row>): Promise<Row[]> {
  const { limit, numPartitions, initialPartitions, scaleUpFactor } = search;
  const rows: Row[] = [];
  for (let scanned = 0; rows.length < limit && scanned < numPartitions;) {
    const wanted = limit - rows.length;
    const estimate = rows.length === 0 ? Infinity : Math.ceil((1.5 * wanted * scanned) / rows.length);
    const width = scanned === 0 ? initialPartitions : Math.min(estimate, scanned * scaleUpFactor);
    const partitions = Array.from({ length: Math.min(width, numPartitions - scanned) }, (_, index) => scanned + index);
    for (const found of await search.read(partitions, wanted)) {
      for (const row of found.slice(0, limit - rows.length)) rows.push(row);
    }
    scanned += partitions.length;
  }
  return rows;
}
