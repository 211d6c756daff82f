// A block's numbers and its last cause, in plain words.
import type { BlockId, EvictionCause } from "../../../engine/events/events.ts";
import { formatSize } from "../../../engine/events/size.ts";
import { type Block, type BlockCause, type Copy, type EngineState, rowAt } from "../../../engine/events/state/index.ts";
import { datasetTitle, executorName, formatCount, formatDuration, plural } from "../../charts/text.ts";

type Names = Pick<EngineState, "datasets">;
type CauseOf<Type> = Extract<BlockCause, { type: Type }>;

export function blockTitle(state: Names, id: BlockId): string {
  if (id.kind === "broadcast") return `broadcast ${id.broadcastId}`;
  const dataset = rowAt(state.datasets, id.rddId);
  return `${dataset ? datasetTitle(dataset) : `RDD ${id.rddId}`} block ${id.partition}`;
}

function times(count: number): string {
  return ["never", "once", "twice"][count] ?? `${formatCount(count)} times`;
}

export function copySentence({ executorId, memoryBytes, diskBytes, mode, deserialized }: Copy): string {
  const memory = mode === "offHeap" ? "off-heap memory" : "memory";
  const places = [
    memoryBytes !== null && `${formatSize(memoryBytes)} in ${memory}${deserialized ? "" : " (serialized)"}`,
    diskBytes !== null && `${formatSize(diskBytes)} on disk`,
  ];
  return `On ${executorName(executorId)}: ${places.filter(Boolean).join(" and ")}.`;
}

export function usageSentence({ copies: [copy], reads, timesComputed, id }: Block): string {
  const sources = [
    reads.memory > 0 && `${times(reads.memory)} from memory`,
    reads.disk > 0 && `${times(reads.disk)} from disk`,
  ].filter(Boolean);
  return [
    copy && id.kind === "rdd" && plural(copy.rows, "row"),
    timesComputed > 0 && `computed ${times(timesComputed)}`,
    sources.length > 0 ? `read ${sources.join(", ")}` : id.kind === "rdd" && "no hits yet",
  ]
    .filter(Boolean)
    .join(" · ");
}

function shortage({ requestedBytes, freeBytes }: Pick<EvictionCause, "requestedBytes" | "freeBytes">): string {
  const free = freeBytes > 0 ? `only ${formatSize(freeBytes)} was free` : "nothing was free";
  return `needed ${formatSize(requestedBytes)} more, and ${free}`;
}

function evicted(state: Names, { cause, copy, executorId }: CauseOf<"blockEvicted">): string {
  const task = cause.taskId === null ? "" : ` in task ${cause.taskId}`;
  const rival = cause.by.kind === "storage" ? blockTitle(state, cause.by.block) : `${cause.by.operator}${task}`;
  if (copy) return `Evicted to disk because ${rival} ${shortage(cause)}.`;
  return `Evicted from ${executorName(executorId)}, with no copy left there, because ${rival} ${shortage(cause)}.`;
}

function rejected(block: Block, event: CauseOf<"blockRejected">): string {
  const progress = event.unrolledBytes > 0 ? `after ${formatSize(event.unrolledBytes)} it` : "it";
  const why =
    event.cause === "largerThanRegion"
      ? `${progress} needed ${formatSize(event.requestedBytes)} more, which is more than storage could have had`
      : `${progress} ${shortage(event)}. Eviction could not help: it spares the dataset's own blocks, and memory in use`;
  const executor = executorName(event.executorId);
  if (event.during === "loadedBack") return `Read from disk, and did not fit back in memory: ${why}.`;
  if (event.during === "replica") return `Its replica did not fit in memory on ${executor}: ${why}.`;
  const fate = block.copies.length > 0 ? "It went to disk instead." : "It was not kept.";
  return `Did not fit in memory on ${executor}: ${why}. ${fate}`;
}

function stored(block: Block, { cause, copy, executorId }: CauseOf<"blockStored">): string {
  const executor = executorName(executorId);
  if (cause === "loadedBack") return "Read from disk and loaded back into memory. The file stays.";
  if (cause === "broadcast") return `Sent to ${executor}, where all tasks share it.`;
  const computed = block.timesComputed > 1 ? "Recomputed" : "Computed";
  const time = block.computeDuration === null ? "" : ` in ${formatDuration(block.computeDuration)}`;
  if (cause === "replica") return `${computed}${time} and replicated to ${executor}.`;
  return `${computed}${time} and ${copy.memoryBytes === null ? "written to disk" : "kept in memory"}.`;
}

function removed({ cause, executorId }: CauseOf<"blockRemoved">): string {
  const executor = executorName(executorId);
  if (cause === "unpersisted") return `Removed from ${executor} when its dataset was unpersisted.`;
  return cause === "executorLost" ? `A copy was lost with ${executor}.` : `Its file on ${executor} went missing.`;
}

export function causeSentence(state: Names, block: Block | undefined): string {
  if (!block) return "Not computed yet. It is stored when an action first needs it.";
  const { cause } = block;
  switch (cause.type) {
    case "blockComputed":
      return `Computed on ${executorName(cause.executorId)} and not kept.`;
    case "blockStored":
      return stored(block, cause);
    case "blockRejected":
      return rejected(block, cause);
    case "blockEvicted":
      return evicted(state, cause);
    case "blockRemoved":
      return removed(cause);
  }
}
