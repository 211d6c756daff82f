import type { Settings } from "../config/conf.ts";
import { SparkError } from "../errors.ts";
import type { MemoryMode, Region } from "../events/events.ts";

/** Spark's formula: (heap − reserve) × fraction, of which the storage fraction is protected. */
export function regionsOf(heapBytes: number, heapKey: string, settings: Settings): Record<MemoryMode, Region> {
  const reserved = settings.get("spark.testing.reservedMemory");
  const least = Math.ceil(reserved * 1.5);
  if (heapBytes < least) {
    const errorClass = heapKey === "spark.driver.memory" ? "INVALID_DRIVER_MEMORY" : "INVALID_EXECUTOR_MEMORY";
    const message = `A heap of ${heapBytes} bytes is too small: ${heapKey} must be at least ${Math.ceil(least / 2 ** 20)}m.`;
    throw new SparkError(errorClass, `${message} For a smaller region, lower spark.memory.fraction.`, {
      name: "IllegalArgumentException",
    });
  }
  const offHeap = settings.get("spark.memory.offHeap.enabled");
  const offHeapBytes = offHeap ? settings.get("spark.memory.offHeap.size") : 0;
  if (offHeap && offHeapBytes === 0) {
    throw new SparkError(null, "spark.memory.offHeap.size must be > 0 when spark.memory.offHeap.enabled is true.", {
      name: "IllegalArgumentException",
    });
  }
  const region = (bytes: number): Region => ({
    bytes,
    protectedBytes: Math.floor(bytes * settings.get("spark.memory.storageFraction")),
  });
  return {
    onHeap: region(Math.floor((heapBytes - reserved) * settings.get("spark.memory.fraction"))),
    offHeap: region(offHeapBytes),
  };
}
