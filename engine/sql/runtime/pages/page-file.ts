import { writeFileSync } from "node:fs";
import { encodeFrame } from "./frame.ts";
import { type Page, pageBytes } from "./page.ts";
import { concatPages, fillPages, takePages } from "./rearrange.ts";
import { type Extent, withFile } from "./store.ts";

/** A new file that grows by runs of pages. */
export class PageFile {
  length = 0;

  constructor(readonly path: string) {}

  /** Gives each group's place. */
  append(groups: readonly Iterable<Page>[]): Required<Extent>[] {
    const frames: Uint8Array[] = [];
    const extents = groups.map((pages) => {
      const extent = { file: this.path, offset: this.length, length: 0, rows: 0, memoryBytes: 0 };
      for (const page of pages) {
        const frame = encodeFrame(page);
        frames.push(frame);
        extent.length += frame.length;
        extent.rows += page.rows;
        extent.memoryBytes += pageBytes(page);
      }
      this.length += extent.length;
      return extent;
    });
    withFile(this.path, "a", (descriptor) => writeFileSync(descriptor, Buffer.concat(frames)));
    return extents;
  }
}

/** A page, and the partition of each of its rows. With one partition there is no need to say. */
export interface Routed {
  readonly page: Page;
  readonly partitions: Int32Array | null;
}

/** A counting sort, which keeps each partition's rows in order. */
function byPartition(buffered: readonly Routed[], count: number): Iterable<Page>[] {
  const pages = buffered.map(({ page }) => page);
  if (count === 1) return [fillPages(pages)];
  const whole = concatPages(pages);
  const starts = new Int32Array(count + 1);
  for (const { partitions } of buffered) {
    for (let row = 0; row < partitions!.length; row++) starts[partitions![row]! + 1]!++;
  }
  for (let partition = 0; partition < count; partition++) starts[partition + 1]! += starts[partition]!;
  if (starts[count] !== whole.rows) throw new RangeError(`A row's partition is not from 0 to ${count - 1}.`);
  const order = new Int32Array(whole.rows);
  const next = starts.slice();
  let source = 0;
  for (const { partitions } of buffered) {
    for (let row = 0; row < partitions!.length; row++) order[next[partitions![row]!]!++] = source++;
  }
  return Array.from({ length: count }, (_, index) =>
    takePages(whole, order.subarray(starts[index], starts[index + 1])),
  );
}

/**
 * Writes rows to one file in runs of about `runBytes`, each run laid out by partition. Gives each
 * partition's extents, in the order in which its rows came.
 */
export async function writeRuns(
  routed: AsyncIterable<Routed>,
  file: PageFile,
  count: number,
  runBytes: number,
  onRun?: (extents: readonly Required<Extent>[]) => void,
): Promise<Extent[][]> {
  const extents = Array.from({ length: count }, (): Extent[] => []);
  let buffered: Routed[] = [];
  let bytes = 0;
  function flush(): void {
    const run = file.append(byPartition(buffered, count));
    run.forEach((extent, partition) => extent.rows > 0 && extents[partition]!.push(extent));
    onRun?.(run);
    buffered = [];
    bytes = 0;
  }
  for await (const next of routed) {
    buffered.push(next);
    bytes += pageBytes(next.page) + 8 * next.page.rows;
    if (bytes >= runBytes) flush();
  }
  if (buffered.length > 0) flush();
  return extents;
}
