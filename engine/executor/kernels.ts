import type { KernelName, Step } from "../scheduler/lineage.ts";
import { createValuesKernel } from "../values/kernel.ts";
import { createAnyKernel } from "./any-kernel.ts";
import type { BlockFormat, Kernel, KernelOptions } from "./kernel.ts";

/** An executor's kernels. DuckDB is loaded on first use, so that RDD programs never pay for it. */
export class Kernels {
  private readonly loaded = new Map<KernelName, Kernel>();
  private columns: Promise<void> | undefined;

  constructor(
    private readonly options: KernelOptions,
    private readonly loading: Int32Array,
  ) {
    this.loaded.set("values", createValuesKernel(options));
    this.loaded.set(
      "any",
      createAnyKernel((format) => this.format(format)),
    );
  }

  async load(steps: readonly Step[]): Promise<void> {
    if (steps.some(({ kernel }) => kernel === "columns")) await (this.columns ??= this.loadColumns());
  }

  /** The kernel of a step that `load` has seen. */
  of(step: Step): Kernel {
    const kernel = this.loaded.get(step.kernel);
    if (kernel === undefined) throw new Error(`The ${step.kernel} kernel is not loaded.`);
    return kernel;
  }

  async format(format: Step): Promise<BlockFormat<unknown>> {
    await this.load([format]);
    return this.of(format).blocks(format);
  }

  async close(): Promise<void> {
    await this.columns?.catch(() => {});
    for (const kernel of this.loaded.values()) await kernel.close();
  }

  private async loadColumns(): Promise<void> {
    Atomics.add(this.loading, 0, 1);
    try {
      const { createColumnsKernel } = await import("../sql/runtime/kernel.ts");
      this.loaded.set("columns", await createColumnsKernel(this.options));
    } finally {
      Atomics.sub(this.loading, 0, 1);
    }
  }
}
