import { illegalArgument } from "../errors.ts";
import { describeLevel, type Level, LEVELS, sameLevel } from "../events/level.ts";

/** Where and in what form a dataset is cached. The names mean what they mean in Scala and SQL. */
export class StorageLevel implements Level {
  /** Not cached. */
  static readonly NONE: StorageLevel = StorageLevel.create(LEVELS.NONE);
  /** Serialized, on disk. */
  static readonly DISK_ONLY: StorageLevel = StorageLevel.create(LEVELS.DISK_ONLY);
  static readonly DISK_ONLY_2: StorageLevel = StorageLevel.create(LEVELS.DISK_ONLY_2);
  static readonly DISK_ONLY_3: StorageLevel = StorageLevel.create(LEVELS.DISK_ONLY_3);
  /** As objects in memory. What does not fit is computed again. The default for RDDs. */
  static readonly MEMORY_ONLY: StorageLevel = StorageLevel.create(LEVELS.MEMORY_ONLY);
  static readonly MEMORY_ONLY_2: StorageLevel = StorageLevel.create(LEVELS.MEMORY_ONLY_2);
  /** As compressed bytes in memory: smaller, and slower to read. PySpark calls this MEMORY_ONLY. */
  static readonly MEMORY_ONLY_SER: StorageLevel = StorageLevel.create(LEVELS.MEMORY_ONLY_SER);
  static readonly MEMORY_ONLY_SER_2: StorageLevel = StorageLevel.create(LEVELS.MEMORY_ONLY_SER_2);
  /** As objects in memory. What does not fit goes to disk. The default for DataFrames. */
  static readonly MEMORY_AND_DISK: StorageLevel = StorageLevel.create(LEVELS.MEMORY_AND_DISK);
  static readonly MEMORY_AND_DISK_2: StorageLevel = StorageLevel.create(LEVELS.MEMORY_AND_DISK_2);
  /** As compressed bytes, in memory or else on disk. PySpark calls this MEMORY_AND_DISK. */
  static readonly MEMORY_AND_DISK_SER: StorageLevel = StorageLevel.create(LEVELS.MEMORY_AND_DISK_SER);
  static readonly MEMORY_AND_DISK_SER_2: StorageLevel = StorageLevel.create(LEVELS.MEMORY_AND_DISK_SER_2);
  /** As compressed bytes in the off-heap region if `spark.memory.offHeap.enabled`, or else on disk. */
  static readonly OFF_HEAP: StorageLevel = StorageLevel.create(LEVELS.OFF_HEAP);
  /** PySpark's name for MEMORY_AND_DISK. */
  static readonly MEMORY_AND_DISK_DESER: StorageLevel = StorageLevel.MEMORY_AND_DISK;

  constructor(
    readonly useDisk: boolean,
    readonly useMemory: boolean,
    readonly useOffHeap: boolean,
    readonly deserialized: boolean,
    readonly replication: number = 1,
  ) {
    if (!Number.isInteger(replication) || replication < 1 || replication >= 40) {
      throw illegalArgument(`Replication must be a whole number from 1 to 39, not ${replication}.`);
    }
    Object.freeze(this);
  }

  /** The named level that equals `level`, so that `===` works on it. */
  static of(level: Level): StorageLevel {
    if (typeof level !== "object" || typeof (level as Partial<Level> | null)?.useMemory !== "boolean") {
      throw illegalArgument(`Expected a level such as StorageLevel.MEMORY_ONLY, but got ${JSON.stringify(level)}.`);
    }
    const named: StorageLevel[] = Object.values(StorageLevel);
    return named.find((known) => sameLevel(known, level)) ?? StorageLevel.create(level);
  }

  /** One of the 13 levels that Scala and SQL name. */
  static fromString(name: string): StorageLevel {
    if (!Object.hasOwn(LEVELS, name)) throw illegalArgument(`Invalid StorageLevel: ${name}`);
    return StorageLevel[name as keyof typeof LEVELS];
  }

  private static create({ useDisk, useMemory, useOffHeap, deserialized, replication }: Level): StorageLevel {
    return new StorageLevel(useDisk, useMemory, useOffHeap, deserialized, replication);
  }

  /** The text of Spark's Storage tab, such as "Memory Deserialized 1x Replicated". */
  description(): string {
    return describeLevel(this);
  }

  /** As in Scala, such as "StorageLevel(memory, deserialized, 1 replicas)". */
  toString(): string {
    const flags = {
      disk: this.useDisk,
      memory: this.useMemory,
      offheap: this.useOffHeap,
      deserialized: this.deserialized,
    };
    const words = Object.entries(flags).flatMap(([word, isSet]) => (isSet ? [word] : []));
    return `StorageLevel(${[...words, `${this.replication} replicas`].join(", ")})`;
  }

  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return this.toString();
  }
}
