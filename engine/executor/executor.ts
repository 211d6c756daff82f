import assert from "node:assert";
import { setTimeout } from "node:timers/promises";
import type { BlockCopy, BlockId, ExecutorId } from "../events/events.ts";
import { BlockManager } from "../storage/block-manager.ts";
import type { Holder } from "../storage/block-store.ts";
import { CleanUps } from "./clean-ups.ts";
import { Kernels } from "./kernels.ts";
import type {
  BlockOwner,
  DriverCalls,
  ExecutorCalls,
  ExecutorOptions,
  Replica,
  StageCode,
  TaskOutcome,
  TaskPlan,
} from "./protocol.ts";
import { runTask } from "./run-task.ts";
import { RunningTask, type Services } from "./running-task.ts";

const MIB = 1024 * 1024;
/** The wait for work to unwind is counted in steps, so that a later task's long computation uses up only one. */
const UNWIND_STEPS = 50;
const UNWIND_STEP_MS = 100;

/** One worker thread's side of the cluster: its tasks, memory, blocks and kernels. */
export class Executor implements ExecutorCalls {
  private readonly services: Services;
  private readonly tasks = new Map<number, RunningTask>();
  private readonly codes = new Map<number, StageCode>();
  private readonly unfinished = new Set<Promise<unknown>>();
  private readonly closing = new AbortController();

  constructor(options: ExecutorOptions, driver: DriverCalls) {
    const { executorId, scratch, regions, unrollBytes, cores, heapBytes } = options;
    const reportMemory = (): void => this.reportMemory();
    const blocks = new BlockManager({
      executorId,
      folder: scratch,
      regions,
      unrollBytes,
      emit: (event) => driver.emit(event),
      onMemoryChange: reportMemory,
    });
    const batchBytes = Math.floor(Math.min(32 * MIB, Math.max(MIB / 4, regions.onHeap.bytes / cores / 8)));
    const kernels = new Kernels({ scratch, cores, heapBytes, batchBytes }, options.loading);
    this.services = { options, driver, blocks, kernels, reportMemory };
  }

  /** The task that printing is put down to. Tasks that interleave nearly always belong to one cell. */
  get latestTaskId(): number | null {
    return [...this.tasks.keys()].at(-1) ?? null;
  }

  async runTask(plan: TaskPlan, sent: StageCode | null): Promise<TaskOutcome> {
    if (sent !== null) this.codes.set(plan.codeId, sent);
    const code = this.codes.get(plan.codeId);
    assert(code && plan.splits[0], "a task arrived without its stage's code");
    const task = new RunningTask(plan.taskId, plan.splits[0].partition, this.services);
    this.tasks.set(task.id, task);
    try {
      return await this.track(runTask(plan, code, task, this.services));
    } finally {
      this.tasks.delete(task.id);
    }
  }

  killTask(taskId: number): void {
    this.tasks.get(taskId)?.kill();
  }

  async recover(): Promise<boolean> {
    // There is no telling whose code was broken off, so every task here starts again.
    for (const task of this.tasks.values()) task.kill();
    const unwound = Promise.allSettled([...this.unfinished, this.services.blocks.memory.answered()]).then(() => true);
    for (let step = 0; step < UNWIND_STEPS; step++) {
      if (await Promise.race([unwound, setTimeout(UNWIND_STEP_MS, false)])) return true;
    }
    return false;
  }

  forgetCode(codeId: number): void {
    this.codes.delete(codeId);
  }

  exportBlock(block: BlockId, file: string, readerId: ExecutorId): Promise<boolean> {
    return this.forPeer((holder) => this.services.blocks.export(block, file, readerId, holder));
  }

  async storeReplica({ block, level, format, file }: Replica): Promise<void> {
    const spec = { block, level, format: await this.services.kernels.format(format) };
    await this.forPeer((holder) => this.services.blocks.storeReplica(spec, file, holder));
  }

  removeBlocks(owner: BlockOwner): Promise<void> {
    const isOwned = (block: BlockId): boolean =>
      block.kind === "rdd"
        ? "rddId" in owner && owner.rddId === block.rddId
        : "broadcastId" in owner && owner.broadcastId === block.broadcastId;
    return this.track(this.services.blocks.remove(isOwned));
  }

  listBlocks(): { block: BlockId; copy: BlockCopy }[] {
    const held = this.services.blocks.store.all().filter((entry) => entry.isHeld);
    return held.map(({ spec, copy }) => ({ block: spec.block, copy }));
  }

  warmUp(): Promise<void> {
    return this.services.kernels.load([{ kernel: "columns" }]);
  }

  async close(): Promise<void> {
    this.closing.abort();
    for (const task of this.tasks.values()) task.kill();
    await this.services.kernels.close();
  }

  private track<T>(work: Promise<T>): Promise<T> {
    this.unfinished.add(work);
    return work.finally(() => this.unfinished.delete(work));
  }

  private async forPeer<T>(work: (holder: Holder) => Promise<T>): Promise<T> {
    const cleanUps = new CleanUps();
    try {
      const { signal } = this.closing;
      return await this.track(work({ id: null, task: null, signal, onEnd: (cleanUp) => cleanUps.add(cleanUp) }));
    } finally {
      await cleanUps.run();
    }
  }

  private reportMemory(): void {
    const { onHeap, offHeap } = this.services.blocks.memory.pools;
    const holders = [...this.tasks.values()].flatMap(({ id, memory }) =>
      memory.accounts
        .filter(({ bytes }) => bytes > 0)
        .map(({ operator, mode, bytes }) => ({ taskId: id, operator, mode, bytes })),
    );
    this.services.driver.emit({
      type: "memoryChanged",
      executorId: this.services.options.executorId,
      storage: { onHeap: onHeap.storageUsed, offHeap: offHeap.storageUsed },
      execution: { onHeap: onHeap.executionUsed, offHeap: offHeap.executionUsed },
      holders,
    });
  }
}
