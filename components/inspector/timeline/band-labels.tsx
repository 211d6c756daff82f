import { greatest, max, min, range, scaleLinear, transpose } from "d3";
import type { ReactNode } from "react";
import { glyphPath, swatchStyle } from "../../charts/swatch.ts";
import type { Looks } from "../looks.ts";
import { BAND_NAMES, type BandId, datasetsIn, type Layer, layersOf } from "./bands.ts";
import { type Placed, sampleAt } from "./layout.ts";
import styles from "./timeline.module.css";

const COLUMN = 8;
const CHARACTER = 6.4;
const GLYPH = 14;
const LINE = 13;
const MAX_CHARACTERS = 16;

interface Spot {
  readonly x: number;
  /** The bytes between which the band is unbroken for the label's whole width. */
  readonly bottom: number;
  readonly top: number;
}

interface Strip {
  readonly x: number;
  /** One band, sampled every `COLUMN` pixels. */
  readonly layers: readonly Layer[];
}

/** The earliest place that is about as tall as any, so that a label does not wander while the chart grows. */
function bestSpot(strips: readonly Strip[], width: number, minBytes: number): Spot | undefined {
  const columns = Math.ceil(width / COLUMN) + 2;
  const spots = strips.flatMap(({ x, layers }) =>
    range(layers.length - columns + 1).map((start) => {
      const window = layers.slice(start, start + columns);
      const [bottom = 0, top = 0] = [max(window, (layer) => layer.bottom), min(window, (layer) => layer.top)];
      return { x: x + (start + 0.75) * COLUMN, bottom, top };
    }),
  );
  const tallest = greatest(spots, (spot) => spot.top - spot.bottom);
  const enough = Math.max(minBytes, tallest ? (tallest.top - tallest.bottom) * 0.7 : 0);
  return spots.find((spot) => spot.top - spot.bottom >= enough);
}

function stripsOf(placed: readonly Placed[]): Map<BandId, Strip[]> {
  const strips = new Map<BandId, Strip[]>();
  for (const one of placed) {
    const samples = range(0, one.width, COLUMN).map((offset) => sampleAt(one, offset));
    const rddIds = datasetsIn(samples);
    for (const layers of transpose<Layer>(samples.map((sample) => layersOf(sample, rddIds)))) {
      const id = layers[0]?.id ?? "other";
      strips.set(id, [...(strips.get(id) ?? []), { x: one.x, layers }]);
    }
  }
  return strips;
}

interface BandLabelsProps {
  readonly placed: readonly Placed[];
  readonly height: number;
  readonly extent: number;
  readonly looks: Looks;
}

/** Names each band once, inside itself. A band too narrow for its name gets its glyph. */
export function BandLabels({ placed, height, extent, looks }: BandLabelsProps): ReactNode {
  const y = scaleLinear([0, extent], [height, 0]);
  const minBytes = (LINE / height) * extent;
  return [...stripsOf(placed)].map(([id, strips]) => {
    const look = typeof id === "number" ? looks.get(id) : undefined;
    const title = typeof id === "number" ? (look?.title ?? `RDD ${id}`) : BAND_NAMES[id];
    const name = title.length > MAX_CHARACTERS ? `${title.slice(0, MAX_CHARACTERS - 1)}…` : title;
    const indent = look ? GLYPH : 0;
    const named = bestSpot(strips, indent + name.length * CHARACTER, minBytes);
    const spot = named ?? (look && bestSpot(strips, GLYPH - COLUMN, minBytes));
    if (!spot) return null;
    return (
      <g
        key={id}
        className={styles.bandLabel}
        data-band={typeof id === "number" ? "dataset" : id}
        style={swatchStyle(look?.swatch ?? null)}
        transform={`translate(${spot.x},${y((spot.top + spot.bottom) / 2)})`}
      >
        {look && <path transform="translate(5,0)" d={glyphPath(look.swatch)} />}
        {named && (
          <text x={indent} dy="0.35em">
            {name}
          </text>
        )}
      </g>
    );
  });
}
