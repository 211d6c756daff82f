import { area, curveStepAfter, scaleLinear } from "d3";
import { memo, type ReactNode } from "react";
import type { Sample, Span, Spill } from "../../../engine/events/state/index.ts";
import { lastSample, stepsOf } from "./layout.ts";
import styles from "./timeline.module.css";

interface SpillAreaProps {
  readonly span: Span;
  readonly width: number;
  readonly height: number;
  readonly extent: number;
}

/** What a run has spilled so far. The two figures are the same rows, so they overlap and are not stacked. */
export const SpillArea = memo(function SpillArea({ span, width, height, extent }: SpillAreaProps): ReactNode {
  const { samples, xs } = stepsOf(span, width);
  const y = scaleLinear([0, extent], [height, 0]);
  const path = (figure: keyof Spill): string => {
    const steps = area<Sample>()
      .x((_, index) => xs[index] ?? 0)
      .y0(height)
      .y1((sample) => y(sample.spill[figure]))
      .defined((sample) => sample.spill[figure] > 0);
    return steps.curve(curveStepAfter).digits(1)(samples) ?? "";
  };
  return (
    <>
      <rect className={styles.plot} width={width} height={height} />
      {lastSample(span).spill.memoryBytes > 0 && (
        <>
          <path className={styles.spillMemory} d={path("memoryBytes")} />
          <path className={styles.spillDisk} d={path("diskBytes")} />
        </>
      )}
    </>
  );
});
