import { memo, type ReactNode, useState } from "react";
import type { Executor } from "../../../engine/events/state/index.ts";
import { sumOf } from "../../../engine/events/sum.ts";
import { Key } from "../../charts/key.tsx";
import { plural } from "../../charts/text.ts";
import section from "../inspector.module.css";
import type { Looks } from "../looks.ts";
import { Heading } from "../section.tsx";
import { ExecutorRow, LostExecutorRow } from "./executor-row.tsx";
import styles from "./executors.module.css";
import { closeExtent, laneHeight, largestRegion, modesOf, shelfShrink } from "./geometry.ts";
import { Ruler } from "./ruler.tsx";

const MAX_LOST_ROWS = 3;

interface ExecutorListProps {
  readonly executors: readonly Executor[];
  readonly looks: Looks;
  /** Of the lanes. */
  readonly width: number;
  readonly panelHeight: number;
}

export const ExecutorList = memo(function ExecutorList(props: ExecutorListProps): ReactNode {
  const { executors, looks, width, panelHeight } = props;
  const [zoomed, setZoomed] = useState(false);
  const alive = executors.filter((executor) => !executor.lost);
  const unlisted = executors.filter((executor) => executor.lost).slice(0, -MAX_LOST_ROWS);
  const listed = executors.filter((executor) => !unlisted.includes(executor));
  const close = closeExtent(alive);
  const extent = zoomed && close !== null ? close : largestRegion(alive);
  const shrink = shelfShrink(alive, width, extent);
  const height = laneHeight(
    sumOf(listed, (executor) => modesOf(executor).length),
    panelHeight,
  );
  const geometry = { width, extent, shelfShrink: shrink, laneHeight: height };

  const note = (
    <>
      {shrink > 1 ? `to scale, disks at 1/${shrink}` : "drawn to scale"}
      {close !== null && (
        <button type="button" className={styles.zoom} aria-pressed={zoomed} onClick={() => setZoomed(!zoomed)}>
          Zoom to blocks
        </button>
      )}
    </>
  );
  return (
    <section className={section.section} aria-label="Executors">
      <Heading title="Executors" note={note}>
        <span>
          <Key fill="unrolling" /> Unrolling
        </span>
        <span>
          <Key fill="execution" /> Execution
        </span>
        <span>
          <Key fill="spill" /> Spill file
        </span>
      </Heading>
      {alive[0] && <Ruler geometry={geometry} region={alive[0].regions.onHeap} />}
      {executors.length === 0 && <p className={section.blank}>No executors are running. They start with the engine.</p>}
      {unlisted.length > 0 && <p className={section.blank}>{plural(unlisted.length, "executor")} lost earlier</p>}
      {listed.map((executor) => {
        const key = `${executor.executorId} ${executor.addedAt}`;
        if (!executor.lost) return <ExecutorRow key={key} executor={executor} looks={looks} {...geometry} />;
        return <LostExecutorRow key={key} executor={executor} />;
      })}
    </section>
  );
});
