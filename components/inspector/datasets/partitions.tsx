import { range } from "d3";
import type { ReactNode } from "react";
import { type Dataset, rowAt } from "../../../engine/events/state/index.ts";
import { datasetTitle } from "../../charts/text.ts";
import { TileGroup } from "../tiles/tile-group.tsx";
import styles from "./datasets.module.css";
import { PartitionTile } from "./partition-tile.tsx";
import { StateBar } from "./state-bar.tsx";

const MAX_NUMBERED = 32;

interface PartitionsProps {
  readonly dataset: Dataset;
  readonly maxTiles: number;
}

export function Partitions({ dataset, maxTiles }: PartitionsProps): ReactNode {
  const { rddId, numPartitions, blocks } = dataset;
  const waiting = blocks.size === 0 && <span className={styles.remark}>Waiting for an action</span>;
  if (numPartitions === null) return waiting;
  if (numPartitions === 0) return <span className={styles.remark}>No partitions</span>;
  if (numPartitions > maxTiles) return <StateBar dataset={dataset} numPartitions={numPartitions} />;

  const title = datasetTitle(dataset);
  const numbered = numPartitions <= MAX_NUMBERED;
  return (
    <TileGroup className={styles.partitions} data-small={!numbered || undefined} aria-label={`Partitions of ${title}`}>
      {range(numPartitions).map((partition) => (
        <PartitionTile
          key={partition}
          rddId={rddId}
          title={title}
          partition={partition}
          block={rowAt(blocks, partition)}
          numbered={numbered}
        />
      ))}
      {waiting}
    </TileGroup>
  );
}
