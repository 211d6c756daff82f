import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { Packed } from "../closure/sendable.ts";
import { unpack } from "../closure/unpack.ts";
import { emptyMetrics, type MemoryMode } from "../events/events.ts";
import { LEVELS } from "../events/level.ts";
import { TaskMemory } from "../memory/task-memory.ts";
import type { BroadcastData } from "../scheduler/lineage.ts";
import type { BlockManager } from "../storage/block-manager.ts";
import { broadcastDestroyed, SharedVariables } from "../values/shared-variables.ts";
import { CleanUps } from "./clean-ups.ts";
import type { Reservation, Task } from "./kernel.ts";
import type { Kernels } from "./kernels.ts";
import type { DriverCalls, ExecutorOptions } from "./protocol.ts";
import { resultTooLarge } from "./task-error.ts";

/** The longest that a task computes before it lets messages and other tasks in. */
const TIME_SLICE_MS = 8;

/** The parts of an executor that its tasks use. */
export interface Services {
  readonly options: ExecutorOptions;
  readonly driver: DriverCalls;
  readonly blocks: BlockManager;
  readonly kernels: Kernels;
  readonly reportMemory: () => void;
}

export class RunningTask implements Task {
  readonly task = this;
  readonly metrics = emptyMetrics();
  readonly memory: TaskMemory;
  readonly variables = new SharedVariables(this);
  private readonly controller = new AbortController();
  readonly signal = this.controller.signal;
  private readonly cleanUps = new CleanUps();
  private readonly started = performance.now();
  private sliceStarted = this.started;
  private files = 0;

  constructor(
    readonly id: number,
    readonly partition: number,
    private readonly services: Services,
  ) {
    this.memory = new TaskMemory(services.blocks.memory, id, this.signal, services.reportMemory);
  }

  async pause(): Promise<void> {
    if (performance.now() - this.sliceStarted > TIME_SLICE_MS) {
      await setImmediate();
      this.sliceStarted = performance.now();
    }
    this.signal.throwIfAborted();
    // Checked here so that a huge collect ends before it has filled the heap.
    const limit = this.services.options.maxResultBytes;
    if (limit > 0 && this.metrics.resultSize > limit) throw resultTooLarge(this.metrics.resultSize, limit);
  }

  reserve(operator: string, spill?: () => Promise<void>, mode?: MemoryMode): Reservation {
    const usual = this.services.options.regions.offHeap.bytes > 0 ? "offHeap" : "onHeap";
    return this.memory.reserve(operator, mode ?? usual, spill);
  }

  tempFile(suffix: string): string {
    const file = join(this.services.options.scratch, `temp_${this.id}_${this.files++}${suffix}`);
    this.onEnd(() => rmSync(file, { force: true, recursive: true }));
    return file;
  }

  recordSpill(operator: string, memoryBytes: number, diskBytes: number): void {
    this.signal.throwIfAborted();
    this.metrics.memoryBytesSpilled += memoryBytes;
    this.metrics.diskBytesSpilled += diskBytes;
    const { executorId } = this.services.options;
    this.services.driver.emit({ type: "spilled", executorId, taskId: this.id, operator, memoryBytes, diskBytes });
  }

  async *broadcast<Batch>(data: BroadcastData): AsyncIterable<Batch> {
    const format = await this.services.kernels.format(data.format);
    async function* read(): AsyncIterable<unknown> {
      if (!data.files.every(existsSync)) throw broadcastDestroyed(data.id);
      for (const file of data.files) yield* format.readFile(file);
    }
    const spec = { block: { kind: "broadcast", broadcastId: data.id }, level: LEVELS.MEMORY_AND_DISK, format } as const;
    const { batches } = await this.services.blocks.getOrStore(spec, read, "broadcast", this);
    yield* batches as AsyncIterable<Batch>;
  }

  async unpack<T>(packed: Packed): Promise<T> {
    // A copy, so that what one task does to captured data never shows in the next.
    return (await unpack(structuredClone(packed), (reference) => this.variables.revive(reference))) as T;
  }

  onEnd(cleanUp: () => void | Promise<void>): void {
    this.cleanUps.add(cleanUp);
  }

  kill(): void {
    this.controller.abort();
    this.services.blocks.memory.wake();
  }

  async end(): Promise<void> {
    this.variables.close();
    await this.cleanUps.run();
    this.memory.releaseAll();
    this.metrics.peakExecutionMemory = this.memory.peak;
    this.metrics.executorRunTime = performance.now() - this.started;
  }
}
