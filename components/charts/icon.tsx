import type { ReactNode } from "react";
import styles from "./grammar.module.css";

/** Strokes about the origin, 12 px across. */
export const ICONS = {
  recomputed: "M4.5,0A4.5,4.5 0 1 1 3.2,-3.2M4.2,-5.2V-2.2H1.2",
  evictedToDisk: "M-3.2,-2.8H3.2L0,3Z",
  evictedNoCopy: "M-3.2,-3.2L3.2,3.2M3.2,-3.2L-3.2,3.2",
  executorsLost: "M0,-5V-0.5M-2.9,-3A4.3,4.3 0 1 0 2.9,-3",
} as const;

export type IconName = keyof typeof ICONS;

export function IconPath({ name }: { readonly name: IconName }): ReactNode {
  return <path className={styles.stroke} data-icon={name} d={ICONS[name]} />;
}

export function Icon({ name }: { readonly name: IconName }): ReactNode {
  return (
    <svg className={styles.icon} viewBox="-6 -6 12 12" aria-hidden>
      <IconPath name={name} />
    </svg>
  );
}
