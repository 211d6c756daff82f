import { type ReactNode, useState } from "react";
import type { Span } from "../../../engine/events/state/index.ts";
import { formatDuration } from "../../charts/text.ts";
import type { Looks } from "../looks.ts";
import { Tooltip } from "../tiles/tooltip.tsx";
import { type Placed, sampleAt, timeScale } from "./layout.ts";
import { SampleTip } from "./span-tips.tsx";
import styles from "./timeline.module.css";

interface CrosshairProps {
  readonly placed: readonly Placed[];
  readonly looks: Looks;
  readonly titleOf: (span: Span) => string;
}

/** Reads off the moment under the pointer. */
export function Crosshair({ placed, looks, titleOf }: CrosshairProps): ReactNode {
  const [x, setX] = useState<number | null>(null);
  const [rule, setRule] = useState<HTMLElement | null>(null);

  function reading(offset: number): ReactNode {
    const under = placed.findLast((one) => one.x <= offset);
    if (!under) return null;
    const at = timeScale(under.span, under.width).invert(offset - under.x);
    const title = `${titleOf(under.span)}, at ${formatDuration(at)}`;
    return <SampleTip title={title} sample={sampleAt(under, offset - under.x)} looks={looks} />;
  }

  return (
    <div
      className={styles.crosshair}
      onPointerMove={(event) => setX(Math.max(0, event.nativeEvent.offsetX))}
      onPointerLeave={() => setX(null)}
    >
      {x !== null && <span ref={setRule} style={{ left: x }} />}
      {x !== null && rule && <Tooltip anchor={rule}>{reading(x)}</Tooltip>}
    </div>
  );
}
