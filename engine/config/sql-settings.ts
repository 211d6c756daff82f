import { LEVELS } from "../events/level.ts";
import { findZone } from "../sql/types/time-zone.ts";
import { boolean, bytes, decimal, integer, oneOf, optional, setting } from "./parse.ts";

function timeZone(name: string): string {
  if (findZone(name) === null) throw new Error("a region such as Europe/Oslo, or an offset such as +01:00");
  return name;
}

/** Settings that can change between queries. */
export const SQL_SETTINGS = {
  "spark.sql.shuffle.partitions": setting("200", integer(1), "Partitions after a join, aggregate or sort."),
  "spark.sql.adaptive.enabled": setting("true", boolean, "Plans again after each shuffle, from its real sizes."),
  "spark.sql.adaptive.advisoryPartitionSizeInBytes": setting(
    "67108864b",
    bytes({ min: 1 }),
    "The size that merged or split shuffle partitions aim for.",
  ),
  "spark.sql.adaptive.autoBroadcastJoinThreshold": setting(
    "",
    optional(bytes({ min: -1 })),
    "The broadcast threshold for measured sizes, if it is to differ.",
  ),
  "spark.sql.adaptive.coalescePartitions.enabled": setting(
    "true",
    boolean,
    "Merges small neighbouring shuffle partitions.",
  ),
  "spark.sql.adaptive.coalescePartitions.minPartitionSize": setting(
    "1048576b",
    bytes({ min: 1 }),
    "The smallest size of a merged partition.",
  ),
  "spark.sql.adaptive.coalescePartitions.parallelismFirst": setting(
    "true",
    boolean,
    "Merges less, so as to keep every core busy.",
  ),
  "spark.sql.adaptive.localShuffleReader.enabled": setting(
    "true",
    boolean,
    "Reads a shuffle by map task once a join no longer needs its partitions.",
  ),
  "spark.sql.adaptive.nonEmptyPartitionRatioForBroadcastJoin": setting(
    "0.2",
    decimal(0),
    "A shuffle with a smaller share of filled partitions is not switched to a broadcast.",
  ),
  "spark.sql.adaptive.skewJoin.enabled": setting("true", boolean, "Splits a join's oversized partitions."),
  "spark.sql.adaptive.skewJoin.skewedPartitionFactor": setting(
    "5.0",
    decimal(0),
    "A skewed partition is more than this many times the median.",
  ),
  "spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes": setting(
    "268435456b",
    bytes(),
    "A skewed partition is also larger than this.",
  ),
  "spark.sql.execution.rangeExchange.sampleSizePerPartition": setting(
    "100",
    integer(1),
    "Keys sampled for each partition of a sort.",
  ),
  "spark.sql.execution.topKSortFallbackThreshold": setting(
    "2147483632",
    integer(0),
    "A sort with a smaller limit keeps only its top rows.",
  ),
  "spark.sql.join.preferSortMergeJoin": setting("true", boolean, "Plans no shuffled hash join without a hint."),
  "spark.sql.leafNodeDefaultParallelism": setting(
    "",
    optional(integer(1)),
    "Partitions of a range or of local rows, if not the cluster's cores.",
  ),
  "spark.sql.limit.initialNumPartitions": setting("1", integer(1), "Partitions that take and show read first."),
  "spark.sql.limit.scaleUpFactor": setting("4", integer(2), "How many times as many partitions they may read next."),
  "spark.sql.optimizer.canChangeCachedPlanOutputPartitioning": setting(
    "false",
    boolean,
    "Lets adaptive execution merge a cached plan's last shuffle.",
  ),
  // Spark filters scans at run time only from this size on. Lower is faster, but the jobs are no longer Spark's.
  "spark.spillway.runtimeFilter.minScanSize": setting(
    "10GB",
    bytes({ min: -1 }),
    "A larger scan waits for the filtered side of its join before it shuffles; -1 is never.",
  ),
  "spark.sql.autoBroadcastJoinThreshold": setting(
    "10485760b",
    bytes({ min: -1 }),
    "Smaller tables are broadcast; -1 is never.",
  ),
  "spark.sql.session.timeZone": setting(
    new Intl.DateTimeFormat().resolvedOptions().timeZone ?? "UTC",
    timeZone,
    "The zone in which timestamps are read and shown; this machine's by default.",
  ),
  "spark.sql.parquet.compression.codec": setting(
    "snappy",
    oneOf("snappy", "zstd", "gzip", "lz4_raw", "uncompressed", "none"),
    "How written Parquet files are compressed.",
  ),
  "spark.sql.pivotMaxValues": setting("10000", integer(1), "The most values that a pivot may find for itself."),
  "spark.sql.defaultCacheStorageLevel": setting(
    "MEMORY_AND_DISK",
    oneOf(...Object.keys(LEVELS)),
    "The level of cache() and CACHE TABLE.",
  ),
  "spark.sql.files.maxPartitionBytes": setting("134217728b", bytes({ min: 1 }), "The largest split of a file."),
  "spark.sql.files.openCostInBytes": setting(
    "4194304b",
    bytes(),
    "What opening a file counts as when splits are packed.",
  ),
};
