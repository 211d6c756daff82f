import type { ReactNode } from "react";
import { blockName, type ExecutorId } from "../../../engine/events/events.ts";
import { formatSize } from "../../../engine/events/size.ts";
import type { Fill } from "../../charts/fill.ts";
import { swatchStyle } from "../../charts/swatch.ts";
import { type Looks, lookOf } from "../looks.ts";
import { BlockTip } from "../tiles/block-tip.tsx";
import { Tile } from "../tiles/tile.tsx";
import { Tip } from "../tiles/tooltip.tsx";
import { boxStyle } from "./box-style.ts";
import styles from "./lanes.module.css";
import { PieceLabel } from "./piece-label.tsx";
import { pieceText } from "./piece-text.ts";
import type { Piece } from "./pieces.ts";
import type { Entrance } from "./scene.ts";

interface PieceTileProps {
  readonly piece: Piece;
  readonly entrance: Entrance | undefined;
  readonly executorId: ExecutorId;
  readonly looks: Looks;
  readonly first: boolean;
}

function fillOf({ content, count }: Piece): Fill {
  return content.kind === "memory" && count === 1 && content.resident.both ? "both" : content.kind;
}

export function PieceTile({ piece, entrance, executorId, looks, first }: PieceTileProps): ReactNode {
  const { content, count, bytes } = piece;
  const resident = "resident" in content ? content.resident : undefined;
  const look = resident && lookOf(looks, resident.block);
  const swatch = look?.swatch ?? null;
  const block = count === 1 ? resident?.block : undefined;
  const { labels, title, sentence } = pieceText(piece, look?.title ?? "");
  return (
    <Tile
      className={styles.piece}
      style={{ ...swatchStyle(swatch), ...boxStyle(piece), ...(entrance && boxStyle(entrance.from, "from-")) }}
      fill={fillOf(piece)}
      block={block && blockName(block)}
      hits={block && resident ? resident.reads : 0}
      first={first}
      tipBelow={content.kind === "disk" || content.kind === "spill"}
      tip={
        block ? (
          <BlockTip id={block} />
        ) : (
          <Tip title={title}>
            <p>{sentence}</p>
          </Tip>
        )
      }
      aria-label={`${title}, ${resident ? sentence : formatSize(bytes)}`}
      data-motion={entrance?.motion}
      data-tile={content.kind}
      data-dataset={look?.title}
      data-partition={block?.kind === "rdd" ? block.partition : undefined}
      data-executor={executorId}
      data-bytes={bytes}
    >
      <PieceLabel piece={piece} labels={labels} swatch={swatch} />
    </Tile>
  );
}
