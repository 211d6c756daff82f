// Keeps an executor's memory and disk in step with the copies that it holds.
import type { BlockCopy, BlockId } from "../events.ts";
import type { Editable } from "./draft.ts";
import type { StateDraft } from "./state.ts";
import type { Copy, Executor, Medium } from "./storage-types.ts";
import { putRow, removeRow, rowAt } from "./table.ts";

export function bytesIn(copy: BlockCopy | null | undefined, medium: Medium): number | null {
  return (medium === "memory" ? copy?.memoryBytes : copy?.diskBytes) ?? null;
}

/** Replaces the executor's copy of a block. What stays in memory or on disk keeps its place in the order. */
export function replaceCopy(
  draft: StateDraft,
  executor: Editable<Executor>,
  block: BlockId,
  before: Copy | undefined,
  after: BlockCopy | null,
): Copy | null {
  function place(medium: Medium): number | null {
    const known = before?.arrivals[medium] ?? null;
    const bytes = bytesIn(after, medium);
    if (!after || bytes === null) {
      if (known !== null) removeRow(draft, draft.edit(executor, medium), known);
      return null;
    }
    const arrival = known ?? executor.nextArrival++;
    const both = after.memoryBytes !== null && after.diskBytes !== null;
    const reads = rowAt(executor[medium], arrival)?.reads ?? 0;
    putRow(draft, draft.edit(executor, medium), arrival, { arrival, block, bytes, mode: after.mode, both, reads });
    return arrival;
  }

  const arrivals = { memory: place("memory"), disk: place("disk") };
  const stored = draft.edit(executor, "stored");
  if (before) stored[before.mode] -= before.memoryBytes ?? 0;
  if (after) stored[after.mode] += after.memoryBytes ?? 0;
  if (after?.memoryBytes && (before?.memoryBytes ?? null) === null) {
    // The memory that was held to unroll the block has become the block's own.
    const unrolling = draft.edit(executor, "unrolling");
    unrolling[after.mode] = Math.max(0, unrolling[after.mode] - after.memoryBytes);
  }
  executor.diskBytes += (after?.diskBytes ?? 0) - (before?.diskBytes ?? 0);
  if (block.kind === "rdd") executor.rddBlocks += Number(after !== null) - Number(before !== undefined);
  return after && { ...after, executorId: executor.executorId, arrivals };
}
