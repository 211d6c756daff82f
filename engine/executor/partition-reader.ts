import assert from "node:assert";
import { statSync } from "node:fs";
import type { Level } from "../events/level.ts";
import { FetchFailure } from "../shuffle/map-files.ts";
import type { ShuffleSegment, Split } from "./kernel.ts";
import type { MapSegment, NodeCode, SplitPlan, StageCode, TaskPlan } from "./protocol.ts";
import type { RunningTask, Services } from "./running-task.ts";

/** Gives a task each partition of its lineage: from a block here, from another executor's, or computed. */
export class PartitionReader {
  /** The shuffle pieces that the task has opened, by shuffle. */
  readonly opened: { shuffleId: number; segments: readonly MapSegment[] }[] = [];

  constructor(
    private readonly plan: TaskPlan,
    private readonly code: StageCode,
    private readonly task: RunningTask,
    private readonly services: Services,
  ) {}

  read(index: number): AsyncIterable<unknown> {
    const split = this.plan.splits[index];
    const node = split && this.code.nodes.get(split.rddId);
    assert(split && node, "a task's plan and its stage's code differ");
    return node.level === undefined ? this.compute(split, node) : this.readThroughCache(split, node, node.level);
  }

  private compute({ partition, data, inputs }: SplitPlan, { step }: NodeCode): AsyncIterable<unknown> {
    const split: Split = {
      partition,
      data,
      dependencies: inputs.length,
      isShuffle: (dependency) => inputs[dependency]?.kind === "shuffle",
      parents: <Batch>(dependency: number) => {
        const input = inputs[dependency];
        assert(input?.kind === "narrow", "a shuffle has no parent partitions");
        return input.splits.map((index) => () => this.read(index) as AsyncIterable<Batch>);
      },
      segments: (dependency) => {
        const input = inputs[dependency];
        assert(input?.kind === "shuffle", "a narrow dependency has no segments");
        return this.fetch(input.shuffleId, input.segments);
      },
    };
    return this.services.kernels.of(step).compute(step, split, this.task);
  }

  private fetch(shuffleId: number, segments: readonly MapSegment[] | null): readonly ShuffleSegment[] {
    if (segments === null) throw new FetchFailure(shuffleId);
    this.opened.push({ shuffleId, segments });
    const { metrics } = this.task;
    for (const { executorId, bytes, rows } of segments) {
      if (executorId === this.services.options.executorId) metrics.shuffleLocalBytesRead += bytes;
      else metrics.shuffleRemoteBytesRead += bytes;
      metrics.shuffleReadRecords += rows;
    }
    return segments;
  }

  private async *readThroughCache(split: SplitPlan, node: NodeCode, level: Level): AsyncIterable<unknown> {
    const { task } = this;
    const { blocks, driver, kernels } = this.services;
    const block = { kind: "rdd", rddId: split.rddId, partition: split.partition } as const;
    const format = kernels.of(node.format).blocks(node.format);

    if (split.heldElsewhere && blocks.store.get(block) === undefined) {
      const file = task.tempFile(".remote");
      if (await driver.fetchBlock(block, file)) {
        task.metrics.inputBytes += statSync(file).size;
        return yield* format.readFile(file);
      }
    }

    const spec = { block, level, format };
    const { batches, outcome } = await blocks.getOrStore(spec, () => this.compute(split, node), "computed", task);
    if (outcome.kind === "read") task.metrics.inputBytes += outcome.bytes;
    if (outcome.kind === "stored" && level.replication > 1) {
      const file = task.tempFile(".replica");
      if (await blocks.export(block, file, null, task))
        await driver.replicate({ block, level, format: node.format, file });
    }
    yield* batches;
  }
}
