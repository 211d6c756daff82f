// Works out how pieces move, by comparing an executor with how it was last drawn.
import { type Executor, type Resident, rowAt } from "../../../engine/events/state/index.ts";
import type { Geometry } from "./geometry.ts";
import { type Box, type Piece, pieceKey, piecesOf } from "./pieces.ts";

/** With more changes than this in one frame, the picture jumps to the latest state. */
const BURST = 16;

export interface Entrance {
  readonly motion: "grow" | "rise" | "land" | "drop";
  readonly from: Box;
}

/** The image of a block that has left memory. Without a place on the shelf to go to, it is crossed out. */
export interface Ghost {
  readonly key: string;
  readonly resident: Resident;
  readonly from: Box;
  readonly to: Box | null;
}

export interface Scene {
  readonly executor: Executor;
  readonly geometry: Geometry;
  readonly pieces: readonly Piece[];
  /** By piece key. An entrance plays once, when its piece first appears. */
  readonly entrances: ReadonlyMap<string, Entrance>;
  readonly ghosts: readonly Ghost[];
}

type Pieces = ReadonlyMap<string, Piece>;

export function stillScene(executor: Executor, geometry: Geometry): Scene {
  return { executor, geometry, pieces: piecesOf(executor, geometry), entrances: new Map(), ghosts: [] };
}

function entranceOf(piece: Piece, before: Pieces, last: Executor): Entrance | null {
  const { content } = piece;
  const sliver = { ...piece, x: content.kind === "execution" ? piece.x + piece.width : piece.x, width: 0 };
  if (content.kind === "spill") {
    const task = [...before.values()].find(
      (old) => old.content.kind === "execution" && old.content.taskId === content.taskId,
    );
    return { motion: "drop", from: { ...piece, y: task?.y ?? 0 } };
  }
  if (!("resident" in content)) return { motion: "grow", from: sliver };
  // A block that was there already, in a stretch of tiny ones, has not moved.
  if (content.resident.arrival < last.nextArrival) return null;
  const twin = before.get(pieceKey(content.kind === "memory" ? "disk" : "memory", content.resident));
  if (!twin) return { motion: "grow", from: sliver };
  return { motion: content.kind === "memory" ? "rise" : "land", from: twin };
}

function ghostOf(old: Piece, after: Pieces, executor: Executor): Ghost[] {
  if (old.content.kind !== "memory" || old.count > 1) return [];
  const { resident } = old.content;
  if (rowAt(executor.memory, resident.arrival)) return [];
  return [{ key: `ghost ${resident.arrival}`, resident, from: old, to: after.get(pieceKey("disk", resident)) ?? null }];
}

function byKey(pieces: readonly Piece[]): Pieces {
  return new Map(pieces.map((piece) => [piece.key, piece]));
}

export function advance(scene: Scene, executor: Executor, geometry: Geometry): Scene {
  const next = stillScene(executor, geometry);
  const [before, after] = [byKey(scene.pieces), byKey(next.pieces)];
  const arrived = next.pieces.filter((piece) => !before.has(piece.key));
  const left = scene.pieces.filter((piece) => !after.has(piece.key));
  if (arrived.length + left.length > BURST) return next;

  const entrances = new Map([...scene.entrances].filter(([key]) => after.has(key)));
  for (const piece of arrived) {
    const entrance = entranceOf(piece, before, scene.executor);
    if (entrance) entrances.set(piece.key, entrance);
  }
  const ghosts = [...scene.ghosts, ...left.flatMap((piece) => ghostOf(piece, after, executor))].slice(-BURST);
  return { ...next, entrances, ghosts };
}
