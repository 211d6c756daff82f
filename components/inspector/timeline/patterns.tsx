import type { ReactNode } from "react";
import styles from "./timeline.module.css";

/** The grammar's dots, stripes and rules, which the style sheet fills areas with. */
export function Patterns(): ReactNode {
  return (
    <defs>
      <pattern id="execution-dots" className={styles.dots} width={5} height={5} patternUnits="userSpaceOnUse">
        <rect width={5} height={5} />
        <circle cx={2.5} cy={2.5} r={0.75} />
      </pattern>
      <pattern id="unrolling-stripes" className={styles.stripes} width={3} height={4} patternUnits="userSpaceOnUse">
        <rect width={3} height={4} />
        <line x1={1.5} x2={1.5} y2={4} />
      </pattern>
      <pattern id="spill-rules" className={styles.rules} width={4} height={3} patternUnits="userSpaceOnUse">
        <rect width={4} height={3} />
        <line x2={4} y1={1.5} y2={1.5} />
      </pattern>
    </defs>
  );
}
