import { memo, type ReactNode, useMemo } from "react";
import { formatSize } from "../../../engine/events/size.ts";
import type { ByMode, Executor } from "../../../engine/events/state/index.ts";
import { Icon } from "../../charts/icon.tsx";
import { plural } from "../../charts/text.ts";
import type { Looks } from "../looks.ts";
import styles from "./executors.module.css";
import type { Geometry } from "./geometry.ts";
import { Lanes } from "./lanes.tsx";

function total({ onHeap, offHeap }: ByMode): number {
  return onHeap + offHeap;
}

function heading({ executorId }: Executor): string {
  return executorId === "driver" ? "Driver" : `Executor ${executorId}`;
}

function usage({ regions, stored, unrolling, execution }: Executor): string {
  const used = { cached: total(stored), unrolling: total(unrolling), execution: total(execution) };
  const free = Math.max(
    0,
    regions.onHeap.bytes + regions.offHeap.bytes - used.cached - used.unrolling - used.execution,
  );
  const parts = Object.entries(used).filter(([, bytes]) => bytes > 0);
  return [...parts, ["free", free] as const].map(([name, bytes]) => `${formatSize(bytes)} ${name}`).join(" · ");
}

interface ExecutorRowProps extends Geometry {
  readonly executor: Executor;
  readonly looks: Looks;
}

export const ExecutorRow = memo(function ExecutorRow(props: ExecutorRowProps): ReactNode {
  const { executor, looks, width, extent, shelfShrink, laneHeight } = props;
  const geometry = useMemo(
    () => ({ width, extent, shelfShrink, laneHeight }),
    [width, extent, shelfShrink, laneHeight],
  );
  const heap = `${plural(executor.cores, "core")} and a heap of ${formatSize(executor.heapBytes)}`;
  return (
    <div className={styles.row} data-executor-row={executor.executorId}>
      <div className={styles.caption}>
        <h3 title={heap}>{heading(executor)}</h3>
        <span>{usage(executor)}</span>
      </div>
      <Lanes executor={executor} geometry={geometry} looks={looks} />
    </div>
  );
});

export function LostExecutorRow({ executor }: { readonly executor: Executor }): ReactNode {
  const blocks = executor.lostBlocks > 0 ? `Lost with ${plural(executor.lostBlocks, "cached block")}` : "Lost";
  return (
    <div className={styles.lost} data-executor-row={executor.executorId} data-lost>
      <h3>{heading(executor)}</h3>
      <Icon name="executorsLost" />
      <b>{blocks}</b>
      <span title={executor.lost?.reason}>{executor.lost?.reason}</span>
    </div>
  );
}
