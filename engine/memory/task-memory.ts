import type { MemoryMode } from "../events/events.ts";
import type { Reservation } from "../executor/kernel.ts";
import type { MemoryManager } from "./memory-manager.ts";

export interface Account {
  readonly operator: string;
  readonly mode: MemoryMode;
  readonly spill: (() => Promise<void>) | undefined;
  bytes: number;
}

/** One task's execution memory, by operator. A short grant makes the task spill, never another task. */
export class TaskMemory {
  readonly accounts: Account[] = [];
  peak = 0;

  constructor(
    private readonly manager: MemoryManager,
    private readonly taskId: number,
    private readonly signal: AbortSignal,
    private readonly onChange: () => void,
  ) {}

  reserve(operator: string, mode: MemoryMode, spill?: () => Promise<void>): Reservation {
    const account: Account = { operator, mode, spill, bytes: 0 };
    this.accounts.push(account);
    return {
      get bytes() {
        return account.bytes;
      },
      growTo: (bytes) => this.grow(account, Math.ceil(bytes)),
      shrinkTo: (bytes) => this.shrink(account, Math.ceil(bytes)),
    };
  }

  releaseAll(): void {
    for (const account of this.accounts) {
      this.shrink(account, 0);
      // A task that was killed while it waited is still counted among those that share the pool.
      this.manager.releaseExecution(account.mode, this.taskId, 0);
    }
  }

  private async grow(account: Account, bytes: number): Promise<boolean> {
    if (await this.acquire(account, bytes)) return true;
    const others = this.accounts.filter((other) => other !== account && other.mode === account.mode && other.bytes > 0);
    for (const other of others.sort((a, b) => b.bytes - a.bytes)) {
      if (other.spill === undefined) continue;
      await other.spill();
      if (await this.acquire(account, bytes)) return true;
    }
    return false;
  }

  private async acquire(account: Account, bytes: number): Promise<boolean> {
    if (bytes <= account.bytes) return true;
    const { mode, operator } = account;
    const { taskId, signal } = this;
    const granted = await this.manager.acquireExecution({
      mode,
      bytes: bytes - account.bytes,
      taskId,
      operator,
      signal,
    });
    if (granted > 0) {
      account.bytes += granted;
      this.peak = Math.max(
        this.peak,
        this.accounts.reduce((sum, each) => sum + each.bytes, 0),
      );
      this.onChange();
    }
    return account.bytes >= bytes;
  }

  private shrink(account: Account, bytes: number): void {
    if (bytes >= account.bytes) return;
    this.manager.releaseExecution(account.mode, this.taskId, account.bytes - bytes);
    account.bytes = bytes;
    this.onChange();
  }
}
