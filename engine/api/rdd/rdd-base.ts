import { SEND } from "../../closure/sendable.ts";
import { SparkError } from "../../errors.ts";
import { plainLevel, sameLevel } from "../../events/level.ts";
import { currentScope, LABEL, warn } from "../../host/run-scope.ts";
import type { Cluster } from "../../scheduler/cluster.ts";
import { StorageLevel } from "../storage-level.ts";
import { debugString } from "./debug-string.ts";
import type { Plan, ValuesNode } from "./plan.ts";

/** An RDD's identity, and how it is kept. */
export class RddBase {
  /** @internal */
  readonly cluster: Cluster;
  private level = StorageLevel.NONE;
  private title: string | null = null;
  private label: string | undefined;
  private builtNode: ValuesNode | null = null;
  private isLocalCheckpoint = false;

  /** @internal */
  constructor(readonly plan: Plan) {
    this.cluster = plan.cluster;
  }

  id(): number {
    return this.plan.id;
  }

  name(): string | null {
    return this.title;
  }

  /** The name in the Storage view. */
  setName(name: string): this {
    this.title = name;
    if (this.is_cached) void this.cluster.queue.promised(() => this.cluster.datasets.update(this.id(), { name }));
    return this;
  }

  getNumPartitions(): Promise<number> {
    return this.cluster.queue.query(async () => (await this.plan.node()).numPartitions);
  }

  /** The lineage, with an indent at each shuffle. */
  toDebugString(): Promise<string> {
    return this.cluster.queue.query(async () => debugString(this.cluster, await this.plan.node(), this.title));
  }

  /** Marks the RDD to be kept at MEMORY_ONLY. Nothing is stored until an action computes it. */
  cache(): this {
    return this.persist();
  }

  /** Marks the RDD to be kept at a level, which can change only after `unpersist`. */
  persist(...args: [storageLevel?: StorageLevel | { storageLevel: StorageLevel }]): this {
    // A misspelt level is undefined, and must not pass for the default.
    const storageLevel = args.length === 0 ? StorageLevel.MEMORY_ONLY : args[0];
    const asked = StorageLevel.of(Object(storageLevel).storageLevel ?? storageLevel);
    if (this.isLocalCheckpoint) return this.keepAt(StorageLevel.of({ ...plainLevel(asked), useDisk: true }));
    if (this.is_cached && !sameLevel(asked, this.level)) {
      const message = "Cannot change storage level of an RDD after it was already assigned a level";
      throw new SparkError(null, message, { name: "UnsupportedOperationException" });
    }
    return this.keepAt(asked);
  }

  /** Removes the RDD's blocks before the next action, whether or not `blocking` is set. */
  unpersist(_blocking?: boolean | { blocking: boolean }): this {
    if (this.isLocalCheckpoint) {
      warn(
        `RDD ${this.id()} was locally checkpointed. Its lineage is cut, so it cannot be recomputed after unpersist.`,
      );
    }
    this.level = StorageLevel.NONE;
    void this.cluster.queue.promised(() => this.cluster.datasets.unpersist(this.id()));
    return this;
  }

  getStorageLevel(): StorageLevel {
    return this.level;
  }

  get is_cached(): boolean {
    return this.level !== StorageLevel.NONE;
  }

  /** After the next action, a second job saves the RDD in the checkpoint folder and its lineage is cut. */
  checkpoint(): void {
    this.cluster.checkpoints.requireFolder();
    void this.cluster.queue.command(async () => this.cluster.checkpoints.mark(await this.build(), "reliable"));
  }

  /** Cuts the lineage after the next action, and keeps only cached blocks. If one is lost, so is the RDD. */
  localCheckpoint(): this {
    this.isLocalCheckpoint = true;
    this.persist(this.is_cached ? this.level : StorageLevel.MEMORY_AND_DISK);
    void this.cluster.queue.command(async () => this.cluster.checkpoints.mark(await this.build(), "local"));
    return this;
  }

  isCheckpointed(): boolean {
    return this.saved() !== null;
  }

  isLocallyCheckpointed(): boolean {
    return this.isLocalCheckpoint;
  }

  getCheckpointFile(): string | null {
    const folder = this.saved()?.folder;
    return folder ? `file:${folder}` : null;
  }

  /** @internal */
  async node(): Promise<ValuesNode> {
    this.plan.capture();
    return this.plan.node();
  }

  /** Queues an action. `prepare` runs at the call, so that is when the variables of its functions are read. */
  protected action<Result>(prepare: () => (node: ValuesNode) => Promise<Result>): Promise<Result> {
    try {
      this.plan.capture();
      const run = prepare();
      return this.cluster.queue.query(async () => run(await this.plan.node()));
    } catch (error) {
      return currentScope().track(Promise.reject(error));
    }
  }

  private async build(): Promise<ValuesNode> {
    return (this.builtNode = await this.plan.node());
  }

  private saved(): { folder: string | null } | null {
    return this.builtNode && this.cluster.checkpoints.savedAs(this.builtNode);
  }

  private keepAt(level: StorageLevel): this {
    if (sameLevel(level, this.level)) return this;
    this.level = level;
    const { datasets, queue } = this.cluster;
    const rddId = this.id();
    void queue.promised(async () => {
      if (datasets.levelOf(rddId)) return datasets.update(rddId, { level });
      // As in Spark, a missing file is for the action to report.
      const node = await this.plan.node().catch(() => null);
      const name = this.title ?? node?.className ?? this.plan.operation;
      datasets.mark({ rddId, api: "rdd", name, level, numPartitions: node?.numPartitions ?? null });
      if (this.label !== undefined) datasets.update(rddId, { label: this.label });
    });
    return this;
  }

  /** @internal */
  [LABEL](variable: string): void {
    if (this.label !== undefined) return;
    this.label = variable;
    this.cluster.datasets.update(this.id(), { label: variable });
  }

  /** @internal */
  [SEND](): { refusal: string } {
    return {
      refusal:
        "An RDD can be used only on the driver, not inside another's function. Join them, or broadcast its collect().",
    };
  }

  toString(): string {
    return `${this.title === null ? "" : `${this.title} `}RDD[${this.id()}] at ${this.plan.operation}`;
  }

  /** @internal */
  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return this.toString();
  }
}
