import type { AccumulatorUpdate } from "../executor/protocol.ts";
import { deserialize } from "../values/serializer.ts";

export interface Accumulating {
  add(update: unknown): void;
}

// Counted across sessions, so that an accumulator from an earlier one is never taken for another.
let nextId = 0;

/** Routes finished tasks' updates to the driver's accumulators, for as long as anyone holds those. */
export class Accumulators {
  private readonly targets = new Map<number, WeakRef<Accumulating>>();
  private readonly unreachable = new FinalizationRegistry<number>((id) => this.targets.delete(id));
  private merging: Promise<void> = Promise.resolve();
  private failure: { readonly error: unknown } | null = null;

  register(target: Accumulating): number {
    const id = nextId++;
    this.targets.set(id, new WeakRef(target));
    this.unreachable.register(target, id);
    return id;
  }

  merge(updates: readonly AccumulatorUpdate[]): void {
    for (const { id, value } of updates) {
      this.merging = this.merging
        .then(async () => {
          const [update] = await deserialize(value);
          this.targets.get(id)?.deref()?.add(update);
        })
        .catch((error: unknown) => void (this.failure ??= { error }));
    }
  }

  /** Waits for the updates so far, and throws if a user's merge function did. */
  async settled(): Promise<void> {
    await this.merging;
    const { failure } = this;
    this.failure = null;
    if (failure) throw failure.error;
  }
}
