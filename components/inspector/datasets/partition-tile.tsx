import { memo, type ReactNode } from "react";
import { type BlockId, blockName } from "../../../engine/events/events.ts";
import type { Block } from "../../../engine/events/state/index.ts";
import { blockState, STATE_WORDS } from "../tiles/block-state.ts";
import { BlockTip } from "../tiles/block-tip.tsx";
import { Tile } from "../tiles/tile.tsx";
import styles from "./datasets.module.css";

interface PartitionTileProps {
  readonly rddId: number;
  readonly title: string;
  readonly partition: number;
  readonly block: Block | undefined;
  readonly numbered: boolean;
}

export const PartitionTile = memo(function PartitionTile(props: PartitionTileProps): ReactNode {
  const { rddId, title, partition, block, numbered } = props;
  const id: BlockId = { kind: "rdd", rddId, partition };
  const state = blockState(block);
  const crossed = state === "evicted" || state === "lost";
  return (
    <Tile
      className={styles.partition}
      fill={state}
      block={blockName(id)}
      hits={block && numbered ? block.reads.memory + block.reads.disk : 0}
      first={partition === 0}
      tip={<BlockTip id={id} />}
      aria-label={`${title} block ${partition}, ${STATE_WORDS[state]}`}
      data-tile="partition"
      data-dataset={title}
      data-partition={partition}
      data-executor={block?.copies.map((copy) => copy.executorId).join(" ") ?? ""}
    >
      {numbered && !crossed && <span>{partition}</span>}
    </Tile>
  );
});
