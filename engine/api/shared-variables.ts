import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pack } from "../closure/pack.ts";
import { type Reference, SEND } from "../closure/sendable.ts";
import { illegalArgument, SparkError } from "../errors.ts";
import { formatBytes } from "../events/format.ts";
import type { Cluster } from "../scheduler/cluster.ts";
import type { BroadcastData } from "../scheduler/lineage.ts";
import { toFrame } from "../values/frames.ts";
import {
  accumulate,
  type AccumulatorData,
  type AccumulatorParam,
  type AccumulatorStart,
  broadcastDestroyed,
} from "../values/shared-variables.ts";
import { sizeOfAll } from "../values/size.ts";
import { VALUES } from "../values/steps.ts";

const INSPECT = Symbol.for("nodejs.util.inspect.custom");

/** A total that tasks add to and the driver reads. A partition that is computed again adds again. */
export class Accumulator<T = number> {
  value: T;
  private readonly data: AccumulatorData;

  /** @internal */
  constructor(
    private readonly cluster: Cluster,
    initial: T,
    private readonly param: AccumulatorParam<T> | null,
  ) {
    if (param === null && typeof initial !== "number" && typeof initial !== "bigint") {
      throw illegalArgument(
        "An accumulator of anything but numbers needs a second argument, with zero and addInPlace.",
      );
    }
    this.value = initial;
    const start: AccumulatorStart = { zero: param ? param.zero(initial) : typeof initial === "bigint" ? 0n : 0, param };
    this.data = { id: cluster.accumulators.register(this), start: pack(start) };
  }

  add(term: T): void {
    this.value = accumulate(this.param, this.value, term) as T;
  }

  /** @internal */
  [SEND](): Reference | { refusal: string } {
    if (this.cluster.isStopped) return { refusal: "Its session has stopped. Make the accumulator again." };
    return { kind: "accumulator", data: this.data };
  }

  /** @internal */
  [INSPECT](): { value: T } {
    return { value: this.value };
  }
}

/** A value that each executor fetches once and keeps as a block, where a captured variable travels with every task. */
export class Broadcast<T> {
  readonly id: number;
  private readonly data: BroadcastData;
  private held: { readonly value: T } | null;

  /** @internal */
  constructor(
    private readonly cluster: Cluster,
    value: T,
  ) {
    const bytes = sizeOfAll([value]);
    const { heapBytes } = cluster.topology;
    if (bytes > heapBytes) {
      const message =
        `This broadcast takes ${formatBytes(bytes)}, more than an executor's ${formatBytes(heapBytes)} heap. ` +
        "Each executor must hold a broadcast whole, so it cannot be spilled. Join by a shuffle instead.";
      throw new SparkError("UNABLE_TO_ACQUIRE_MEMORY", message, { name: "SparkOutOfMemoryError" });
    }
    const file = join(cluster.newFolder(), "value");
    writeFileSync(file, toFrame([value]));
    this.data = cluster.newBroadcast(VALUES, [file]);
    this.id = this.data.id;
    this.held = { value };
  }

  get value(): T {
    if (this.held === null) throw broadcastDestroyed(this.id);
    return this.held.value;
  }

  /** Removes the executors' copies. The next task that needs the value fetches it again. */
  unpersist(_blocking?: boolean | { blocking: boolean }): void {
    void this.cluster.queue.command(() => this.cluster.executors.removeBlocks({ broadcastId: this.id }));
  }

  /** Removes the value everywhere, for good. */
  destroy(_blocking?: boolean | { blocking: boolean }): void {
    this.held = null;
    void this.cluster.queue.promised(() => this.cluster.destroyBroadcast(this.data));
  }

  /** @internal */
  [SEND](): Reference | { refusal: string } {
    if (this.cluster.isStopped) return { refusal: "Its session has stopped. Broadcast the value again." };
    return this.held === null
      ? { refusal: broadcastDestroyed(this.id).message }
      : { kind: "broadcast", data: this.data };
  }

  /** @internal */
  [INSPECT](): string {
    return `Broadcast(${this.id})`;
  }
}
