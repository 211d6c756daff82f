import { linkSync } from "node:fs";
import type { BlockEvent, BlockId, EvictionCause, ExecutorId, MemoryMode, Region } from "../events/events.ts";
import { MemoryManager } from "../memory/memory-manager.ts";
import { type BlockSpec, BlockStore, type Entry, type Holder, modeOf } from "./block-store.ts";
import { unroll } from "./unroll.ts";

type Batches = AsyncIterable<unknown>;
type StoreCause = Extract<BlockEvent, { type: "blockStored" }>["cause"];

export interface Opened {
  readonly batches: Batches;
  readonly outcome: { readonly kind: "read"; readonly bytes: number } | { readonly kind: "stored" | "notKept" };
}

export interface BlockManagerOptions {
  readonly executorId: ExecutorId;
  readonly folder: string;
  readonly regions: Readonly<Record<MemoryMode, Region>>;
  readonly unrollBytes: number;
  emit(event: BlockEvent): void;
  onMemoryChange(): void;
}

/**
 * Decides where an executor's blocks live. A block goes to memory if its level allows and it fits,
 * else whole to disk if its level allows, else it is not kept; the task gets its rows either way.
 * A victim follows its own level. A block read from disk returns to memory if it can, and stays on disk.
 */
export class BlockManager {
  readonly memory: MemoryManager;
  readonly store: BlockStore;

  constructor(private readonly options: BlockManagerOptions) {
    this.store = new BlockStore(options.folder);
    this.memory = new MemoryManager(options.regions, (mode, bytes, cause) => this.evict(mode, bytes, cause));
  }

  /** Reads the block, or stores what `source` gives. */
  async getOrStore(spec: BlockSpec, source: () => Batches, cause: StoreCause, holder: Holder): Promise<Opened> {
    return this.whenFree(spec.block, holder, async (entry) => {
      if (entry === undefined) return this.put(this.store.create(spec), source(), cause, holder);
      const bytes = this.noteRead(entry, this.options.executorId, holder);
      return { batches: await this.read(entry, holder), outcome: { kind: "read", bytes } };
    });
  }

  async storeReplica(spec: BlockSpec, file: string, holder: Holder): Promise<void> {
    await this.whenFree(spec.block, holder, async (entry) => {
      if (entry === undefined) await this.put(this.store.create(spec), spec.format.readFile(file), "replica", holder);
    });
  }

  /** Copies the block to `file`, as a read by `readerId` if one is given. False if it is not here. */
  async export(block: BlockId, file: string, readerId: ExecutorId | null, holder: Holder): Promise<boolean> {
    // Its writer may be waiting for the very executor that asks.
    if (this.store.get(block)?.isHeld !== true) return false;
    return this.whenFree(block, holder, async (entry) => {
      if (entry === undefined) return false;
      const unpin = entry.pin();
      holder.onEnd(unpin);
      if (readerId !== null) this.noteRead(entry, readerId, holder);
      if (entry.memory === null) linkSync(entry.file, file);
      else await entry.memory.writeFile(file);
      unpin();
      return true;
    });
  }

  /** Removes the matching blocks, each once its readers are done. */
  async remove(matches: (block: BlockId) => boolean): Promise<void> {
    for (const entry of this.store.all().filter(({ spec }) => matches(spec.block))) {
      while (entry.writer !== null || entry.readers > 0) await (entry.writer ?? entry.unread());
      if (entry.isHeld) await this.drop(entry, "unpersisted");
    }
  }

  /** Calls `use` at a moment when the block has no writer, with its entry if it is held. */
  private async whenFree<T>(block: BlockId, holder: Holder, use: (entry: Entry | undefined) => Promise<T>): Promise<T> {
    for (;;) {
      holder.signal.throwIfAborted();
      const entry = this.store.get(block);
      if (entry?.writer) await (holder.id === null ? entry.writer : this.memory.whileStalled(holder.id, entry.writer));
      else if (entry?.memory === null && entry.fileIsLost) await this.drop(entry, "fileLost");
      else return use(entry);
    }
  }

  private async put(entry: Entry, source: Batches, cause: StoreCause, holder: Holder): Promise<Opened> {
    const { level, format } = entry.spec;
    const unlock = this.store.lock(entry);
    holder.onEnd(unlock);
    const started = performance.now();
    const unstored = level.useMemory ? await this.putInMemory(entry, source, cause, holder) : source;
    if (unstored !== null && level.useDisk) {
      await entry.writeFile(async (file) => {
        entry.rows = await format.writeFile(unstored, file);
        holder.signal.throwIfAborted();
      });
    }
    if (cause === "computed") {
      const [rows, duration] = entry.isHeld ? [entry.rows, performance.now() - started] : [null, null];
      this.options.emit({ type: "blockComputed", ...this.about(entry, holder.id), rows, duration });
    }
    if (entry.isHeld) this.noteStored(entry, cause, holder);
    const batches = entry.isHeld || unstored === null ? this.pinned(entry, holder) : unstored;
    unlock();
    return { batches, outcome: { kind: entry.isHeld ? "stored" : "notKept" } };
  }

