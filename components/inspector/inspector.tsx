import { type ReactNode, useMemo, useState } from "react";
import { useResizeObserver } from "use-resize-observer";
import type { RunId } from "../../engine/events/events.ts";
import type { EngineState } from "../../engine/events/state/index.ts";
import type { Style } from "../charts/swatch.ts";
import { AttentionContext, StateContext } from "./context.ts";
import { DatasetTable } from "./datasets/dataset-table.tsx";
import { ExecutorList } from "./executors/executor-list.tsx";
import styles from "./inspector.module.css";
import { useLooks } from "./looks.ts";
import { TimelineChart } from "./timeline/timeline-chart.tsx";

/** The room for names and axis labels, left of the lanes and of the timeline. */
const GUTTER = 56;
const SECTION_PADDING = 20;

export interface InspectorProps {
  readonly state: EngineState;
  /** What to call each run on the timeline, such as "Cell 2". */
  readonly runTitles?: Readonly<Record<RunId, string>>;
}

/** The panel beside the notebook. It fills its parent and scrolls by itself. */
export function Inspector({ state, runTitles }: InspectorProps): ReactNode {
  const { ref, width = 0, height = 0 } = useResizeObserver<HTMLDivElement>();
  const [pointed, point] = useState<string | null>(null);
  const [selected, select] = useState<string | null>(null);
  const attention = useMemo(() => ({ pointed, selected, point, select }), [pointed, selected]);
  const looks = useLooks(state.datasets);
  const plotWidth = width - GUTTER - 2 * SECTION_PADDING;
  // Container queries would do the same, at a quarter of a frame each time that anything inside moves.
  const sizes: Style = { "--gutter": `${GUTTER}px`, "--panel-width": `${width}px`, "--panel-height": `${height}px` };

  return (
    <div ref={ref} className={styles.inspector} style={sizes}>
      <StateContext value={state}>
        <AttentionContext value={attention}>
          <DatasetTable datasets={state.datasets} />
          {plotWidth > 0 && (
            <>
              <ExecutorList executors={state.executors} looks={looks} width={plotWidth} panelHeight={height} />
              <TimelineChart timeline={state.timeline} looks={looks} runTitles={runTitles} width={plotWidth} />
            </>
          )}
        </AttentionContext>
      </StateContext>
    </div>
  );
}
