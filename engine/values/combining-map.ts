import { SparkError } from "../errors.ts";
import { formatBytes } from "../events/format.ts";
import type { Task } from "../executor/kernel.ts";
import { batchesOf, generate, mapBatches } from "./batches.ts";
import { type Combiner, merging } from "./combiner.ts";
import { isPromise } from "./elements.ts";
import { type Extent, FrameWriter, readExtents } from "./frames.ts";
import { KeyIndex } from "./key-index.ts";
import { asPair, describeValue, hashCode, mix } from "./keys.ts";
import { mergeRuns, writeRun } from "./merge.ts";
import { sizeOfAll } from "./size.ts";
import { SpillBudget } from "./spill-budget.ts";
import type { Batches, Pair } from "./steps.ts";

const BUCKET_BITS = 4;
/** The hash has no more bits to tell keys apart by. */
const MAX_DEPTH = 32 / BUCKET_BITS;
/** A key's place in the index and in the lists. */
const ENTRY_BYTES = 48;
/** A JavaScript Map holds at most 2^24 keys. */
const MOST_KEYS = 2 ** 24 - 2 ** 16;

/** A spilled key: when it first came, then the key and its combined value. */
type Ranked = [rank: number, pair: Pair];

export interface MapOptions {
  readonly operator: string;
  readonly task: Task;
  readonly heapBytes: number;
}

/**
 * Combines values by key. When memory runs short it writes what it holds to a file, in buckets by
 * hash, and in the end works through one bucket at a time. Keys come out in the order in which they
 * first came, whether or not it spilled: so a partition that is computed again is the same, and
 * `repartition` or `zipWithIndex` after it neither loses nor repeats an element.
 */
export class CombiningMap {
  private index = new KeyIndex();
  private combined: unknown[] = [];
  /** Only where keys come back from a spill. Otherwise a key's rank is `spilledKeys` plus its place. */
  private ranks: number[] = [];
  private spilledKeys = 0;
  private keptBytes = 0;
  private bytes = 0;
  private lastPlace = 0;
  private readonly buckets: Extent[][] = [];
  private readonly budget: SpillBudget;

  /** `combiner` merges what was spilled. */
  constructor(
    private readonly combiner: Combiner,
    private readonly options: MapOptions,
    private readonly depth = 0,
  ) {
    this.budget = new SpillBudget(options.operator, options.task, async () => {
      if (this.canSplit()) await this.spill();
    });
  }

  async addAll(input: Batches, combiner = this.combiner): Promise<void> {
    for await (const batch of input) {
      for (let next = 0; next < batch.length; next++) {
        next = this.addUntilPromise(batch, next, combiner);
        if (next < batch.length) this.combined[this.lastPlace] = await this.combined[this.lastPlace];
      }
      this.measure(batch);
      const fits = (await this.budget.covers(this.bytes)) && this.combined.length < MOST_KEYS;
      if (!fits && this.canSplit()) await this.spill();
      await this.options.task.pause();
    }
  }

  /** Each key with its combined value. */
  results(): Batches {
    if (this.buckets.length > 0) return mapBatches(this.ranked(), (batch) => batch.map((each) => (each as Ranked)[1]));
    return this.drain((pair) => pair);
  }

  /** Gives the place of an element whose combining gave a promise, or the batch's length. */
  private addUntilPromise(batch: readonly unknown[], start: number, combiner: Combiner): number {
    const { index, combined, ranks } = this;
    const isRanked = this.depth > 0;
    let place = 0;
    for (let next = start; next < batch.length; next++) {
      const pair = isRanked ? (batch[next] as Ranked)[1] : asPair(batch[next]);
      place = index.add(pair[0]);
      const isNew = place === combined.length;
      if (isNew && isRanked) ranks.push((batch[next] as Ranked)[0]);
      const result = isNew ? combiner.create(pair[1]) : combiner.add(combined[place], pair[1]);
      combined[place] = result;
      if (isPromise(result)) {
        this.lastPlace = place;
        return next;
      }
    }
    this.lastPlace = place;
    return batch.length;
  }

