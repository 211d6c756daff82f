import type { RunId } from "../events.ts";
import type { Editable } from "./draft.ts";
import type { StateDraft } from "./state.ts";
import type { Dataset } from "./storage-types.ts";
import type { Bucket, Incidents, Sample, Span } from "./timeline-types.ts";
import { addSpill, NO_SPILL, type Spill } from "./work-types.ts";

const MAX_SPANS = 24;
const MAX_BUCKETS = 200;
/** Datasets with a later swatch count as storage, without a band of their own. */
const MAX_BANDS = 12;

const NO_INCIDENTS: Incidents = { evictedToDisk: 0, evictedNoCopy: 0, executorsLost: 0 };

function editLastSpan(draft: StateDraft): Editable<Span> | undefined {
  const count = draft.root.timeline.spans.length;
  if (count === 0) return undefined;
  return draft.edit(draft.edit(draft.edit(draft.root, "timeline"), "spans"), count - 1);
}

export function advanceTimeline(draft: StateDraft, elapsed: number): void {
  const span = editLastSpan(draft);
  if (span) span.duration += elapsed;
}

/** Starts a span for the run, unless the latest one is already its own. */
export function openSpan(draft: StateDraft, runId: RunId | null): void {
  const previous = draft.root.timeline.spans.at(-1);
  if (previous?.runId === runId) return;
  const timeline = draft.edit(draft.root, "timeline");
  timeline.now = { ...timeline.now, at: 0, spill: NO_SPILL };
  const spanId = previous ? previous.spanId + 1 : 0;
  const span: Span = { spanId, runId, duration: 0, resolution: 1, first: timeline.now, buckets: [] };
  timeline.spans = [...timeline.spans, span].slice(-MAX_SPANS);
}

function used(sample: Sample): number {
  return sample.storage + sample.execution;
}

function append(buckets: Bucket[], later: Bucket, resolution: number): void {
  const earlier = buckets.at(-1);
  if (!earlier || Math.floor(earlier.last.at / resolution) !== Math.floor(later.last.at / resolution)) {
    buckets.push(later);
    return;
  }
  buckets[buckets.length - 1] = {
    peak: used(later.peak) >= used(earlier.peak) ? later.peak : earlier.peak,
    last: later.last,
    evictedToDisk: earlier.evictedToDisk + later.evictedToDisk,
    evictedNoCopy: earlier.evictedNoCopy + later.evictedNoCopy,
    executorsLost: earlier.executorsLost + later.executorsLost,
  };
}

function coarsen(span: Editable<Span>): void {
  const buckets: Bucket[] = [];
  span.resolution *= 2;
  for (const bucket of span.buckets) append(buckets, bucket, span.resolution);
  span.buckets = buckets;
}

interface Change {
  /** A dataset whose bytes in memory may have changed. */
  readonly dataset?: Dataset | undefined;
  readonly spill?: Spill;
  readonly incident?: keyof Incidents | undefined;
}

function cachedAfter(cached: Sample["cached"], dataset: Dataset | undefined): Sample["cached"] {
  if (!dataset) return cached;
  const bytes = dataset.swatch < MAX_BANDS ? dataset.bytes.memory : 0;
  if (bytes === (cached[dataset.rddId] ?? 0)) return cached;
  const after = { ...cached, [dataset.rddId]: bytes };
  if (bytes === 0) delete after[dataset.rddId];
  return after;
}

/** Notes the executors' memory as it is now. Between jobs, that lands at the end of the latest span. */
export function recordSample(draft: StateDraft, { dataset, spill, incident }: Change = {}): void {
  const span = editLastSpan(draft);
  const timeline = draft.edit(draft.root, "timeline");
  const before = timeline.now;
  const now = {
    at: span?.duration ?? 0,
    capacity: 0,
    storage: 0,
    cached: cachedAfter(before.cached, dataset),
    unrolling: 0,
    execution: 0,
    spill: spill ? addSpill(before.spill, spill) : before.spill,
  };
  for (const { lost, regions, stored, unrolling, execution } of draft.root.executors) {
    if (lost) continue;
    now.capacity += regions.onHeap.bytes + regions.offHeap.bytes;
    now.storage += stored.onHeap + stored.offHeap + unrolling.onHeap + unrolling.offHeap;
    now.unrolling += unrolling.onHeap + unrolling.offHeap;
    now.execution += execution.onHeap + execution.offHeap;
  }
  timeline.now = now;
  if (!span) return;
  const bucket = { peak: now, last: now, ...NO_INCIDENTS };
  if (incident) bucket[incident] = 1;
  append(draft.edit(span, "buckets"), bucket, span.resolution);
  while (span.buckets.length > MAX_BUCKETS) coarsen(span);
}
