/** A storage level as plain data. */
export interface Level {
  readonly useDisk: boolean;
  readonly useMemory: boolean;
  readonly useOffHeap: boolean;
  readonly deserialized: boolean;
  readonly replication: number;
}

function level(flags: string, replication = 1): Level {
  return {
    useDisk: flags.includes("disk"),
    useMemory: flags.includes("memory"),
    useOffHeap: flags.includes("offheap"),
    deserialized: flags.includes("objects"),
    replication,
  };
}

/** The 13 levels that Scala and SQL name. */
export const LEVELS = {
  NONE: level(""),
  DISK_ONLY: level("disk"),
  DISK_ONLY_2: level("disk", 2),
  DISK_ONLY_3: level("disk", 3),
  MEMORY_ONLY: level("memory objects"),
  MEMORY_ONLY_2: level("memory objects", 2),
  MEMORY_ONLY_SER: level("memory"),
  MEMORY_ONLY_SER_2: level("memory", 2),
  MEMORY_AND_DISK: level("disk memory objects"),
  MEMORY_AND_DISK_2: level("disk memory objects", 2),
  MEMORY_AND_DISK_SER: level("disk memory"),
  MEMORY_AND_DISK_SER_2: level("disk memory", 2),
  OFF_HEAP: level("disk memory offheap"),
} as const;

export type LevelName = keyof typeof LEVELS;

/** The text of Spark's Storage tab, such as "Disk Memory Deserialized 1x Replicated". */
export function describeLevel({ useDisk, useMemory, useOffHeap, deserialized, replication }: Level): string {
  const memory = useOffHeap ? "Memory (off heap) " : "Memory ";
  const form = deserialized ? "Deserialized" : "Serialized";
  return `${useDisk ? "Disk " : ""}${useMemory ? memory : ""}${form} ${replication}x Replicated`;
}

export function sameLevel(a: Level, b: Level): boolean {
  return describeLevel(a) === describeLevel(b);
}

/** The level's constant, or its description if it has none. */
export function levelName(wanted: Level): string {
  return Object.entries(LEVELS).find(([, known]) => sameLevel(known, wanted))?.[0] ?? describeLevel(wanted);
}

/** The flags alone, of a level that may be a class instance. */
export function plainLevel({ useDisk, useMemory, useOffHeap, deserialized, replication }: Level): Level {
  return { useDisk, useMemory, useOffHeap, deserialized, replication };
}
