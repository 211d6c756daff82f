import { max } from "d3";
import type { ReactNode } from "react";
import { formatSize } from "../../../engine/events/size.ts";
import type { Looks } from "../looks.ts";
import { BandLabels } from "./band-labels.tsx";
import { IncidentMarks } from "./incident-marks.tsx";
import { lastSample, memoryExtent, peakMemory, type Placed, roundExtent } from "./layout.ts";
import { MemoryArea } from "./memory-area.tsx";
import { Patterns } from "./patterns.tsx";
import { SpillArea } from "./spill-area.tsx";
import { SpillLegend } from "./spill-legend.tsx";
import styles from "./timeline.module.css";

const MARKS_HEIGHT = 20;
const SPILL_GAP = 22;
const SPILL_SHARE = 0.2;

function Tick({ y, children }: { readonly y: number; readonly children: string }): ReactNode {
  return (
    <text className={styles.tick} x={-6} y={y} dy="0.35em">
      {children}
    </text>
  );
}

interface PlotProps {
  readonly placed: readonly Placed[];
  readonly width: number;
  readonly height: number;
  readonly looks: Looks;
}

export function Plot({ placed, width, height, looks }: PlotProps): ReactNode {
  const spans = placed.map(({ span }) => span);
  const extent = memoryExtent(spans);
  const spilled =
    max(
      spans.map((span) => lastSample(span).spill),
      (spill) => Math.max(spill.memoryBytes, spill.diskBytes),
    ) ?? 0;
  const spillExtent = roundExtent(spilled);
  const spillHeight = spilled > 0 ? Math.round(height * SPILL_SHARE) : 0;
  const memoryHeight = height - MARKS_HEIGHT - (spilled > 0 ? spillHeight + SPILL_GAP : 0);
  const spillTop = memoryHeight + SPILL_GAP;
  const label = `Memory and spill during each run. At most ${formatSize(max(spans, peakMemory) ?? 0)} was in use.`;

  return (
    <svg className={styles.svg} width={width} height={height} aria-label={label}>
      <Patterns />
      <g transform={`translate(0,${MARKS_HEIGHT})`}>
        <Tick y={0}>{formatSize(extent)}</Tick>
        <Tick y={memoryHeight / 2}>{formatSize(extent / 2)}</Tick>
        <Tick y={memoryHeight - 4}>0</Tick>
        {spilled > 0 && (
          <>
            <Tick y={spillTop + 4}>{formatSize(spillExtent)}</Tick>
            <foreignObject y={memoryHeight + 4} width={width} height={SPILL_GAP - 4}>
              <SpillLegend spans={spans} />
            </foreignObject>
          </>
        )}
        {placed.map(({ span, x, width: spanWidth }) => (
          <g key={span.spanId} transform={`translate(${x},0)`}>
            <MemoryArea span={span} width={spanWidth} height={memoryHeight} extent={extent} looks={looks} />
            <IncidentMarks span={span} width={spanWidth} />
            {spilled > 0 && (
              <g transform={`translate(0,${spillTop})`}>
                <SpillArea span={span} width={spanWidth} height={spillHeight} extent={spillExtent} />
              </g>
            )}
          </g>
        ))}
        <BandLabels placed={placed} height={memoryHeight} extent={extent} looks={looks} />
      </g>
    </svg>
  );
}
