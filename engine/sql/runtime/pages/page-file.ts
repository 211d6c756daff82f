import { writevSync } from "node:fs";
import { Arena } from "./arena.ts";
import { encodeFrame } from "./frame.ts";
import { type Page, PAGE_ROWS, pageBytes, words } from "./page.ts";
import { concatPages, fillPages, takeRows } from "./rearrange.ts";
import { type Extent, withFile } from "./store.ts";

const runArena = new Arena();
const pageArena = new Arena();
const frameArena = new Arena();
const WRITE_BYTES = 2 ** 20;
/** A small run stays in the processor's cache, but each partition's part of it should be worth a frame. */
const SMALLEST_RUN_BYTES = 2 * 2 ** 20;
const RUN_BYTES_PER_PARTITION = 2 ** 15;

/** A new file that grows by runs of pages. */
export class PageFile {
  length = 0;

  constructor(readonly path: string) {}

  /** Gives each group's place. */
  append(groups: readonly Iterable<Page>[]): Required<Extent>[] {
    return withFile(this.path, "a", (descriptor) => {
      let frames: Uint8Array[] = [];
      let written = this.length;
      const write = (): void => {
        if (frames.length > 0) written += writevSync(descriptor, frames);
        if (written !== this.length) throw new Error(`No space is left for ${this.path}.`);
        frames = [];
        frameArena.reset();
      };
      const extents = groups.map((pages) => {
        const extent = { file: this.path, offset: this.length, length: 0, rows: 0, memoryBytes: 0 };
        for (const page of pages) {
          const frame = encodeFrame(page, frameArena.allocate);
          frames.push(frame);
          this.length += frame.length;
          extent.length += frame.length;
          extent.rows += page.rows;
          extent.memoryBytes += pageBytes(page);
          if (this.length - written >= WRITE_BYTES) write();
        }
        return extent;
      });
      write();
      return extents;
    });
  }
}

/** A page, and the partition of each of its rows. With one partition there is no need to say. */
export interface Routed {
  readonly page: Page;
  readonly partitions: Int32Array | null;
}

/** Each page is gone when the next is asked for. */
function* passingPages(whole: Page, rows: Int32Array): Iterable<Page> {
  for (let start = 0; start < rows.length; start += PAGE_ROWS) {
    pageArena.reset();
    yield takeRows(whole, rows.subarray(start, start + PAGE_ROWS), pageArena.allocate);
  }
}

/** A counting sort, which keeps each partition's rows in order. */
function byPartition(buffered: readonly Routed[], count: number): Iterable<Page>[] {
  const pages = buffered.map(({ page }) => page);
  if (count === 1) return [fillPages(pages)];
  runArena.reset();
  const whole = concatPages(pages, runArena.allocate);
  const starts = new Int32Array(count + 1);
  for (const { partitions } of buffered) {
    for (let row = 0; row < partitions!.length; row++) starts[partitions![row]! + 1]!++;
  }
  for (let partition = 0; partition < count; partition++) starts[partition + 1]! += starts[partition]!;
  if (starts[count] !== whole.rows) throw new RangeError(`A row's partition is not from 0 to ${count - 1}.`);
  const order = words(runArena.allocate(4 * whole.rows));
  const next = starts.slice();
  let source = 0;
  for (const { partitions } of buffered) {
    for (let row = 0; row < partitions!.length; row++) order[next[partitions![row]!]!++] = source++;
  }
  return Array.from({ length: count }, (_, index) =>
    passingPages(whole, order.subarray(starts[index], starts[index + 1])),
  );
}

/**
 * Writes rows to one file in runs of at most about `mostBytes`, each run laid out by partition. Gives each
 * partition's extents, in the order in which its rows came.
 */
export async function writeRuns(
  routed: AsyncIterable<Routed>,
  file: PageFile,
  count: number,
  mostBytes: number,
  onRun?: (extents: readonly Required<Extent>[]) => void,
): Promise<Extent[][]> {
  const extents = Array.from({ length: count }, (): Extent[] => []);
  const runBytes = Math.min(mostBytes, Math.max(SMALLEST_RUN_BYTES, count * RUN_BYTES_PER_PARTITION));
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
