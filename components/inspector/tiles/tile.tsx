import { type ButtonHTMLAttributes, type ReactNode, useContext, useEffect, useId, useState } from "react";
import type { Fill } from "../../charts/fill.ts";
import grammar from "../../charts/grammar.module.css";
import { AttentionContext } from "../context.ts";
import styles from "./tile.module.css";
import { Tooltip } from "./tooltip.tsx";

interface TileProps extends ButtonHTMLAttributes<HTMLButtonElement> {
  readonly fill: Fill | null;
  /** Shown on hover and focus. */
  readonly tip: ReactNode;
  readonly tipBelow?: boolean;
  /** The name of the block that it stands for. A click then selects the block, to follow it as it moves. */
  readonly block?: string | undefined;
  /** The tile pulses whenever this grows. */
  readonly hits?: number;
  /** Whether Tab stops here. Arrow keys reach the rest of its group. */
  readonly first: boolean;
}

export function Tile(props: TileProps): ReactNode {
  const { fill, tip, tipBelow, block, hits = 0, first, className = "", children, ...rest } = props;
  const { pointed, selected, point, select } = useContext(AttentionContext);
  const [anchor, setAnchor] = useState<HTMLElement | null>(null);
  const [hitsAtMount] = useState(hits);
  const tipId = useId();
  const isSelected = block === selected;

  // An effect, since a tile that is evicted from under the pointer gets no event for leaving.
  useEffect(() => {
    if (!anchor || !block) return undefined;
    point(block);
    return () => point(null);
  }, [anchor, block, point]);

  return (
    <>
      <button
        {...rest}
        type="button"
        className={`${fill ? grammar.fill : ""} ${styles.tile} ${className}`}
        tabIndex={first ? 0 : -1}
        data-state={fill}
        data-ringed={isSelected || block === pointed || undefined}
        aria-pressed={block ? isSelected : undefined}
        aria-describedby={anchor ? tipId : undefined}
        onPointerEnter={(event) => setAnchor(event.currentTarget)}
        onPointerLeave={() => setAnchor(null)}
        onFocus={(event) => setAnchor(event.currentTarget)}
        onBlur={() => setAnchor(null)}
        onKeyDown={(event) => event.key === "Escape" && setAnchor(null)}
        onClick={(event) => {
          setAnchor(event.currentTarget);
          if (block) select(isSelected ? null : block);
        }}
      >
        {children}
        {hits > hitsAtMount && <span key={hits} className={styles.pulse} />}
      </button>
      {anchor && (
        <Tooltip id={tipId} anchor={anchor} below={tipBelow}>
          {tip}
        </Tooltip>
      )}
    </>
  );
}
