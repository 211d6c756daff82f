// Steps that move batches without looking inside them, and so serve every format.
import { rename, rm, stat } from "node:fs/promises";
import { SparkError } from "../errors.ts";
import type { Step } from "../scheduler/lineage.ts";
import type { BlockFormat, Kernel, Split, Task } from "./kernel.ts";

export type AnyStep = { readonly kernel: "any" } & (
  | { readonly kind: "concat" }
  | { readonly kind: "readCheckpoint"; readonly format: Step; readonly folder: string }
  | { readonly kind: "lostCheckpoint"; readonly rddId: number }
);

export type AnyAction = { readonly kernel: "any" } & (
  | { readonly kind: "drain" }
  | { readonly kind: "writeCheckpoint"; readonly format: Step; readonly folder: string }
);

/** All parent partitions of all dependencies, one after another. It takes narrow ones only. */
export const CONCAT: AnyStep = { kernel: "any", kind: "concat" };

export function partFile(folder: string, partition: number): string {
  return `${folder}/part-${String(partition).padStart(5, "0")}`;
}

function unsupported(): never {
  throw new Error("The any kernel has no format of its own.");
}

export function createAnyKernel(formatOf: (format: Step) => Promise<BlockFormat<unknown>>): Kernel {
  return {
    async *compute(step: AnyStep, split: Split) {
      switch (step.kind) {
        case "concat":
          for (let dependency = 0; dependency < split.dependencies; dependency++) {
            for (const open of split.parents(dependency)) yield* open();
          }
          return;
        case "readCheckpoint":
          return yield* (await formatOf(step.format)).readFile(partFile(step.folder, split.partition));
        case "lostCheckpoint":
          throw new SparkError(
            "CHECKPOINT_RDD_BLOCK_ID_NOT_FOUND",
            `Checkpoint block rdd_${step.rddId}_${split.partition} not found! Its executor is gone, or the RDD was ` +
              "unpersisted. A local checkpoint cannot be recomputed; checkpoint() survives both.",
          );
      }
    },

    async finish(action: AnyAction, batches: AsyncIterable<unknown>, task: Task) {
      if (action.kind === "drain") {
        for await (const _ of batches) await task.pause();
        return;
      }
      // Renamed into place, so that a failed attempt leaves no half of a partition.
      const file = partFile(action.folder, task.partition);
      const attempt = `${action.folder}/.attempt-${task.id}`;
      task.onEnd(() => rm(attempt, { force: true }));
      task.metrics.outputRecords += await (await formatOf(action.format)).writeFile(batches, attempt);
      task.metrics.outputBytes += (await stat(attempt)).size;
      await rename(attempt, file);
    },

    writeShuffle: unsupported,
    blocks: unsupported,
    close: async () => {},
  };
}
