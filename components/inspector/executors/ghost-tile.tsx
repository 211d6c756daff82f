import type { ReactNode } from "react";
import grammar from "../../charts/grammar.module.css";
import { swatchStyle } from "../../charts/swatch.ts";
import { type Looks, lookOf } from "../looks.ts";
import { boxStyle } from "./box-style.ts";
import styles from "./lanes.module.css";
import type { Ghost } from "./scene.ts";

interface GhostTileProps {
  readonly ghost: Ghost;
  readonly looks: Looks;
  readonly onGone: () => void;
}

export function GhostTile({ ghost: { resident, from, to }, looks, onGone }: GhostTileProps): ReactNode {
  const swatch = lookOf(looks, resident.block)?.swatch ?? null;
  return (
    <span
      className={`${grammar.fill} ${styles.ghost}`}
      style={{ ...swatchStyle(swatch), ...boxStyle(to ?? from), ...boxStyle(from, "from-") }}
      data-state={to ? "disk" : "evicted"}
      onAnimationEnd={onGone}
      aria-hidden
    >
      {to && resident.block.kind === "rdd" && resident.block.partition}
    </span>
  );
}
