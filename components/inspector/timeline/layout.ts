// Puts runs side by side. Idle time gets no room, and a short run gets more than its share.
import { bisector, max, nice, type ScaleLinear, scaleLinear } from "d3";
import type { Sample, Span } from "../../../engine/events/state/index.ts";
import { sumOf } from "../../../engine/events/sum.ts";

const MIN_WIDTH = 56;
const GAP = 4;
/** The end of a span shows how things stood after its last job. */
const TAIL = 4;

export interface Placed {
  readonly span: Span;
  readonly x: number;
  readonly width: number;
}

/** It grows in steps, so that a running span does not make all the others redraw on every frame. */
function weight({ duration }: Span): number {
  return 1.1 ** Math.ceil(Math.log(Math.max(1, duration)) / Math.log(1.2));
}

/** The latest spans that fit. */
export function placeSpans(spans: readonly Span[], width: number): Placed[] {
  const shown = spans.slice(-Math.max(1, Math.floor((width + GAP) / (MIN_WIDTH + GAP + 8))));
  const spare = width + GAP - shown.length * (MIN_WIDTH + GAP);
  const weights = sumOf(shown, weight);
  let edge = 0;
  return shown.map((span) => {
    const x = Math.round(edge);
    edge += MIN_WIDTH + GAP + (spare * weight(span)) / weights;
    return { span, x, width: Math.round(edge) - GAP - x };
  });
}

/** From a time in the span to pixels from its left edge. */
export function timeScale(span: Span, width: number): ScaleLinear<number, number> {
  return scaleLinear([0, Math.max(1, span.duration)], [0, width - TAIL]).clamp(true);
}

/** A span's samples with their positions, the last of them repeated at its right edge. */
export function stepsOf(span: Span, width: number): { samples: Sample[]; xs: number[] } {
  const x = timeScale(span, width);
  const samples = [span.first, ...span.buckets.flatMap(({ peak, last }) => (peak === last ? [last] : [peak, last]))];
  return { samples: [...samples, lastSample(span)], xs: [...samples.map((sample) => x(sample.at)), width] };
}

export function lastSample(span: Span): Sample {
  return span.buckets.at(-1)?.last ?? span.first;
}

const byTime = bisector((bucket: Span["buckets"][number]) => bucket.peak.at);

/** What is drawn at a distance from the span's left edge. */
export function sampleAt({ span, width }: Placed, offset: number): Sample {
  const at = timeScale(span, width).invert(offset);
  const bucket = span.buckets[byTime.right(span.buckets, at) - 1];
  if (!bucket) return span.first;
  return bucket.last.at <= at ? bucket.last : bucket.peak;
}

export function peakMemory({ first, buckets }: Span): number {
  return Math.max(first.storage + first.execution, max(buckets, ({ peak }) => peak.storage + peak.execution) ?? 0);
}

/** A size just above `bytes` that halves to a round number of its unit. */
export function roundExtent(bytes: number): number {
  const half = bytes / 2;
  const unit = 1024 ** Math.floor(Math.log(Math.max(1, half)) / Math.log(1024));
  const [, top] = nice(0, half / unit, 5);
  return 2 * top * unit;
}

/** The top of the memory axis: all of the executors' memory, unless that would press the data flat. */
export function memoryExtent(spans: readonly Span[]): number {
  const capacity = max(spans, (span) => Math.max(span.first.capacity, lastSample(span).capacity)) ?? 0;
  const peak = max(spans, peakMemory) ?? 0;
  return peak === 0 || peak > capacity / 3 ? Math.max(capacity, peak, 1) : roundExtent(peak);
}
