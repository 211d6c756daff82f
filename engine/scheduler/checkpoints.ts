import { randomUUID } from "node:crypto";
import { mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { SparkError } from "../errors.ts";
import { LEVELS } from "../events/level.ts";
import { type AnyAction, type AnyStep, CONCAT } from "../executor/any-kernel.ts";
import type { Datasets, JobRequest } from "./backend.ts";
import { oneToOne, type RddNode } from "./lineage.ts";

export type CheckpointKind = "reliable" | "local";

interface Checkpoint {
  readonly kind: CheckpointKind;
  readonly folder: string | null;
  saving: Promise<void> | null;
  saved: boolean;
}

interface Jobs {
  readonly datasets: Datasets;
  nextRddId(): number;
  run(job: JobRequest): Promise<unknown>;
}

/** Saves marked nodes after the first job over them, by a job of its own, and then cuts their lineage. */
export class Checkpoints {
  folder: string | null = null;
  private readonly marked = new WeakMap<RddNode, Checkpoint>();
  private used = false;

  constructor(private readonly jobs: Jobs) {}

  /** Each session writes in a folder of its own, as in Spark, so that none overwrites another's. */
  setFolder(parent: string): void {
    const folder = resolve(parent, randomUUID());
    mkdirSync(folder, { recursive: true });
    this.folder = folder;
  }

  requireFolder(): string {
    if (this.folder !== null) return this.folder;
    throw new SparkError(null, "Checkpoint directory has not been set in the SparkContext. Call sc.setCheckpointDir.");
  }

  mark(node: RddNode, kind: CheckpointKind): void {
    if (this.marked.get(node)?.saving) return;
    const folder = kind === "reliable" ? join(this.requireFolder(), `rdd-${node.id}`) : null;
    this.marked.set(node, { kind, folder, saving: null, saved: false });
    this.used = true;
    if (kind === "reliable") return;

    // A local checkpoint's blocks are its only copy, so they must be able to go to disk.
    const { datasets } = this.jobs;
    const level = datasets.levelOf(node.id);
    const { id: rddId, className: name, numPartitions } = node;
    const api = node.format.kernel === "values" ? "rdd" : "dataframe";
    if (level) datasets.update(rddId, { level: { ...level, useDisk: true } });
    else datasets.mark({ rddId, api, name, level: LEVELS.MEMORY_AND_DISK, numPartitions });
  }

  savedAs(node: RddNode): { kind: CheckpointKind; folder: string | null } | null {
    const checkpoint = this.marked.get(node);
    return checkpoint?.saved ? checkpoint : null;
  }

  /** Saves the marked nodes nearest to `last`. Those behind them are cut off with the lineage. */
  async saveBehind(last: RddNode): Promise<void> {
    if (!this.used) return;
    const nodes = new Set([last]);
    for (const node of nodes) {
      const checkpoint = this.marked.get(node);
      if (checkpoint) {
        await (checkpoint.saving ??= this.save(node, checkpoint));
        continue;
      }
      for (const each of node.dependencies) nodes.add(each.kind === "narrow" ? each.parent : each.shuffle.parent);
    }
  }

  private async save(node: RddNode, checkpoint: Checkpoint): Promise<void> {
    try {
      const { folder } = checkpoint;
      const step = await (folder === null ? this.fillBlocks(node) : this.writeFiles(node, folder));
      const saved: RddNode = {
        id: this.jobs.nextRddId(),
        className: folder === null ? "LocalCheckpointRDD" : "ReliableCheckpointRDD",
        operation: "checkpoint",
        numPartitions: node.numPartitions,
        dependencies: [],
        format: node.format,
        step: constant(step),
      };
      // In place, so that every dataset built on the node lets go of the old lineage and its shuffles.
      Object.assign(node, { dependencies: [oneToOne(saved)], step: constant(CONCAT), splitData: undefined });
      checkpoint.saved = true;
    } catch (error) {
      checkpoint.saving = null;
      throw error;
    }
  }

  private async writeFiles(node: RddNode, folder: string): Promise<AnyStep> {
    mkdirSync(folder, { recursive: true });
    const action: AnyAction = { kernel: "any", kind: "writeCheckpoint", format: node.format, folder };
    await this.jobs.run({ name: "checkpoint", node, action });
    return { kernel: "any", kind: "readCheckpoint", format: node.format, folder };
  }

  private async fillBlocks(node: RddNode): Promise<AnyStep> {
    const held = this.jobs.datasets.blocksOf(node.id);
    const all = Array.from({ length: node.numPartitions }, (_, partition) => partition);
    const partitions = all.filter((partition) => !held.has(partition));
    const action: AnyAction = { kernel: "any", kind: "drain" };
    if (partitions.length > 0) await this.jobs.run({ name: "localCheckpoint", node, action, partitions });
    return { kernel: "any", kind: "lostCheckpoint", rddId: node.id };
  }
}

function constant(step: AnyStep): () => AnyStep {
  return () => step;
}
