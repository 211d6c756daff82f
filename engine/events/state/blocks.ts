import type { BlockCopy, BlockEvent, BlockId } from "../events.ts";
import { forgetRemovedBlocks, openDataset } from "./datasets.ts";
import type { Editable } from "./draft.ts";
import { editExecutor } from "./executors.ts";
import { bytesIn, replaceCopy } from "./residents.ts";
import { editRunOfTask } from "./runs.ts";
import type { EngineState, EventOf, StateDraft } from "./state.ts";
import type { Block, BlockCause, BlockCounts, Dataset } from "./storage-types.ts";
import { editRow, putRow, removeRow, rowAt, type Table } from "./table.ts";
import type { Incidents } from "./timeline-types.ts";
import { recordSample } from "./timeline.ts";

export function findBlock(state: Pick<EngineState, "datasets" | "broadcasts">, id: BlockId): Block | undefined {
  if (id.kind === "broadcast") return rowAt(state.broadcasts, id.broadcastId);
  const dataset = rowAt(state.datasets, id.rddId);
  return dataset && rowAt(dataset.blocks, id.partition);
}

/** Where a block's row is kept. */
interface Home {
  readonly dataset: Editable<Dataset> | undefined;
  readonly table: Editable<Table<Block>>;
  readonly key: number;
}

function editHome(draft: StateDraft, id: BlockId): Home {
  if (id.kind === "broadcast") {
    return { dataset: undefined, table: draft.edit(draft.root, "broadcasts"), key: id.broadcastId };
  }
  const dataset = openDataset(draft, id.rddId);
  return { dataset, table: draft.edit(dataset, "blocks"), key: id.partition };
}

function openBlock(draft: StateDraft, { table, key }: Home, cause: BlockCause): Editable<Block> {
  const known = editRow(draft, table, key);
  if (known) return known;
  const reads = { memory: 0, disk: 0 };
  const block = { id: cause.block, copies: [], timesComputed: 0, computeDuration: null, reads, cause };
  putRow<Block>(draft, table, key, block);
  return block;
}

function count(draft: StateDraft, { dataset }: Home, event: BlockEvent, what: keyof BlockCounts): void {
  if (!dataset) return;
  draft.edit(dataset, "counts")[what]++;
  const run = editRunOfTask(draft, event.taskId);
  if (run) draft.edit(run, "blocks")[what]++;
}

/** Sets the copy on the event's executor, and every total that follows from it. */
function move(
  draft: StateDraft,
  home: Home,
  event: BlockCause,
  after: BlockCopy | null,
  incident?: keyof Incidents,
): void {
  const executor = editExecutor(draft, event.executorId);
  if (!executor) return;
  const block = openBlock(draft, home, event);
  const before = block.copies.find((copy) => copy.executorId === event.executorId);
  const others = block.copies.filter((copy) => copy !== before);
  const copy = replaceCopy(draft, executor, block.id, before, after);
  const wasCached = block.copies.length > 0;
  block.copies = copy ? [...others, copy] : others;

  const { dataset } = home;
  if (dataset) {
    dataset.numCached += Number(block.copies.length > 0) - Number(wasCached);
    const bytes = draft.edit(dataset, "bytes");
    for (const medium of ["memory", "disk"] as const) {
      bytes[medium] += (bytesIn(after, medium) ?? 0) - (bytesIn(before, medium) ?? 0);
    }
    forgetRemovedBlocks(dataset);
  } else if (block.copies.length === 0) {
    removeRow(draft, home.table, home.key);
  }
  recordSample(draft, { dataset, incident });
}

export function blockComputed(draft: StateDraft, event: EventOf<"blockComputed">): void {
  const home = editHome(draft, event.block);
  const block = openBlock(draft, home, event);
  count(draft, home, event, block.timesComputed === 0 ? "computed" : "recomputed");
  block.timesComputed++;
  block.computeDuration = event.duration ?? block.computeDuration;
  if (!followsRefusal(block, event)) block.cause = event;
}

/** A refusal explains a block better than what its task does next: compute the rest, and write it to disk. */
function followsRefusal({ cause }: Block, event: BlockCause): boolean {
  return cause.type === "blockRejected" && cause.taskId === event.taskId && cause.executorId === event.executorId;
}

export function blockStored(draft: StateDraft, event: EventOf<"blockStored">): void {
  const home = editHome(draft, event.block);
  const block = openBlock(draft, home, event);
  if (event.copy.memoryBytes !== null || !followsRefusal(block, event)) block.cause = event;
  move(draft, home, event, event.copy);
}

export function blockRejected(draft: StateDraft, event: EventOf<"blockRejected">): void {
  if (event.block.kind === "broadcast") return;
  const home = editHome(draft, event.block);
  openBlock(draft, home, event).cause = event;
  if (event.during === "computed") count(draft, home, event, "rejected");
}

export function blockRead(draft: StateDraft, event: EventOf<"blockRead">): void {
  const home = editHome(draft, event.block);
  count(draft, home, event, event.from === "memory" ? "memoryReads" : "diskReads");
  const block = editRow(draft, home.table, home.key);
  if (!block) return;
  draft.edit(block, "reads")[event.from]++;
  const arrival = block.copies.find((copy) => copy.executorId === event.executorId)?.arrivals[event.from] ?? null;
  const executor = editExecutor(draft, event.executorId);
  const resident = executor && arrival !== null && editRow(draft, draft.edit(executor, event.from), arrival);
  if (resident) resident.reads++;
}

export function blockEvicted(draft: StateDraft, event: EventOf<"blockEvicted">): void {
  const home = editHome(draft, event.block);
  const outcome = event.copy ? "evictedToDisk" : "evictedNoCopy";
  openBlock(draft, home, event).cause = event;
  count(draft, home, event, outcome);
  move(draft, home, event, event.copy, home.dataset && outcome);
}

export function blockRemoved(draft: StateDraft, event: EventOf<"blockRemoved">): void {
  if (!findBlock(draft.root, event.block)) return;
  const home = editHome(draft, event.block);
  const block = openBlock(draft, home, event);
  block.cause = event;
  move(draft, home, event, null);
  if (event.cause === "unpersisted" && block.copies.length === 0) removeRow(draft, home.table, home.key);
  const executor = event.cause === "executorLost" && home.dataset && editExecutor(draft, event.executorId);
  if (executor) executor.lostBlocks++;
}
