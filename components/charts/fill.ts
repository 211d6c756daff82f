/** The states of the block grammar, each of which has its own fill. */
export type BlockState = "memory" | "disk" | "both" | "evicted" | "lost" | "rejected" | "absent";

export type Fill = BlockState | "unrolling" | "execution" | "spill";
