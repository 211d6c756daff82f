import { SparkError } from "../../errors.ts";
import { formatBytes } from "../../events/format.ts";
import type { Reservation } from "../../executor/kernel.ts";
import type { DataType } from "../types/data-type.ts";
import type { Batch, Batches } from "./batch.ts";
import type { Context } from "./context.ts";
import { PageFile, type Routed, writeRuns } from "./pages/page-file.ts";
import { type Page, pageBytes } from "./pages/page.ts";
import { concatStores, type Extent, fileStore, memoryStore, type Store } from "./pages/store.ts";

interface Size {
  readonly rows: number;
  readonly bytes: number;
}

const ROW_OVERHEAD = 16;
const FEWEST_BUCKETS = 8;
const MOST_BUCKETS = 256;

/** The memory that an operator needs for rows: their pages, and DuckDB's copy with its keys and pointers. */
export function costOf({ rows, bytes }: Size): number {
  return 2 * bytes + ROW_OVERHEAD * rows;
}

function spilledCost(extents: readonly Required<Extent>[]): number {
  return extents.reduce((sum, { rows, memoryBytes }) => sum + costOf({ rows, bytes: memoryBytes }), 0);
}

/**
 * A blocking operator's execution memory and spill files. Rows are held in memory while it is
 * granted, and go to disk on a short grant. Afterwards the operator works on pieces that fit its
 * `budget`, which is never under one batch, so that it gets on with no grant at all.
 */
export class Workspace {
  private readonly reservation: Reservation;
  private readonly extents: Extent[] = [];
  private file: PageFile | null = null;
  private pages: Page[] = [];
  private size = { rows: 0, bytes: 0 };
  private sealed = false;

  constructor(
    readonly context: Context,
    private readonly operator: string,
    readonly types: readonly DataType[],
  ) {
    this.reservation = context.task.reserve(operator, async () => {
      if (this.sealed) return;
      this.spill();
      this.release();
    });
  }

  get hasSpilled(): boolean {
    return this.extents.length > 0;
  }

  /** What is in memory now. */
  get held(): Size {
    return this.size;
  }

  get budget(): number {
    return Math.max(this.reservation.bytes, this.context.options.batchBytes);
  }

  growTo(bytes: number): Promise<boolean> {
    return this.reservation.growTo(bytes);
  }

  async fits(size: Size): Promise<boolean> {
    return (await this.growTo(costOf(size))) || costOf(size) <= this.budget;
  }

  async add(page: Page): Promise<void> {
    this.pages.push(page);
    this.size = { rows: this.size.rows + page.rows, bytes: this.size.bytes + pageBytes(page) };
    if (costOf(this.size) > this.reservation.bytes + this.context.options.batchBytes / 2) await this.settle();
  }

  /** Takes the pages that are in memory out, to be replaced by fewer. */
  takeHeld(): Store {
    const store = memoryStore(this.types, this.pages);
    this.pages = [];
    this.size = { rows: 0, bytes: 0 };
    return store;
  }

  /** All that was added, in order: in memory if that was granted, and else on disk. */
  async seal(): Promise<Store> {
    if (this.hasSpilled) this.spill();
    else await this.settle();
    this.sealed = true;
    return this.hasSpilled ? fileStore(this.types, this.extents) : this.takeHeld();
  }

  /** Adds the batches and seals. An input that is all in files already stays there. */
  async hold(batches: Batches): Promise<Store> {
    let adopted: Store | null = null;
    let isFirst = true;
    for await (const batch of batches) {
      if (isFirst && batch.last === true && batch.store?.onDisk === true) adopted = batch.store;
      else await this.addBatch(batch);
      isFirst = false;
    }
    const store = await this.seal();
    return adopted ?? store;
  }

  async addBatch(batch: Batch): Promise<void> {
    for await (const page of this.context.read(batch, this.types)) await this.add(page);
  }

  /** Drops what is held. From now on the operator works within its grant, and cannot give that up for another. */
  restart(): void {
    this.takeHeld();
    this.sealed = true;
  }

  /** Enough buckets for most of them to fit. */
  bucketsFor(size: Size): number {
    return Math.min(MOST_BUCKETS, Math.max(FEWEST_BUCKETS, Math.ceil((3 * costOf(size)) / this.budget)));
  }

  /** Spills rows into buckets. */
  async split(routed: AsyncIterable<Routed>, types: readonly DataType[], count: number): Promise<Store[]> {
    const file = new PageFile(this.context.task.tempFile(".spill"));
    // Runs are small, to stay in the processor's cache. They are reported together, as memory's worth of rows.
    let unreported: Required<Extent>[] = [];
    let cost = 0;
    const buckets = await writeRuns(routed, file, count, this.context.options.batchBytes, (run) => {
      unreported.push(...run);
      cost += spilledCost(run);
      if (cost < this.budget) return;
      this.record(unreported);
      [unreported, cost] = [[], 0];
    });
    if (cost > 0) this.record(unreported);
    return buckets.map((extents) => fileStore(types, extents));
  }

  /** Cuts `buckets` into runs of neighbours that fit together, as [start, end). One that does not fit stands alone. */
  runsOf(buckets: readonly Store[]): [number, number][] {
    const runs: [number, number][] = [];
    let cost = Infinity;
    buckets.forEach((bucket, index) => {
      cost += costOf(bucket);
      if (cost <= this.budget) {
        runs.at(-1)![1]++;
      } else {
        runs.push([index, index + 1]);
        cost = costOf(bucket);
      }
    });
    return runs;
  }

  /** The stores of `runsOf`. */
  merged(buckets: readonly Store[], [start, end]: [number, number]): Store {
    return concatStores(buckets[start]!.types, buckets.slice(start, end));
  }

  release(): void {
    this.reservation.shrinkTo(0);
  }

  private async settle(): Promise<void> {
    if (!(await this.growTo(costOf(this.size)))) this.spill();
  }

  private spill(): void {
    if (this.pages.length === 0) return;
    this.file ??= new PageFile(this.context.task.tempFile(".spill"));
    const run = this.file.append([this.takeHeld().pages()]);
    this.extents.push(...run);
    this.record(run);
  }

  private record(run: readonly Required<Extent>[]): void {
    const diskBytes = run.reduce((sum, { length }) => sum + length, 0);
    this.context.task.recordSpill(this.operator, spilledCost(run), diskBytes);
  }
}

export function outOfMemory(cause: string): SparkError {
  return new SparkError("UNABLE_TO_ACQUIRE_MEMORY", `${cause} Make it smaller, or raise spark.executor.memory.`, {
    name: "SparkOutOfMemoryError",
  });
}

/** Fails, as Spark would, when something that cannot be spilled outgrows the heap. */
export function checkFitsHeap({ options }: Context, bytes: number, what: string): void {
  if (bytes <= options.heapBytes) return;
  throw outOfMemory(`${what} cannot be spilled, and has outgrown the executor's ${formatBytes(options.heapBytes)}.`);
}
