import type { RunId } from "../events.ts";
import { NO_SPILL, type Spill } from "./work-types.ts";

/** The memory of all executors at one moment, on and off the heap. */
export interface Sample {
  /** Milliseconds into its span. */
  readonly at: number;
  readonly capacity: number;
  /** All storage memory in use: cached blocks, broadcasts and unrolling. */
  readonly storage: number;
  /** The part of `storage` that the first few datasets hold, by RDD id. */
  readonly cached: Readonly<Record<number, number>>;
  /** The part of `storage` that is held for blocks being built. */
  readonly unrolling: number;
  readonly execution: number;
  /** Since its span began. */
  readonly spill: Spill;
}

export interface Incidents {
  readonly evictedToDisk: number;
  readonly evictedNoCopy: number;
  readonly executorsLost: number;
}

/** A slice of a span. Keeping its fullest moment as well as its last means that no short burst is averaged away. */
export interface Bucket extends Incidents {
  readonly peak: Sample;
  readonly last: Sample;
}

/** The jobs of one run. Its clock stands still while none of them is running. */
export interface Span {
  readonly spanId: number;
  readonly runId: RunId | null;
  readonly duration: number;
  /** The milliseconds that a bucket covers. It doubles whenever there are too many. */
  readonly resolution: number;
  readonly first: Sample;
  readonly buckets: readonly Bucket[];
}

export interface Timeline {
  /** The latest ones. `spanId` counts from 0, so the first one's tells how many were dropped. */
  readonly spans: readonly Span[];
  readonly now: Sample;
}

export const EMPTY_TIMELINE: Timeline = {
  spans: [],
  now: { at: 0, capacity: 0, storage: 0, cached: {}, unrolling: 0, execution: 0, spill: NO_SPILL },
};
