import { type ReactNode, useState } from "react";
import type { Executor } from "../../../engine/events/state/index.ts";
import { executorName } from "../../charts/text.ts";
import type { Looks } from "../looks.ts";
import { TileGroup } from "../tiles/tile-group.tsx";
import { boxStyle } from "./box-style.ts";
import type { Geometry } from "./geometry.ts";
import { GhostTile } from "./ghost-tile.tsx";
import styles from "./lanes.module.css";
import { PieceTile } from "./piece-tile.tsx";
import { memoryLanes, shelfBox } from "./pieces.ts";
import { advance, type Ghost, stillScene } from "./scene.ts";
import { ShelfCaption } from "./shelf-caption.tsx";

interface LanesProps {
  readonly executor: Executor;
  readonly geometry: Geometry;
  readonly looks: Looks;
}

/** An executor's memory, and its disk as a shelf beneath. They share one box, since blocks travel between them. */
export function Lanes({ executor, geometry, looks }: LanesProps): ReactNode {
  const [scene, setScene] = useState(() => stillScene(executor, geometry));
  if (scene.executor !== executor || scene.geometry !== geometry) {
    setScene(advance(scene, executor, geometry));
    return null;
  }
  const dismiss = (gone: Ghost): void => {
    setScene((latest) => ({ ...latest, ghosts: latest.ghosts.filter((ghost) => ghost !== gone) }));
  };

  const lanes = memoryLanes(executor, geometry);
  const shelf = shelfBox(executor, geometry);
  const heapName = lanes.length > 1 ? "Heap" : "Memory";
  return (
    <TileGroup
      className={styles.lanes}
      style={{ height: shelf.y + shelf.height }}
      data-evicting={scene.ghosts.length > 0 || undefined}
      aria-label={`Memory and disk of ${executorName(executor.executorId)}`}
    >
      {lanes.map((lane) => (
        <div key={lane.mode} className={styles.memory} style={boxStyle(lane)}>
          <span className={styles.name}>{lane.mode === "onHeap" ? heapName : "Off-heap"}</span>
          {lane.lineX !== null && <span className={styles.line} style={{ left: lane.lineX }} />}
        </div>
      ))}
      <div className={styles.shelf} style={boxStyle(shelf)}>
        <span className={styles.name}>Disk</span>
      </div>
      <ShelfCaption shelf={shelf} disk={executor.disk} pieces={scene.pieces} looks={looks} />
      {scene.pieces.map((piece, index) => (
        <PieceTile
          key={piece.key}
          piece={piece}
          entrance={scene.entrances.get(piece.key)}
          executorId={executor.executorId}
          looks={looks}
          first={index === 0}
        />
      ))}
      {scene.ghosts.map((ghost) => (
        <GhostTile key={ghost.key} ghost={ghost} looks={looks} onGone={() => dismiss(ghost)} />
      ))}
    </TileGroup>
  );
}
