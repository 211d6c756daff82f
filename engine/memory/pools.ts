import assert from "node:assert";
import type { Region } from "../events/events.ts";

/** The accounts of one unified region: a storage pool and an execution pool, with a line that moves. */
export class Pools {
  storageSize: number;
  storageUsed = 0;
  executionUsed = 0;
  /** A task is here from its first request until it holds nothing. */
  readonly executionByTask = new Map<number, number>();

  constructor(readonly region: Region) {
    this.storageSize = region.protectedBytes;
  }

  get executionSize(): number {
    return this.region.bytes - this.storageSize;
  }

  get storageFree(): number {
    return this.storageSize - this.storageUsed;
  }

  get executionFree(): number {
    return this.executionSize - this.executionUsed;
  }

  get free(): number {
    return this.storageFree + this.executionFree;
  }

  /** Gives `bytes` of the execution pool to storage, or the reverse when negative. */
  moveLine(bytes: number): void {
    this.storageSize += bytes;
    this.check();
  }

  addStorage(bytes: number): void {
    this.storageUsed += bytes;
    this.check();
  }

  addExecution(taskId: number, bytes: number): void {
    const held = (this.executionByTask.get(taskId) ?? 0) + bytes;
    assert(held >= 0, "a task released more execution memory than it held");
    if (held === 0) this.executionByTask.delete(taskId);
    else this.executionByTask.set(taskId, held);
    this.executionUsed += bytes;
    this.check();
  }

  private check(): void {
    assert(this.storageUsed >= 0 && this.storageFree >= 0, "the storage pool is overdrawn");
    assert(this.executionFree >= 0, "the execution pool is overdrawn");
  }
}