  private measure(batch: readonly unknown[]): void {
    const { keys } = this.index;
    // A sample of keys misses one that holds most of the data, but the latest value is likely to be that key's.
    const latest = sizeOfAll([this.combined[this.lastPlace]]);
    if (latest > this.options.heapBytes) throw tooLarge(keys[this.lastPlace], latest, this.options.heapBytes);
    if (this.combiner.keepsAll) this.keptBytes += sizeOfAll(batch.map((each) => this.valueOf(each)));
    const values = this.combiner.keepsAll ? this.keptBytes + 2 * ENTRY_BYTES * keys.length : sizeOfAll(this.combined);
    this.bytes = ENTRY_BYTES * keys.length + sizeOfAll(keys) + Math.max(values, latest);
  }

  private valueOf(element: unknown): unknown {
    return this.depth > 0 ? (element as Ranked)[1][1] : (element as Pair)[1];
  }

  /** Spilling a bucket again helps only if it has keys to part. One giant group must be held whole, as in Spark. */
  private canSplit(): boolean {
    return this.depth === 0 || (this.depth < MAX_DEPTH && this.combined.length > 1);
  }

  private async spill(): Promise<void> {
    if (this.combined.length === 0) return;
    const { task } = this.options;
    const { bytes, combined } = this;
    const { keys } = this.index;
    const rankOf = this.clear();
    const places = Array.from({ length: 1 << BUCKET_BITS }, (): number[] => []);
    const shift = this.depth * BUCKET_BITS;
    keys.forEach((key, place) => places[(mix(hashCode(key)) >>> shift) & (places.length - 1)]?.push(place));

    const writer = new FrameWriter(task.tempFile(".spill"));
    for (const [bucket, members] of places.entries()) {
      const entries = members.map((place): Ranked => [rankOf(place), [keys[place], combined[place]]]);
      const extent = writer.addAll(batchesOf(entries));
      this.buckets[bucket] ??= [];
      if (extent.bytes > 0) this.buckets[bucket].push(extent);
      await task.pause();
    }
    writer.flush();
    this.budget.spilled(bytes, writer.size);
  }

  /** Starts afresh, and gives the ranks of the keys that it held. */
  private clear(): (place: number) => number {
    const { ranks, spilledKeys } = this;
    this.spilledKeys += this.combined.length;
    [this.index, this.combined, this.ranks] = [new KeyIndex(), [], []];
    this.keptBytes = this.bytes = 0;
    return (place) => ranks[place] ?? spilledKeys + place;
  }

  private async *drain(output: (pair: Pair, rank: number) => unknown): Batches {
    const { combined } = this;
    const { keys } = this.index;
    this.budget.keep(this.bytes);
    const rankOf = this.clear();
    yield* generate(keys.length, (place) => output([keys[place], combined[place]], rankOf(place)), this.options.task);
    this.budget.keep(0);
  }

  private async *ranked(): Batches {
    if (this.buckets.length === 0) return yield* this.drain((pair, rank): Ranked => [rank, pair]);
    await this.spill();
    const runs: Extent[] = [];
    for (const extents of this.buckets) {
      if (extents.length < 2) {
        runs.push(...extents);
        continue;
      }
      const bucket = new CombiningMap(merging(this.combiner), this.options, this.depth + 1);
      await bucket.addAll(readExtents(extents));
      runs.push(await writeRun(bucket.ranked(), this.options.task));
    }
    yield* mergeRuns(runs, null, (a, b) => (a as Ranked)[0] - (b as Ranked)[0], this.options.task);
  }
}

function tooLarge(key: unknown, bytes: number, heapBytes: number): SparkError {
  return new SparkError(
    "UNABLE_TO_ACQUIRE_MEMORY",
    `The values of the key ${describeValue(key)} take ${formatBytes(bytes)}, more than the executor's ` +
      `${formatBytes(heapBytes)} heap. One group cannot be spilled: combine its values with reduceByKey or ` +
      "aggregateByKey, or split the key.",
    { name: "SparkOutOfMemoryError" },
  );
}
