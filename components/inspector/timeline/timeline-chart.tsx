import { memo, type ReactNode } from "react";
import { useResizeObserver } from "use-resize-observer";
import type { RunId } from "../../../engine/events/events.ts";
import type { Incidents, Span, Timeline } from "../../../engine/events/state/index.ts";
import { sumOf } from "../../../engine/events/sum.ts";
import { Icon } from "../../charts/icon.tsx";
import { formatCount, plural } from "../../charts/text.ts";
import section from "../inspector.module.css";
import type { Looks } from "../looks.ts";
import { Heading } from "../section.tsx";
import { Crosshair } from "./crosshair.tsx";
import { INCIDENTS } from "./incident-marks.tsx";
import { type Placed, placeSpans } from "./layout.ts";
import { Plot } from "./plot.tsx";
import { RunStrip } from "./run-strip.tsx";
import styles from "./timeline.module.css";

const INCIDENT_WORDS: Readonly<Record<keyof Incidents, (count: number) => string>> = {
  evictedToDisk: (count) => `${formatCount(count)} evicted to disk`,
  evictedNoCopy: (count) => `${formatCount(count)} evicted, no copy`,
  executorsLost: (count) => `${plural(count, "executor")} lost`,
};

function IncidentTotals({ placed }: { readonly placed: readonly Placed[] }): ReactNode {
  return INCIDENTS.map((kind) => {
    const count = sumOf(placed, ({ span }) => sumOf(span.buckets, (bucket) => bucket[kind]));
    return (
      count > 0 && (
        <span key={kind}>
          <Icon name={kind} /> {INCIDENT_WORDS[kind](count)}
        </span>
      )
    );
  });
}

interface TimelineChartProps {
  readonly timeline: Timeline;
  readonly looks: Looks;
  readonly runTitles: Readonly<Record<RunId, string>> | undefined;
  readonly width: number;
}

export const TimelineChart = memo(function TimelineChart(props: TimelineChartProps): ReactNode {
  const { timeline, looks, runTitles, width } = props;
  const { ref, height = 0 } = useResizeObserver<HTMLDivElement>();
  const placed = placeSpans(timeline.spans, width);
  const earlier = placed[0]?.span.spanId ?? 0;
  const titleOf = ({ runId, spanId }: Span): string => (runId && runTitles?.[runId]) ?? `Run ${spanId + 1}`;
  const scope = earlier > 0 ? `last ${placed.length} of ${plural(earlier + placed.length, "run")}` : "";

  return (
    <section className={`${section.section} ${styles.timeline}`} aria-label="Memory and spill over time">
      <Heading title="Memory over time" note={scope}>
        <IncidentTotals placed={placed} />
      </Heading>
      {placed.length === 0 ? (
        <p className={styles.empty}>Each cell that runs a job is drawn here.</p>
      ) : (
        <>
          <div ref={ref} className={styles.frame}>
            {height > 0 && <Plot placed={placed} width={width} height={height} looks={looks} />}
            <Crosshair placed={placed} looks={looks} titleOf={titleOf} />
          </div>
          <RunStrip placed={placed} titleOf={titleOf} />
        </>
      )}
    </section>
  );
});
