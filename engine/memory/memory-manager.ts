import type { BlockId, EvictionCause, MemoryMode, Region } from "../events/events.ts";
import { Pools } from "./pools.ts";

/** Frees at least `bytes` of storage by `releaseStorage`, or nothing at all. */
export type Evict = (mode: MemoryMode, bytes: number, cause: EvictionCause) => Promise<void>;

export interface StorageRequest {
  readonly mode: MemoryMode;
  readonly bytes: number;
  readonly block: BlockId;
  readonly taskId: number | null;
}

export interface StorageRefusal {
  readonly cause: "largerThanRegion" | "nothingToEvict";
  readonly freeBytes: number;
}

export interface ExecutionRequest {
  readonly mode: MemoryMode;
  readonly bytes: number;
  readonly taskId: number;
  readonly operator: string;
  readonly signal: AbortSignal;
}

/**
 * Spark's unified policy. Storage borrows whatever execution is not using and never takes more.
 * Execution takes free storage memory, then evicts blocks until storage is down to its protected
 * size. Of N tasks, each may have 1/N of what execution can get, and waits while it cannot get 1/2N.
 *
 * Eviction writes files, so requests take turns. Releases need no turn: they only add free memory.
 */
export class MemoryManager {
  readonly pools: Readonly<Record<MemoryMode, Pools>>;
  private turn: Promise<unknown> = Promise.resolve();
  private waiters: (() => void)[] = [];
  private readonly stalled = new Set<number>();

  constructor(
    regions: Readonly<Record<MemoryMode, Region>>,
    private readonly evict: Evict,
  ) {
    this.pools = { onHeap: new Pools(regions.onHeap), offHeap: new Pools(regions.offHeap) };
  }

  /** Gives null when the memory is granted. */
  acquireStorage({ mode, bytes, block, taskId }: StorageRequest): Promise<StorageRefusal | null> {
    const pools = this.pools[mode];
    return this.inTurn(async () => {
      const freeBytes = pools.free;
      if (bytes > pools.region.bytes - pools.executionUsed) return { cause: "largerThanRegion", freeBytes };
      pools.moveLine(Math.min(pools.executionFree, Math.max(0, bytes - pools.storageFree)));
      if (bytes > pools.storageFree) {
        const cause: EvictionCause = { by: { kind: "storage", block }, taskId, requestedBytes: bytes, freeBytes };
        await this.evict(mode, bytes - pools.storageFree, cause);
      }
      if (bytes > pools.storageFree) return { cause: "nothingToEvict", freeBytes };
      pools.addStorage(bytes);
      return null;
    });
  }

  releaseStorage(mode: MemoryMode, bytes: number): void {
    this.pools[mode].addStorage(-bytes);
    this.wake();
  }

  /** Gives the bytes granted, which may be fewer than were asked for. */
  async acquireExecution(request: ExecutionRequest): Promise<number> {
    for (;;) {
      const outcome = await this.inTurn(() => this.tryExecution(request));
      if (typeof outcome === "number") return outcome;
      await outcome.change;
    }
  }

  releaseExecution(mode: MemoryMode, taskId: number, bytes: number): void {
    this.pools[mode].addExecution(taskId, -bytes);
    this.wake();
  }

  /** Notes that a task is waiting for another, so that the other never waits for its memory in turn. */
  async whileStalled(taskId: number, wait: Promise<void>): Promise<void> {
    this.stalled.add(taskId);
    this.wake();
    await wait;
    this.stalled.delete(taskId);
  }

  /** Settles when the requests so far have had their turn. */
  async answered(): Promise<void> {
    await this.turn;
  }

  /** Has waiting requests look again, as they must when their task is killed. */
  wake(): void {
    for (const waiter of this.waiters.splice(0)) waiter();
  }

  private async tryExecution(request: ExecutionRequest): Promise<number | { change: Promise<void> }> {
    const { mode, bytes, taskId, signal } = request;
    const pools = this.pools[mode];
    signal.throwIfAborted();
    await this.growExecutionPool(request);
    signal.throwIfAborted();

    const held = pools.executionByTask.get(taskId) ?? 0;
    pools.executionByTask.set(taskId, held);
    const tasks = [...pools.executionByTask];
    const reachable = pools.region.bytes - Math.min(pools.storageUsed, pools.region.protectedBytes);
    const most = Math.floor(reachable / tasks.length);
    const least = Math.floor(pools.executionSize / (2 * tasks.length));
    const grant = Math.min(bytes, Math.max(0, most - held), pools.executionFree);
    const anotherMayRelease = tasks.some(([other, size]) => other !== taskId && size > 0 && !this.stalled.has(other));
    if (grant < bytes && held + grant < least && anotherMayRelease) {
      return { change: new Promise((resolve) => this.waiters.push(resolve)) };
    }
    pools.addExecution(taskId, grant);
    return grant;
  }

  private async growExecutionPool({ mode, bytes, taskId, operator }: ExecutionRequest): Promise<void> {
    const pools = this.pools[mode];
    const reclaimable = Math.max(pools.storageFree, pools.storageSize - pools.region.protectedBytes);
    const wanted = Math.min(bytes - pools.executionFree, reclaimable);
    if (wanted <= 0) return;
    if (wanted <= pools.storageFree) return pools.moveLine(-wanted);
    const by = { kind: "execution", operator } as const;
    await this.evict(mode, wanted - pools.storageFree, { by, taskId, requestedBytes: bytes, freeBytes: pools.free });
    // Blocks go whole, so this can be more than was wanted.
    pools.moveLine(-pools.storageFree);
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.turn.then(work);
    this.turn = done.catch(() => {});
    return done;
  }
}
