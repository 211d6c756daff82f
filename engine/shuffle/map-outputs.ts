import type { ExecutorId } from "../events/events.ts";
import type { MapOutput, MapSegment } from "../executor/protocol.ts";
import type { Shuffle, ShuffleIndex, ShuffleRange } from "../scheduler/lineage.ts";
import { removeMapOutput } from "./map-files.ts";

interface Registered extends MapOutput {
  readonly executorId: ExecutorId;
  /** Running totals of the index, one longer than it. */
  readonly rowOffsets: Float64Array;
  readonly byteOffsets: Float64Array;
}

/** Where each shuffle's map outputs are. A shuffle's files go when nothing can reach it any more. */
export class MapOutputs {
  private readonly shuffles = new Map<number, Map<number, Registered>>();
  private readonly unreachable = new FinalizationRegistry<number>((shuffleId) => {
    for (const { file } of this.shuffles.get(shuffleId)?.values() ?? []) removeMapOutput(file);
    this.shuffles.delete(shuffleId);
  });

  track(shuffle: Shuffle): void {
    this.shuffles.set(shuffle.id, new Map());
    this.unreachable.register(shuffle, shuffle.id);
  }

  register(shuffle: Shuffle, mapIndex: number, executorId: ExecutorId, output: MapOutput): void {
    const outputs = this.outputsOf(shuffle);
    // A task may be reading the earlier attempt's file, so that is the one to keep.
    if (outputs.has(mapIndex)) return removeMapOutput(output.file);
    outputs.set(mapIndex, {
      ...output,
      executorId,
      rowOffsets: offsets(output.rows),
      byteOffsets: offsets(output.bytes),
    });
  }

  missing(shuffle: Shuffle): number[] {
    const outputs = this.outputsOf(shuffle);
    return Array.from({ length: shuffle.parent.numPartitions }, (_, index) => index).filter(
      (index) => !outputs.has(index),
    );
  }

  isComplete(shuffle: Shuffle): boolean {
    return this.outputsOf(shuffle).size === shuffle.parent.numPartitions;
  }

  /** Each map task's index, in order. */
  indexes(shuffle: Shuffle): ShuffleIndex[] {
    return [...this.outputsOf(shuffle)].sort(([a], [b]) => a - b).map(([, { rows, bytes }]) => ({ rows, bytes }));
  }

  /** The non-empty pieces of a range, or null if any output that it needs is missing. */
  segments(shuffle: Shuffle, range: ShuffleRange): MapSegment[] | null {
    const { start, end, mapStart = 0, mapEnd = shuffle.parent.numPartitions } = range;
    const outputs = this.outputsOf(shuffle);
    const segments: MapSegment[] = [];
    for (let mapIndex = mapStart; mapIndex < mapEnd; mapIndex++) {
      const output = outputs.get(mapIndex);
      if (output === undefined) return null;
      const { file, fileBytes, executorId, rowOffsets, byteOffsets } = output;
      const rowOffset = rowOffsets[start] ?? 0;
      const byteOffset = byteOffsets[start] ?? 0;
      const rows = (rowOffsets[end] ?? 0) - rowOffset;
      const bytes = (byteOffsets[end] ?? 0) - byteOffset;
      if (rows > 0)
        segments.push({ file, fileBytes, executorId, mapIndex, start, end, rows, bytes, rowOffset, byteOffset });
    }
    return segments;
  }

  /** Gives whether any of the files was still counted on. */
  forgetFiles(shuffleId: number, files: readonly string[]): boolean {
    const outputs = this.shuffles.get(shuffleId) ?? new Map<number, Registered>();
    const before = outputs.size;
    for (const [mapIndex, { file }] of outputs) if (files.includes(file)) outputs.delete(mapIndex);
    for (const file of files) removeMapOutput(file);
    return outputs.size < before;
  }

  forgetExecutor(executorId: ExecutorId): void {
    for (const outputs of this.shuffles.values()) {
      for (const [mapIndex, output] of outputs) if (output.executorId === executorId) outputs.delete(mapIndex);
    }
  }

  private outputsOf(shuffle: Shuffle): Map<number, Registered> {
    const outputs = this.shuffles.get(shuffle.id);
    if (outputs === undefined) throw new Error(`Shuffle ${shuffle.id} belongs to another session.`);
    return outputs;
  }
}

function offsets(sizes: Float64Array): Float64Array {
  const totals = new Float64Array(sizes.length + 1);
  sizes.forEach((size, index) => (totals[index + 1] = (totals[index] ?? 0) + size));
  return totals;
}
