import { area, curveStepAfter, line, max, scaleLinear, transpose } from "d3";
import { memo, type ReactNode } from "react";
import type { Span } from "../../../engine/events/state/index.ts";
import { swatchStyle } from "../../charts/swatch.ts";
import type { Looks } from "../looks.ts";
import { datasetsIn, type Layer, layersOf } from "./bands.ts";
import { stepsOf } from "./layout.ts";
import styles from "./timeline.module.css";

interface MemoryAreaProps {
  readonly span: Span;
  readonly width: number;
  readonly height: number;
  readonly extent: number;
  readonly looks: Looks;
}

/** One run's memory as stacked steps, under the line of what the executors had. */
export const MemoryArea = memo(function MemoryArea({ span, width, height, extent, looks }: MemoryAreaProps): ReactNode {
  const { samples, xs } = stepsOf(span, width);
  const x = (_: unknown, index: number): number => xs[index] ?? 0;
  const y = scaleLinear([0, extent], [height, 0]).clamp(true);
  const band = area<Layer>(
    x,
    (layer) => y(layer.bottom),
    (layer) => y(layer.top),
  );
  band.curve(curveStepAfter).digits(1);
  const rddIds = datasetsIn(samples);
  const bands = transpose<Layer>(samples.map((sample) => layersOf(sample, rddIds)));
  const capacities = samples.map((sample) => sample.capacity);
  const ceiling = line<number>(x, y).curve(curveStepAfter).digits(1);

  return (
    <>
      <rect className={styles.plot} width={width} height={height} />
      <line className={styles.grid} x2={width} y1={height / 2} y2={height / 2} />
      {bands.map((layers) => {
        const id = layers[0]?.id;
        if (id === undefined || layers.every((layer) => layer.top === layer.bottom)) return null;
        const swatch = typeof id === "number" ? (looks.get(id)?.swatch ?? null) : null;
        const kind = typeof id === "number" ? "dataset" : id;
        return (
          <path key={id} className={styles.band} data-band={kind} style={swatchStyle(swatch)} d={band(layers) ?? ""} />
        );
      })}
      {(max(capacities) ?? 0) <= extent && <path className={styles.ceiling} d={ceiling(capacities) ?? ""} />}
    </>
  );
});
