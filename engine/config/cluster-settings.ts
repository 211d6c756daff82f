import { boolean, bytes, decimal, duration, integer, optional, setting, text } from "./parse.ts";

const heap = bytes({ bareUnit: "m" });

/** Settings that are fixed while a session runs. */
export const CLUSTER_SETTINGS = {
  "spark.app.name": setting("Spillway", text, "The application's name."),
  "spark.master": setting("", text, "local[N] for one executor with N cores, or local-cluster[executors,cores,MiB]."),
  "spark.executor.instances": setting("2", integer(1, 64), "The number of executors, each a worker thread."),
  "spark.executor.cores": setting("1", integer(1, 64), "Tasks that one executor runs at once."),
  "spark.executor.memory": setting("1g", heap, "An executor's heap, from which its unified region follows."),
  "spark.driver.memory": setting("1g", heap, "The heap of the one executor under local[N]."),
  "spark.driver.maxResultSize": setting("1g", heap, "The most that one job may return to the driver; 0 is no limit."),
  "spark.memory.fraction": setting("0.6", decimal(0, 1), "The share of heap minus reserve that is the unified region."),
  "spark.memory.storageFraction": setting("0.5", decimal(0, 1), "The share of the region that execution cannot evict."),
  "spark.memory.offHeap.enabled": setting("false", boolean, "Adds a second, off-heap region, which execution uses."),
  "spark.memory.offHeap.size": setting("0", bytes(), "The size of the off-heap region."),
  "spark.testing.reservedMemory": setting("314572800", bytes(), "Heap that is set aside before the fraction applies."),
  "spark.storage.unrollMemoryThreshold": setting("1048576", bytes(), "Memory first asked for to unroll a block."),
  "spark.default.parallelism": setting("", optional(integer(1)), "Partitions when none are given; all cores if unset."),
  "spark.locality.wait": setting("3s", duration, "How long a task waits for the executor that holds its block."),
  "spark.task.maxFailures": setting("4", integer(1), "Attempts that a task gets. local[N] gives one, local[N,F] F."),
  "spark.stage.maxConsecutiveAttempts": setting(
    "4",
    integer(1),
    "Attempts that a stage gets after lost shuffle files.",
  ),
  "spark.shuffle.sort.bypassMergeThreshold": setting(
    "200",
    integer(0),
    "Up to this many partitions, a map task does not sort.",
  ),
  "spark.shuffle.checksum.enabled": setting(
    "true",
    boolean,
    "Writes a checksum, by which a damaged shuffle file is made again.",
  ),
  "spark.rdd.limit.initialNumPartitions": setting("1", integer(1), "Partitions that take() reads first."),
  "spark.rdd.limit.scaleUpFactor": setting("4", integer(2), "How fast take() widens its search."),
  "spark.checkpoint.dir": setting("", text, "Where checkpoints go until setCheckpointDir is called."),
  "spark.sql.warehouse.dir": setting("spark-warehouse", text, "The folder of saved tables."),
  "spark.local.dir": setting("", text, "Where scratch files go; the system's temporary folder if unset."),
};