  private async read(entry: Entry, holder: Holder): Promise<Batches> {
    const { level, format } = entry.spec;
    if (entry.memory !== null || !level.useMemory) return this.pinned(entry, holder);

    const unlock = this.store.lock(entry);
    holder.onEnd(unlock);
    const unstored = await this.putInMemory(entry, format.readFile(entry.file), "loadedBack", holder);
    if (unstored === null) this.noteStored(entry, "loadedBack", holder);
    const batches = this.pinned(entry, holder, unstored);
    unlock();
    return batches;
  }

  /** Gives null if the block is now in memory, and else all of its batches. */
  private async putInMemory(
    entry: Entry,
    source: Batches,
    during: StoreCause,
    holder: Holder,
  ): Promise<Batches | null> {
    const { block, level, format } = entry.spec;
    const mode = modeOf(level);
    const unrolled = await unroll(
      format.cut?.(source, holder.task) ?? source,
      () => format.builder(level.deserialized),
      {
        initialBytes: this.options.unrollBytes,
        acquire: async (bytes) => {
          const refusal = await this.memory.acquireStorage({ mode, bytes, block, taskId: holder.id });
          if (refusal === null && holder.signal.aborted) this.memory.releaseStorage(mode, bytes);
          holder.signal.throwIfAborted();
          if (refusal === null) this.options.onMemoryChange();
          return refusal;
        },
        release: (bytes) => this.release(mode, bytes),
      },
      holder,
    );
    if ("refusal" in unrolled) {
      this.options.emit({ type: "blockRejected", ...this.about(entry, holder.id), during, ...unrolled.refusal });
      return unrolled.batches;
    }
    entry.memory = unrolled.block;
    entry.rows = unrolled.block.rows;
    return null;
  }

  private pinned(entry: Entry, holder: Holder, opened: Batches | null = null): Batches {
    const unpin = entry.pin();
    holder.onEnd(unpin);
    return (async function* () {
      try {
        yield* opened ?? entry.memory?.read() ?? entry.spec.format.readFile(entry.file);
      } finally {
        unpin();
      }
    })();
  }

  private async evict(mode: MemoryMode, bytes: number, cause: EvictionCause): Promise<void> {
    const victims = this.store.victims(mode, bytes, cause.by.kind === "storage" ? cause.by.block : null);
    const locked = victims.map((entry) => ({ entry, unlock: this.store.lock(entry) }));
    try {
      for (const { entry, unlock } of locked) {
        await this.evictOne(entry, cause);
        unlock();
      }
    } finally {
      for (const { unlock } of locked) unlock();
    }
  }

  private async evictOne(entry: Entry, cause: EvictionCause): Promise<void> {
    const { memory, spec } = entry;
    if (memory === null) return;
    if (spec.level.useDisk && (entry.diskBytes === null || entry.fileIsLost)) {
      // A victim that cannot be written is only lost: the task that needs its memory is not at fault.
      await entry.writeFile((file) => memory.writeFile(file)).catch(() => {});
    }
    entry.memory = null;
    const copy = entry.isHeld ? entry.copy : null;
    this.options.emit({
      type: "blockEvicted",
      ...this.about(entry, cause.taskId),
      cause,
      freedBytes: memory.bytes,
      copy,
    });
    this.release(modeOf(spec.level), memory.bytes);
    await memory.free();
  }

  private async drop(entry: Entry, cause: "unpersisted" | "fileLost"): Promise<void> {
    const unlock = this.store.lock(entry);
    const { memory, diskBytes } = entry;
    entry.memory = null;
    entry.deleteFile();
    const sizes = { memoryBytes: memory?.bytes ?? 0, diskBytes: diskBytes ?? 0 };
    this.options.emit({ type: "blockRemoved", ...this.about(entry, null), cause, ...sizes });
    unlock();
    if (memory === null) return;
    this.release(modeOf(entry.spec.level), memory.bytes);
    await memory.free();
  }

  private release(mode: MemoryMode, bytes: number): void {
    this.memory.releaseStorage(mode, bytes);
    this.options.onMemoryChange();
  }

  private noteStored(entry: Entry, cause: StoreCause, holder: Holder): void {
    this.store.touch(entry);
    this.options.emit({ type: "blockStored", ...this.about(entry, holder.id), cause, copy: entry.copy });
  }

  private noteRead(entry: Entry, readerId: ExecutorId, holder: Holder): number {
    this.store.touch(entry);
    const from = entry.memory === null ? "disk" : "memory";
    const bytes = entry.memory?.bytes ?? entry.diskBytes ?? 0;
    this.options.emit({ type: "blockRead", ...this.about(entry, holder.id), from, readerId, bytes });
    return bytes;
  }

  private about(entry: Entry, taskId: number | null): Pick<BlockEvent, "executorId" | "block" | "taskId"> {
    return { executorId: this.options.executorId, block: entry.spec.block, taskId };
  }
}
