import type { ExecutorId, Locality } from "../events/events.ts";

export interface Offer {
  readonly index: number;
  readonly locality: Locality;
}

/**
 * Delay scheduling for one stage attempt. An executor gets a task whose block it holds, else one
 * that has no preference. It gets any other only when no task has started locally for `waitMs`.
 */
export class PendingTasks {
  private readonly pending = new Set<number>();
  private readonly anywhere = new Set<number>();
  private readonly retries = new Set<number>();
  private readonly byExecutor = new Map<ExecutorId, Set<number>>();
  private readonly preferences = new Map<number, readonly ExecutorId[]>();
  private waitingSince: number;

  constructor(
    private readonly waitMs: number,
    private readonly now: () => number,
  ) {
    this.waitingSince = now();
  }

  get size(): number {
    return this.pending.size;
  }

  /** How long until a task may run away from its block. */
  get remainingWait(): number {
    return Math.max(0, this.waitingSince + this.waitMs - this.now());
  }

  add(index: number, preferred: readonly ExecutorId[]): void {
    this.pending.add(index);
    this.preferences.set(index, preferred);
    if (preferred.length === 0) this.anywhere.add(index);
    for (const id of preferred) this.byExecutor.set(id, (this.byExecutor.get(id) ?? new Set<number>()).add(index));
  }

  /** As in Spark it goes first, so that a job which must fail does so without running all its other tasks. */
  retry(index: number, preferred: readonly ExecutorId[]): void {
    this.add(index, preferred);
    this.retries.add(index);
  }

  forgetExecutor(executorId: ExecutorId): void {
    for (const index of this.byExecutor.get(executorId) ?? []) {
      this.add(index, this.preferences.get(index)?.filter((id) => id !== executorId) ?? []);
    }
    this.byExecutor.delete(executorId);
  }

  /** `nearOnly` is for the first pass over the executors, so that none takes what another holds. */
  take(executorId: ExecutorId, nearOnly: boolean): Offer | null {
    const local = this.firstOf(this.byExecutor.get(executorId));
    if (local !== undefined) this.waitingSince = this.now();
    const near = local ?? this.firstOf(this.anywhere);
    if (near !== undefined) return this.remove(near, "PROCESS_LOCAL");
    const far = this.firstOf(this.pending);
    // All executors share one machine, so Spark would call the next best place node-local.
    return far === undefined || nearOnly || this.remainingWait > 0 ? null : this.remove(far, "NODE_LOCAL");
  }

  private firstOf(tasks: ReadonlySet<number> | undefined): number | undefined {
    for (const index of this.retries) if (tasks?.has(index)) return index;
    const [first] = tasks ?? [];
    return first;
  }

  private remove(index: number, locality: Locality): Offer {
    this.pending.delete(index);
    this.anywhere.delete(index);
    this.retries.delete(index);
    for (const id of this.preferences.get(index) ?? []) this.byExecutor.get(id)?.delete(index);
    return { index, locality };
  }
}
