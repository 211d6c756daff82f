import { formatSize } from "../size.ts";
import { sumOf } from "../sum.ts";
import type { EngineState } from "./state.ts";
import { rowsOf } from "./table.ts";

/** One line for a status bar, such as "1 of 2 cores busy · 115 MiB cached in memory, 44 MiB on disk". */
export function summarize(state: EngineState): string {
  const alive = state.executors.filter((executor) => !executor.lost);
  if (alive.length === 0) return "No executors";
  const cores = sumOf(alive, (executor) => executor.cores);
  const unit = cores === 1 ? "core" : "cores";
  const work =
    state.activeJobIds.length > 0 ? `${state.activeTasks.length} of ${cores} ${unit} busy` : `${cores} ${unit}`;

  const datasets = rowsOf(state.datasets);
  const memory = sumOf(datasets, (dataset) => dataset.bytes.memory);
  const disk = sumOf(datasets, (dataset) => dataset.bytes.disk);
  if (memory + disk === 0) return `${work} · nothing cached`;
  if (memory === 0) return `${work} · ${formatSize(disk)} cached on disk`;
  return `${work} · ${formatSize(memory)} cached in memory${disk > 0 ? `, ${formatSize(disk)} on disk` : ""}`;
}
