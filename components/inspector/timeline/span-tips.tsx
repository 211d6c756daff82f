import { Fragment, type ReactNode } from "react";
import { formatSize } from "../../../engine/events/size.ts";
import type { Sample, Span, Spill } from "../../../engine/events/state/index.ts";
import { sumOf } from "../../../engine/events/sum.ts";
import { formatCount, formatDuration } from "../../charts/text.ts";
import type { Looks } from "../looks.ts";
import { Tip } from "../tiles/tooltip.tsx";
import { datasetsIn, layersOf } from "./bands.ts";
import { lastSample, peakMemory } from "./layout.ts";

type Figure = readonly [name: string, value: number, format: (value: number) => string];

/** Leaves out the figures that are zero. */
function Figures({ figures }: { readonly figures: readonly Figure[] }): ReactNode {
  return (
    <dl>
      {figures.map(
        ([name, value, format], index) =>
          value > 0 && (
            <Fragment key={index}>
              <dt>{name}</dt>
              <dd>{format(value)}</dd>
            </Fragment>
          ),
      )}
    </dl>
  );
}

function spillFigures({ memoryBytes, diskBytes }: Spill): Figure[] {
  return [
    ["Spill (Memory)", memoryBytes, formatSize],
    ["Spill (Disk)", diskBytes, formatSize],
  ];
}

export function SpanTip({ title, span }: { readonly title: string; readonly span: Span }): ReactNode {
  const figures: Figure[] = [
    ["Jobs ran for", span.duration, formatDuration],
    ["Most memory in use", peakMemory(span), formatSize],
    ["Blocks evicted to disk", sumOf(span.buckets, (bucket) => bucket.evictedToDisk), formatCount],
    ["Blocks evicted, no copy", sumOf(span.buckets, (bucket) => bucket.evictedNoCopy), formatCount],
    ...spillFigures(lastSample(span).spill),
  ];
  return (
    <Tip title={title}>
      <Figures figures={figures} />
    </Tip>
  );
}

const LAYER_NAMES = { execution: "Execution", unrolling: "Unrolling", other: "Broadcasts and other blocks" };

interface SampleTipProps {
  readonly title: string;
  readonly sample: Sample;
  readonly looks: Looks;
}

export function SampleTip({ title, sample, looks }: SampleTipProps): ReactNode {
  const layers = layersOf(sample, datasetsIn([sample])).map(({ id, bottom, top }): Figure => {
    const name = typeof id === "number" ? (looks.get(id)?.title ?? `RDD ${id}`) : LAYER_NAMES[id];
    return [name, top - bottom, formatSize];
  });
  const free: Figure = ["Free", sample.capacity - sample.storage - sample.execution, formatSize];
  return (
    <Tip title={title}>
      <Figures figures={[free, ...layers.toReversed(), ...spillFigures(sample.spill)]} />
    </Tip>
  );
}
