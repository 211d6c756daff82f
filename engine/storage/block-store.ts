import { existsSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { type BlockCopy, type BlockId, blockName, type MemoryMode } from "../events/events.ts";
import type { Level } from "../events/level.ts";
import type { BlockFormat, MemoryBlock, Task } from "../executor/kernel.ts";

export interface BlockSpec {
  readonly block: BlockId;
  readonly level: Level;
  readonly format: BlockFormat<unknown>;
}

/** The task, or the request of another executor, on whose behalf a block is used. */
export interface Holder {
  readonly id: number | null;
  readonly task: Task | null;
  readonly signal: AbortSignal;
  onEnd(cleanUp: () => void | Promise<void>): void;
}

export function modeOf(level: Level): MemoryMode {
  return level.useOffHeap ? "offHeap" : "onHeap";
}

/** One block on one executor. Any number of tasks may read it; a writer has it alone. */
export class Entry {
  memory: MemoryBlock<unknown> | null = null;
  diskBytes: number | null = null;
  rows = 0;
  readers = 0;
  /** Settles when the writer, if there is one, is done. */
  writer: Promise<void> | null = null;
  private whenUnread: (() => void)[] = [];

  constructor(
    readonly spec: BlockSpec,
    readonly file: string,
  ) {}

  get isHeld(): boolean {
    return this.memory !== null || this.diskBytes !== null;
  }

  get copy(): BlockCopy {
    const { level } = this.spec;
    return {
      memoryBytes: this.memory?.bytes ?? null,
      diskBytes: this.diskBytes,
      mode: modeOf(level),
      deserialized: level.deserialized,
      rows: this.rows,
    };
  }

  get fileIsLost(): boolean {
    return this.diskBytes !== null && !existsSync(this.file);
  }

  /** Keeps the block from eviction and removal until the returned function is first called. */
  pin(): () => void {
    this.readers++;
    return once(() => {
      if (--this.readers === 0) for (const resume of this.whenUnread.splice(0)) resume();
    });
  }

  async unread(): Promise<void> {
    if (this.readers > 0) await new Promise<void>((resolve) => this.whenUnread.push(resolve));
  }

  /** Runs `write` on the block's file, which is either whole afterwards or gone. */
  async writeFile(write: (file: string) => Promise<unknown>): Promise<void> {
    try {
      await write(this.file);
      this.diskBytes = statSync(this.file).size;
    } catch (error) {
      this.deleteFile();
      throw error;
    }
  }

  deleteFile(): void {
    rmSync(this.file, { force: true });
    this.diskBytes = null;
  }
}

export function once(work: () => void): () => void {
  let done = false;
  return () => {
    if (done) return;
    done = true;
    work();
  };
}

/** An executor's blocks, least recently used first. */
export class BlockStore {
  private readonly entries = new Map<string, Entry>();

  constructor(private readonly folder: string) {}

  get(block: BlockId): Entry | undefined {
    return this.entries.get(blockName(block));
  }

  all(): Entry[] {
    return [...this.entries.values()];
  }

  create(spec: BlockSpec): Entry {
    const entry = new Entry(spec, join(this.folder, blockName(spec.block)));
    this.entries.set(blockName(spec.block), entry);
    return entry;
  }

  touch(entry: Entry): void {
    const name = blockName(entry.spec.block);
    this.entries.delete(name);
    this.entries.set(name, entry);
  }

  /** Makes the caller the entry's writer. On unlocking, an entry that holds nothing is forgotten. */
  lock(entry: Entry): () => void {
    let resume!: () => void;
    entry.writer = new Promise((resolve) => (resume = resolve));
    return once(() => {
      entry.writer = null;
      if (!entry.isHeld) this.entries.delete(blockName(entry.spec.block));
      resume();
    });
  }

  /**
   * The least recently used blocks that free `bytes`, or none if all candidates together do not.
   * Blocks in use, in the other mode, or of the dataset being stored are no candidates.
   */
  victims(mode: MemoryMode, bytes: number, storing: BlockId | null): Entry[] {
    const victims: Entry[] = [];
    let freed = 0;
    for (const entry of this.entries.values()) {
      const { block, level } = entry.spec;
      if (entry.memory === null || entry.readers > 0 || entry.writer !== null || modeOf(level) !== mode) continue;
      if (storing?.kind === "rdd" && block.kind === "rdd" && block.rddId === storing.rddId) continue;
      victims.push(entry);
      freed += entry.memory.bytes;
      if (freed >= bytes) return victims;
    }
    return [];
  }
}
