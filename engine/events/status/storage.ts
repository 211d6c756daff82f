import { blockName, type ExecutorId } from "../events.ts";
import { describeLevel } from "../level.ts";
import { type Block, type Dataset, type EngineState, isListed, rowsOf } from "../state/index.ts";
import { sumOf } from "../sum.ts";

export interface RDDPartitionInfo {
  blockName: string;
  /** How the block is held now, which can be less than its dataset's level allows. */
  storageLevel: string;
  /** Summed over its replicas. */
  memoryUsed: number;
  diskUsed: number;
  executors: ExecutorId[];
}

export interface RDDStorageInfo {
  id: number;
  name: string;
  /** Null for a DataFrame that has not been planned yet. */
  numPartitions: number | null;
  numCachedPartitions: number;
  storageLevel: string;
  memoryUsed: number;
  diskUsed: number;
  /** Those that are cached. */
  partitions: RDDPartitionInfo[];
}

function partitionInfo({ id, copies }: Block): RDDPartitionInfo {
  const inMemory = copies.filter((copy) => copy.memoryBytes !== null);
  return {
    blockName: blockName(id),
    storageLevel: describeLevel({
      useDisk: copies.some((copy) => copy.diskBytes !== null),
      useMemory: inMemory.length > 0,
      useOffHeap: inMemory.some((copy) => copy.mode === "offHeap"),
      deserialized: inMemory.some((copy) => copy.deserialized),
      replication: copies.length,
    }),
    memoryUsed: sumOf(copies, (copy) => copy.memoryBytes ?? 0),
    diskUsed: sumOf(copies, (copy) => copy.diskBytes ?? 0),
    executors: copies.map((copy) => copy.executorId).sort((a, b) => Number(a) - Number(b)),
  };
}

function storageInfo(dataset: Dataset): RDDStorageInfo {
  return {
    id: dataset.rddId,
    name: dataset.name,
    numPartitions: dataset.numPartitions,
    numCachedPartitions: dataset.numCached,
    storageLevel: describeLevel(dataset.level),
    memoryUsed: dataset.bytes.memory,
    diskUsed: dataset.bytes.disk,
    partitions: rowsOf(dataset.blocks)
      .filter((block) => block.copies.length > 0)
      .map(partitionInfo),
  };
}

/** Spark's `/storage/rdd/N` for every dataset. Unlike Spark, it lists one that is marked and has no blocks yet. */
export function storage(state: EngineState): RDDStorageInfo[] {
  return rowsOf(state.datasets).filter(isListed).map(storageInfo);
}
