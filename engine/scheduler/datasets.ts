import type { BlockCopy, BlockId } from "../events/events.ts";
import { type Level, plainLevel } from "../events/level.ts";
import { currentScope } from "../host/run-scope.ts";
import type { DatasetMark, Datasets } from "./backend.ts";
import type { EventBus } from "./event-bus.ts";
import type { Executors } from "./executors.ts";

export class MarkedDatasets implements Datasets {
  private readonly levels = new Map<number, Level>();

  constructor(
    private readonly events: EventBus,
    private readonly executors: Executors,
  ) {}

  mark({ rddId, api, name, level, numPartitions }: DatasetMark): void {
    if (!level.useDisk && !level.useMemory) return;
    this.levels.set(rddId, plainLevel(level));
    const { runId } = currentScope();
    this.events.emit({ type: "datasetMarked", rddId, api, name, level: plainLevel(level), numPartitions, runId });
  }

  update(rddId: number, change: { name?: string; label?: string; level?: Level; numPartitions?: number }): void {
    if (!this.levels.has(rddId)) return;
    const level = change.level && plainLevel(change.level);
    if (level) this.levels.set(rddId, level);
    this.events.emit({ type: "datasetUpdated", rddId, ...change, ...(level && { level }) });
  }

  levelOf(rddId: number): Level | undefined {
    return this.levels.get(rddId);
  }

  blocksOf(rddId: number): ReadonlyMap<number, BlockCopy> {
    return this.executors.directory.blocksOf(rddId);
  }

  async unpersist(rddId: number): Promise<void> {
    if (!this.levels.delete(rddId)) return;
    await this.executors.removeBlocks({ rddId });
    this.events.emit({ type: "datasetUnpersisted", rddId });
  }

  /** A task of a cancelled job can store a block after its dataset was unpersisted. */
  removeIfUnmarked(block: BlockId): void {
    if (block.kind === "rdd" && !this.levels.has(block.rddId)) void this.executors.removeBlocks({ rddId: block.rddId });
  }
}
