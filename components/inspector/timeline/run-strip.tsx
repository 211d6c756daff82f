import type { ReactNode } from "react";
import type { Span } from "../../../engine/events/state/index.ts";
import { formatDuration } from "../../charts/text.ts";
import { TileGroup } from "../tiles/tile-group.tsx";
import { Tile } from "../tiles/tile.tsx";
import type { Placed } from "./layout.ts";
import { SpanTip } from "./span-tips.tsx";
import styles from "./timeline.module.css";

interface RunStripProps {
  readonly placed: readonly Placed[];
  readonly titleOf: (span: Span) => string;
}

/** The time axis: each run's name and length, under its part of the chart. */
export function RunStrip({ placed, titleOf }: RunStripProps): ReactNode {
  return (
    <TileGroup className={styles.strip} aria-label="Runs">
      {placed.map(({ span, x, width }, index) => (
        <Tile
          key={span.spanId}
          className={styles.run}
          style={{ left: x, width }}
          fill={null}
          first={index === 0}
          tip={<SpanTip title={titleOf(span)} span={span} />}
          data-tile="run"
        >
          <span>{titleOf(span)}</span> <small>{formatDuration(span.duration)}</small>
        </Tile>
      ))}
    </TileGroup>
  );
}
