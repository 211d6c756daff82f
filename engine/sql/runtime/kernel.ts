// The "columns" kernel: DataFrame stages, on one DuckDB for each executor.
import type { BlockFormat, Kernel, KernelOptions, Split, Task } from "../../executor/kernel.ts";
import type { ShuffleIndex, Step } from "../../scheduler/lineage.ts";
import { finish } from "./actions.ts";
import type { Batches } from "./batch.ts";
import { BroadcastFormat, DatasetFormat } from "./blocks/formats.ts";
import { columnsOf } from "./columns.ts";
import { Context } from "./context.ts";
import { Duck } from "./duck.ts";
import { runOperator } from "./operators/run.ts";
import { toValues } from "./pages/to-values.ts";
import { toObjects } from "./results.ts";
import { writeShuffle } from "./shuffle-write.ts";
import { typesOf } from "./sql.ts";
import type { ColumnsFormat, ComputeStep, ResultStep, ShuffleStep } from "./steps.ts";

export class ColumnsKernel implements Kernel {
  private readonly contexts = new WeakMap<Task, Context>();

  constructor(
    readonly duck: Duck,
    private readonly options: KernelOptions,
  ) {}

  async *compute(step: Step, split: Split, task: Task): AsyncIterable<unknown> {
    const { root, timeZone, toObjects: names } = step as ComputeStep;
    const context = this.contextOf(task);
    const batches = runOperator(root, context, split, timeZone);
    if (names === undefined) {
      for await (const batch of batches) yield { ...batch, signal: task.signal };
      return;
    }
    const types = typesOf(columnsOf(root));
    for await (const { rows, vectors } of context.readAll(batches, types)) {
      const columns = types.map((type, column) => toValues(vectors[column]!, type));
      yield toObjects([{ rows, columns }], names);
    }
  }

  writeShuffle(step: Step, batches: AsyncIterable<unknown>, file: string, task: Task): Promise<ShuffleIndex> {
    return writeShuffle(this.contextOf(task), step as ShuffleStep, batches as Batches, file);
  }

  finish(step: Step, batches: AsyncIterable<unknown>, task: Task): Promise<unknown> {
    return finish(this.contextOf(task), step as ResultStep, batches as Batches);
  }

  blocks(format: Step): BlockFormat<unknown> {
    const { types, broadcast } = format as ColumnsFormat;
    const Format = broadcast === true ? BroadcastFormat : DatasetFormat;
    return new Format(this.duck, types, this.options, (task) => this.contextOf(task));
  }

  close(): Promise<void> {
    return this.duck.close();
  }

  private contextOf(task: Task): Context {
    let context = this.contexts.get(task);
    if (context === undefined) {
      context = new Context(this.duck, task, this.options);
      this.contexts.set(task, context);
    }
    return context;
  }
}

export async function createColumnsKernel(options: KernelOptions): Promise<ColumnsKernel> {
  return new ColumnsKernel(await Duck.open(), options);
}
