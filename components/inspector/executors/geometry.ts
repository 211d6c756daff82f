// The scales that all executors share, so that their lanes can be compared.
import { max } from "d3";
import type { MemoryMode } from "../../../engine/events/events.ts";
import type { Executor } from "../../../engine/events/state/index.ts";
import { sumOf } from "../../../engine/events/sum.ts";

export const LANE_GAP = 4;
export const SHELF_HEIGHT = 20;
/** Room on a shelf for the total beside its blocks, or beside its spill files. */
const CAPTION_WIDTH = 68;

export interface Geometry {
  readonly width: number;
  /** The bytes that a memory lane's full width stands for. */
  readonly extent: number;
  /** How many times smaller than memory the shelves are drawn: a power of two. */
  readonly shelfShrink: number;
  readonly laneHeight: number;
}

export function modesOf(executor: Executor): MemoryMode[] {
  return executor.regions.offHeap.bytes > 0 ? ["onHeap", "offHeap"] : ["onHeap"];
}

export function largestRegion(executors: readonly Executor[]): number {
  return max(executors, ({ regions }) => Math.max(regions.onHeap.bytes, regions.offHeap.bytes)) ?? 0;
}

/** An extent that the blocks would fill well, in powers of two so that it seldom changes. */
export function closeExtent(executors: readonly Executor[]): number | null {
  const most = max(executors, ({ stored, diskBytes }) => Math.max(stored.onHeap, stored.offHeap, diskBytes)) ?? 0;
  const extent = 2 ** Math.ceil(Math.log2(most * 1.2));
  return most > 0 && extent <= largestRegion(executors) / 4 ? extent : null;
}

export function shelfShrink(executors: readonly Executor[], width: number, extent: number): number {
  const needs = executors.map(({ diskBytes, spillFiles }) => {
    const captions = Number(diskBytes > 0) + Number(spillFiles.length > 0);
    const room = Math.max(width - captions * CAPTION_WIDTH, width / 2) / width;
    return (diskBytes + sumOf(spillFiles, (file) => file.diskBytes)) / (extent * room);
  });
  return 2 ** Math.ceil(Math.log2(Math.max(1, ...needs)));
}

/** Lanes share what the panel's height leaves them, between the heights of one line of text and a roomy two. */
export function laneHeight(lanes: number, panelHeight: number): number {
  return Math.max(24, Math.min(52, Math.round((panelHeight * 0.13) / Math.max(2, lanes))));
}
