import { type BlockCopy, type BlockEvent, type BlockId, blockName, type ExecutorId } from "../events/events.ts";

interface Listing {
  readonly block: BlockId;
  readonly copies: Map<ExecutorId, BlockCopy>;
}

/** Which executor holds which block, as their events tell it. */
export class BlockDirectory {
  private readonly listings = new Map<string, Listing>();

  apply(event: BlockEvent): void {
    if (event.type === "blockStored" || event.type === "blockEvicted")
      this.set(event.block, event.executorId, event.copy);
    else if (event.type === "blockRemoved") this.set(event.block, event.executorId, null);
  }

  holders(block: BlockId): ExecutorId[] {
    return [...(this.listings.get(blockName(block))?.copies.keys() ?? [])];
  }

  holdersOfPartition(rddId: number, partition: number): ExecutorId[] {
    return this.holders({ kind: "rdd", rddId, partition });
  }

  heldBy(executorId: ExecutorId): { block: BlockId; copy: BlockCopy }[] {
    return [...this.listings.values()].flatMap(({ block, copies }) => {
      const copy = copies.get(executorId);
      return copy ? [{ block, copy }] : [];
    });
  }

  /** One copy of each partition that is held. */
  blocksOf(rddId: number): Map<number, BlockCopy> {
    const blocks = new Map<number, BlockCopy>();
    for (const { block, copies } of this.listings.values()) {
      const [copy] = copies.values();
      if (copy && block.kind === "rdd" && block.rddId === rddId) blocks.set(block.partition, copy);
    }
    return blocks;
  }

  private set(block: BlockId, executorId: ExecutorId, copy: BlockCopy | null): void {
    const name = blockName(block);
    const listing = this.listings.get(name) ?? { block, copies: new Map<ExecutorId, BlockCopy>() };
    if (copy === null) listing.copies.delete(executorId);
    else listing.copies.set(executorId, copy);
    if (listing.copies.size === 0) this.listings.delete(name);
    else this.listings.set(name, listing);
  }
}
