import type { ReactNode } from "react";
import type { Fill } from "./fill.ts";
import styles from "./grammar.module.css";

/** A small sample of a fill, for legends and counts. */
export function Key({ fill }: { readonly fill: Fill }): ReactNode {
  return <span className={`${styles.fill} ${styles.key}`} data-state={fill} aria-hidden />;
}
