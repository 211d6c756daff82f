import { commitMapOutput, dataFile, FetchFailure, isDamaged, removeMapOutput } from "../shuffle/map-files.ts";
import { PartitionReader } from "./partition-reader.ts";
import type { MapOutput, StageCode, TaskOutcome, TaskPlan } from "./protocol.ts";
import type { RunningTask, Services } from "./running-task.ts";
import { toTaskError } from "./task-error.ts";

/** How long a killed task has to unwind. One that awaits something endless is then left behind. */
const KILL_GRACE_MS = 400;

export async function runTask(
  plan: TaskPlan,
  code: StageCode,
  task: RunningTask,
  services: Services,
): Promise<TaskOutcome> {
  const reader = new PartitionReader(plan, code, task, services);
  const { metrics, signal } = task;
  try {
    const result = await Promise.race([produce(reader, code, task, services), abandoned(signal)]);
    return { kind: "succeeded", result, updates: task.variables.updates(), metrics };
  } catch (error) {
    if (signal.aborted) return { kind: "killed", metrics };
    if (error instanceof FetchFailure) return { kind: "fetchFailed", shuffleId: error.shuffleId, files: [], metrics };
    for (const { shuffleId, segments } of reader.opened) {
      const files = segments
        .filter((segment) => isDamaged(segment, services.options.checksums))
        .map(({ file }) => file);
      if (files.length > 0) return { kind: "fetchFailed", shuffleId, files, metrics };
    }
    return { kind: "failed", error: toTaskError(error), metrics };
  } finally {
    await task.end();
  }
}

async function produce(
  reader: PartitionReader,
  code: StageCode,
  task: RunningTask,
  services: Services,
): Promise<unknown> {
  const { output } = code;
  await services.kernels.load([output.step, ...[...code.nodes.values()].flatMap(({ step, format }) => [step, format])]);
  task.signal.throwIfAborted();
  const kernel = services.kernels.of(output.step);
  if (output.kind === "result") return kernel.finish(output.step, reader.read(0), task);

  const file = dataFile(services.options.scratch, output.shuffleId, task.id);
  let written: MapOutput | undefined;
  task.onEnd(() => {
    if (written === undefined) removeMapOutput(file);
  });
  const index = await kernel.writeShuffle(output.step, reader.read(0), file, task);
  task.signal.throwIfAborted();
  written = commitMapOutput(file, index, services.options.checksums);
  task.metrics.shuffleWriteBytes = written.fileBytes;
  task.metrics.shuffleWriteRecords = index.rows.reduce((sum, rows) => sum + rows, 0);
  return written;
}

function abandoned(signal: AbortSignal): Promise<never> {
  return new Promise((_, reject) => {
    signal.addEventListener("abort", () => setTimeout(reject, KILL_GRACE_MS, signal.reason), { once: true });
  });
}
