import type { ReactNode } from "react";
import { type Dataset, rowsOf } from "../../../engine/events/state/index.ts";
import type { BlockState } from "../../charts/fill.ts";
import { datasetTitle, formatCount, plural } from "../../charts/text.ts";
import { blockState, STATE_WORDS } from "../tiles/block-state.ts";
import { TileGroup } from "../tiles/tile-group.tsx";
import { Tile } from "../tiles/tile.tsx";
import { Tip } from "../tiles/tooltip.tsx";
import styles from "./datasets.module.css";

function countStates(dataset: Dataset, numPartitions: number): [BlockState, number][] {
  const absent = numPartitions - dataset.blocks.size;
  const counts: Record<BlockState, number> = { memory: 0, both: 0, disk: 0, evicted: 0, lost: 0, rejected: 0, absent };
  for (const block of rowsOf(dataset.blocks)) counts[blockState(block)]++;
  return (Object.entries(counts) as [BlockState, number][]).filter(([, count]) => count > 0);
}

interface StateBarProps {
  readonly dataset: Dataset;
  readonly numPartitions: number;
}

/** Partitions that are too many for a tile each, as a stretch per state. */
export function StateBar({ dataset, numPartitions }: StateBarProps): ReactNode {
  const title = datasetTitle(dataset);
  const counts = countStates(dataset, numPartitions);
  const phrases = counts.map(([state, count]) => `${formatCount(count)} ${STATE_WORDS[state]}`);
  return (
    <>
      <TileGroup className={styles.stateBar} aria-label={`Partitions of ${title}`}>
        {counts.map(([state, count], index) => (
          <Tile
            key={state}
            fill={state}
            first={index === 0}
            style={{ flexGrow: count }}
            aria-label={phrases[index]}
            data-tile="partitions"
            data-dataset={title}
            data-value={count}
            tip={
              <Tip title={title}>
                <p>{`Of ${plural(numPartitions, "partition")}, ${phrases[index]}.`}</p>
              </Tip>
            }
          />
        ))}
      </TileGroup>
      <div className={styles.remark}>{phrases.join(" · ")}</div>
    </>
  );
}
