import type { Kernel, KernelOptions, Task } from "../executor/kernel.ts";
import { act } from "./actions.ts";
import { paced } from "./batches.ts";
import { VALUE_BLOCKS } from "./blocks.ts";
import { compute } from "./operators.ts";
import { serialize } from "./serializer.ts";
import { writeShuffle } from "./shuffle-writer.ts";
import type { ActionStep, Batches, ShuffleStep, ValuesStep } from "./steps.ts";

/** The kernel of RDDs. */
export function createValuesKernel(options: KernelOptions): Kernel {
  return {
    compute: (step: ValuesStep, split, task) => compute(step, split, task, options),
    writeShuffle: (step: ShuffleStep, batches: Batches, file, task) => writeShuffle(step, batches, file, task, options),

    async finish(action: ActionStep, batches: Batches, task: Task): Promise<Uint8Array[]> {
      const result: Uint8Array[] = [];
      for await (const batch of act(action, paced(batches, task), task, options)) {
        // A copy of its own, since a small Buffer would take its whole pool along to the driver.
        const bytes = new Uint8Array(serialize(batch));
        task.metrics.resultSize += bytes.length;
        result.push(bytes);
      }
      return result;
    },

    blocks: () => VALUE_BLOCKS,
    close: async () => {},
  };
}
