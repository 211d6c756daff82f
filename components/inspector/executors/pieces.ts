// Turns an executor into the rectangles of its lanes.
import { blockName, type MemoryMode } from "../../../engine/events/events.ts";
import { type Executor, type Medium, type Resident, rowsOf } from "../../../engine/events/state/index.ts";
import { type Geometry, LANE_GAP, modesOf, SHELF_HEIGHT } from "./geometry.ts";
import { layLane, type Stretch } from "./lane-layout.ts";

const GAP = 2;

export interface Box {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

export type Content =
  | { readonly kind: Medium; readonly resident: Resident }
  | { readonly kind: "unrolling" }
  | { readonly kind: "execution"; readonly taskId: number; readonly operator: string }
  | { readonly kind: "spill"; readonly taskId: number; readonly operator: string };

export interface Piece extends Box {
  /** The same for as long as the thing stays in its lane. */
  readonly key: string;
  readonly content: Content;
  /** Over 1 when it stands for several things that are too small to draw, of which `content` is the first. */
  readonly count: number;
  readonly bytes: number;
  /** Where the protected line crosses its lane. */
  readonly lineX: number | null;
}

interface Item {
  readonly key: string;
  readonly content: Content;
  readonly bytes: number;
}

export interface Lane extends Box {
  readonly mode: MemoryMode;
  /** Null when it lies past the lane's end. */
  readonly lineX: number | null;
}

export function memoryLanes(executor: Executor, { width, extent, laneHeight }: Geometry): Lane[] {
  return modesOf(executor).map((mode, index) => {
    const { bytes, protectedBytes } = executor.regions[mode];
    const lineX = protectedBytes <= extent ? (protectedBytes / extent) * width : null;
    const y = index * (laneHeight + LANE_GAP);
    return { mode, x: 0, y, width: Math.min(1, bytes / extent) * width, height: laneHeight, lineX };
  });
}

export function shelfBox(executor: Executor, { width, laneHeight }: Geometry): Box {
  return { x: 0, y: modesOf(executor).length * (laneHeight + LANE_GAP), width, height: SHELF_HEIGHT };
}

export function pieceKey(medium: Medium, resident: Resident): string {
  return `${medium} ${blockName(resident.block)}`;
}

function residentItems(executor: Executor, kind: Medium, mode?: MemoryMode): Item[] {
  return rowsOf(executor[kind])
    .filter((resident) => mode === undefined || resident.mode === mode)
    .map((resident) => ({ key: pieceKey(kind, resident), content: { kind, resident }, bytes: resident.bytes }));
}

function kindOf({ content }: Item): unknown {
  if (!("resident" in content)) return content.kind;
  return content.resident.block.kind === "rdd" ? content.resident.block.rddId : "broadcast";
}

function place(stretch: Stretch<Item>, lane: Box & Partial<Lane>, from: "left" | "right"): Piece {
  const { first, count, bytes, start } = stretch;
  const width = stretch.width - Math.min(GAP, stretch.width / 4);
  const x = from === "left" ? start : lane.width - start - width;
  return { ...first, count, bytes, x, y: lane.y, width, height: lane.height, lineX: lane.lineX ?? null };
}

function memoryPieces(executor: Executor, lane: Lane, { width, extent }: Geometry): Piece[] {
  const { mode } = lane;
  // A close-up shows only the left end of the region, and only blocks.
  const whole = executor.regions[mode].bytes <= extent;
  const storage = residentItems(executor, "memory", mode);
  if (whole && executor.unrolling[mode] > 0) {
    storage.push({ key: `unrolling ${mode}`, content: { kind: "unrolling" }, bytes: executor.unrolling[mode] });
  }
  const execution = executor.holders
    .filter((holder) => whole && holder.mode === mode && holder.bytes > 0)
    .map(({ taskId, operator, bytes }, index, all): Item => {
      const twins = all.slice(0, index).filter((other) => other.taskId === taskId && other.operator === operator);
      const key = `execution ${mode} ${taskId} ${operator} ${twins.length}`;
      return { key, content: { kind: "execution", taskId, operator }, bytes };
    });
  return [
    ...layLane(storage, width / extent, kindOf).map((stretch) => place(stretch, lane, "left")),
    ...layLane(execution, width / extent, kindOf).map((stretch) => place(stretch, lane, "right")),
  ];
}

function shelfPieces(executor: Executor, geometry: Geometry): Piece[] {
  const shelf = shelfBox(executor, geometry);
  const scale = geometry.width / geometry.extent / geometry.shelfShrink;
  const files = executor.spillFiles.map(({ seq, taskId, operator, diskBytes }): Item => {
    return { key: `spill ${seq}`, content: { kind: "spill", taskId, operator }, bytes: diskBytes };
  });
  return [
    ...layLane(residentItems(executor, "disk"), scale, kindOf).map((stretch) => place(stretch, shelf, "left")),
    ...layLane(files, scale, kindOf).map((stretch) => place(stretch, shelf, "right")),
  ];
}

export function piecesOf(executor: Executor, geometry: Geometry): Piece[] {
  const inMemory = memoryLanes(executor, geometry).flatMap((lane) => memoryPieces(executor, lane, geometry));
  return [...inMemory, ...shelfPieces(executor, geometry)];
}
