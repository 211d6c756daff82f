import type { Block } from "../../../engine/events/state/index.ts";
import type { BlockState } from "../../charts/fill.ts";

export const STATE_WORDS: Readonly<Record<BlockState, string>> = {
  memory: "in memory",
  disk: "on disk",
  both: "in memory and on disk",
  evicted: "evicted, no copy",
  lost: "lost",
  rejected: "did not fit",
  absent: "not computed",
};

/** Where a partition is, over all its replicas, or else why it is nowhere. */
export function blockState(block: Block | undefined): BlockState {
  if (!block) return "absent";
  const inMemory = block.copies.some((copy) => copy.memoryBytes !== null);
  const onDisk = block.copies.some((copy) => copy.diskBytes !== null);
  if (inMemory) return onDisk ? "both" : "memory";
  if (onDisk) return "disk";
  switch (block.cause.type) {
    case "blockEvicted":
      return "evicted";
    case "blockRemoved":
      return "lost";
    case "blockRejected":
      return "rejected";
    default:
      return "absent";
  }
}
