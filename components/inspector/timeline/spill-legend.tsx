import type { ReactNode } from "react";
import { formatSize } from "../../../engine/events/size.ts";
import type { Span } from "../../../engine/events/state/index.ts";
import { sumOf } from "../../../engine/events/sum.ts";
import { Key } from "../../charts/key.tsx";
import { Legend } from "../section.tsx";
import { lastSample } from "./layout.ts";
import styles from "./timeline.module.css";

/** The key to the spill chart, with the totals of the runs that it shows. */
export function SpillLegend({ spans }: { readonly spans: readonly Span[] }): ReactNode {
  const spills = spans.map((span) => lastSample(span).spill);
  return (
    <Legend>
      <span>
        <span className={styles.spillKey} aria-hidden /> Spill (Memory){" "}
        {formatSize(sumOf(spills, (spill) => spill.memoryBytes))}
      </span>
      <span>
        <Key fill="spill" /> Spill (Disk) {formatSize(sumOf(spills, (spill) => spill.diskBytes))}
      </span>
      {spills.filter((spill) => spill.diskBytes > 0).length > 1 && <span>over these runs</span>}
    </Legend>
  );
}
