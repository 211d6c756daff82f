import { groups } from "d3";
import { memo, type ReactNode } from "react";
import type { Incidents, Span } from "../../../engine/events/state/index.ts";
import { sumOf } from "../../../engine/events/sum.ts";
import { IconPath } from "../../charts/icon.tsx";
import { timeScale } from "./layout.ts";
import styles from "./timeline.module.css";

export const INCIDENTS = ["evictedToDisk", "evictedNoCopy", "executorsLost"] as const;

const ICON = 12;
const DIGIT = 7;
const SPACE = 3;

interface Mark {
  readonly kind: keyof Incidents;
  readonly count: number;
  /** When the first of them happened, in pixels. */
  readonly at: number;
  readonly width: number;
}

function marksWithin(span: Span, width: number, bin: number): Mark[] {
  const x = timeScale(span, width);
  const marks = INCIDENTS.flatMap((kind) => {
    const buckets = span.buckets.filter((bucket) => bucket[kind] > 0);
    return groups(buckets, (bucket) => Math.floor(x(bucket.last.at) / bin)).map(([, near]) => {
      const count = sumOf(near, (bucket) => bucket[kind]);
      const digits = count > 1 ? String(count).length : 0;
      return { kind, count, at: x(near[0]?.last.at ?? 0), width: ICON + digits * DIGIT + SPACE };
    });
  });
  return marks.sort((a, b) => a.at - b.at);
}

/** Marks are merged, ever more widely, until they fit, and then nudged apart. `left` is where each is drawn. */
export function placeMarks(span: Span, width: number): (Mark & { readonly left: number })[] {
  let marks = marksWithin(span, width, 2 * ICON);
  for (let bin = 4 * ICON; sumOf(marks, (mark) => mark.width) > width * 0.6 && bin < 2 * width; bin *= 2) {
    marks = marksWithin(span, width, bin);
  }
  let end = 0;
  let needed = sumOf(marks, (mark) => mark.width);
  return marks.map((mark) => {
    const left = Math.min(Math.max(end, mark.at - ICON / 2), width - needed);
    end = left + mark.width;
    needed -= mark.width;
    return { ...mark, left };
  });
}

interface IncidentMarksProps {
  readonly span: Span;
  readonly width: number;
}

/** Evictions and lost executors, above the top edge of the memory chart. */
export const IncidentMarks = memo(function IncidentMarks({ span, width }: IncidentMarksProps): ReactNode {
  return placeMarks(span, width).map(({ kind, count, at, left }) => (
    <g key={`${kind} ${at}`} data-incident={kind} data-value={count}>
      <line className={styles.leader} x1={left + ICON / 2} y1={-6} x2={at} y2={0} />
      <g transform={`translate(${left + ICON / 2},-12)`}>
        <IconPath name={kind} />
        {count > 1 && (
          <text className={styles.tally} x={ICON / 2} dy="0.35em">
            {count}
          </text>
        )}
      </g>
    </g>
  ));
});
