import { join } from "node:path";
import type { Settings } from "../config/conf.ts";
import type { BlockEvent, BlockId, ExecutorId, MemoryEvent } from "../events/events.ts";
import type { BlockOwner, DriverCalls, Replica } from "../executor/protocol.ts";
import { BlockDirectory } from "./block-directory.ts";
import type { EventBus } from "./event-bus.ts";
import { ExecutorHandle } from "./executor-handle.ts";
import type { Topology } from "./topology.ts";

export interface ExecutorListener {
  added(executor: ExecutorHandle): void;
  /** `crashed` is false when it was removed on purpose. */
  lost(executor: ExecutorHandle, reason: string, crashed: boolean): void;
  stored(block: BlockId): void;
  print(taskId: number | null, stream: "stdout" | "stderr", text: string): void;
}

/** The live executors, and the traffic between them. One that crashes, or the last one killed, is replaced. */
export class Executors {
  readonly directory = new BlockDirectory();
  private readonly live = new Map<ExecutorId, ExecutorHandle>();
  private readonly closing = new Set<Promise<void>>();
  private started = 0;
  private warm = false;

  constructor(
    private readonly topology: Topology,
    private readonly settings: Settings,
    private readonly scratch: string,
    private readonly events: EventBus,
    private readonly listener: ExecutorListener,
  ) {}

  all(): ExecutorHandle[] {
    return [...this.live.values()];
  }

  add(): void {
    const { local, cores, heapBytes, regions } = this.topology;
    const number = this.started++;
    const executorId = local ? "driver" : String(number);
    const options = {
      executorId,
      scratch: join(this.scratch, `executor-${number}`),
      cores,
      heapBytes,
      regions,
      unrollBytes: this.settings.get("spark.storage.unrollMemoryThreshold"),
      checksums: this.settings.get("spark.shuffle.checksum.enabled"),
      maxResultBytes: this.settings.get("spark.driver.maxResultSize"),
      loading: new Int32Array(new SharedArrayBuffer(4)).fill(1),
    };
    const calls: DriverCalls = {
      emit: (event) => {
        if (executor.alive) this.receive(event);
      },
      print: (taskId, stream, text) => this.listener.print(taskId, stream, text),
      fetchBlock: (block, file) => this.fetchBlock(executor, block, file),
      replicate: (replica) => this.replicate(executor, replica),
    };
    const executor: ExecutorHandle = new ExecutorHandle(
      options,
      calls,
      (reason) => this.lose(executor, reason, true),
      () => this.replace(executor),
    );
    this.live.set(executorId, executor);
    this.events.emit({ type: "executorAdded", executorId, cores, heapBytes, regions });
    if (this.warm) void executor.tell("warmUp");
    this.listener.added(executor);
  }

  kill(executorId: ExecutorId): boolean {
    const executor = this.live.get(executorId);
    if (executor !== undefined) this.lose(executor, "It was killed by sc.killExecutor", false);
    return executor !== undefined;
  }

  warmUp(): void {
    if (!this.warm) for (const executor of this.all()) void executor.tell("warmUp");
    this.warm = true;
  }

  async removeBlocks(owner: BlockOwner): Promise<void> {
    await Promise.all(this.all().map((executor) => executor.tell("removeBlocks", owner)));
  }

  async close(): Promise<void> {
    for (const executor of this.all()) this.retire(executor);
    await Promise.all(this.closing);
  }

  private receive(event: BlockEvent | MemoryEvent): void {
    if ("block" in event) this.directory.apply(event);
    this.events.emit(event);
    if (event.type === "blockStored") this.listener.stored(event.block);
  }

  private lose(executor: ExecutorHandle, reason: string, crashed: boolean): void {
    const executorId = executor.id;
    const neverStarted = Atomics.load(executor.options.loading, 0) > 0 && executor.running.size === 0;
    this.retire(executor);
    for (const { block, copy } of this.directory.heldBy(executorId)) {
      const sizes = { memoryBytes: copy.memoryBytes ?? 0, diskBytes: copy.diskBytes ?? 0 };
      this.receive({ type: "blockRemoved", executorId, block, taskId: null, cause: "executorLost", ...sizes });
    }
    this.listener.lost(executor, reason, crashed);
    // One that cannot even start would be replaced without end. The next job tries again, and says why.
    if (crashed ? !neverStarted : this.live.size === 0) this.add();
  }

  private replace(executor: ExecutorHandle): void {
    const wanted = this.live.size;
    this.lose(executor, "It did not recover from a cancelled task", false);
    if (this.live.size < wanted) this.add();
  }

  private retire(executor: ExecutorHandle): void {
    this.live.delete(executor.id);
    const closed = executor.close().finally(() => this.closing.delete(closed));
    this.closing.add(closed);
  }

  private async fetchBlock(reader: ExecutorHandle, block: BlockId, file: string): Promise<boolean> {
    for (const holderId of this.directory.holders(block)) {
      const holder = this.live.get(holderId);
      if (holder !== reader && (await holder?.tell("exportBlock", block, file, reader.id)) === true) return true;
    }
    return false;
  }

  /** Copies go to the executors that follow the writer, in a ring, so that they are the same on every run. */
  private async replicate(writer: ExecutorHandle, replica: Replica): Promise<void> {
    const ring = this.all();
    const place = ring.indexOf(writer);
    if (place < 0) return;
    const peers = [...ring.slice(place + 1), ...ring.slice(0, place)].slice(0, replica.level.replication - 1);
    await Promise.all(peers.map((peer) => peer.tell("storeReplica", replica)));
  }
}
