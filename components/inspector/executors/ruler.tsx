import type { ReactNode } from "react";
import type { Region } from "../../../engine/events/events.ts";
import { formatSize } from "../../../engine/events/size.ts";
import styles from "./executors.module.css";
import type { Geometry } from "./geometry.ts";

/** The room that the middle label needs on either side of its tick. */
const CLEARANCE = 170;

interface RulerProps {
  readonly geometry: Geometry;
  readonly region: Region;
}

export function Ruler({ geometry: { width, extent }, region }: RulerProps): ReactNode {
  const closeUp = extent < region.bytes;
  const x = (region.protectedBytes / extent) * width;
  const labelX = width < 2 * CLEARANCE ? width / 2 : Math.max(CLEARANCE - 50, Math.min(width - CLEARANCE, x));
  const protectedUpTo = `${width < 2 * CLEARANCE ? "Protected" : "Storage is protected"} up to`;
  return (
    <div className={styles.ruler}>
      <span>0</span>
      {closeUp ? (
        <b style={{ left: width / 2 }}>A close-up of {formatSize(region.bytes)}</b>
      ) : (
        <b style={{ left: labelX }} title="Execution can evict cached blocks only until storage is down to this line">
          {protectedUpTo} {formatSize(region.protectedBytes)}
        </b>
      )}
      {x <= width && <i style={{ left: x }} />}
      <span>{formatSize(extent)}</span>
    </div>
  );
}
