import { LEVELS } from "../events/level.ts";
import { boolean, bytes, integer, oneOf, setting } from "./parse.ts";

/** Settings that can change between queries. */
export const SQL_SETTINGS = {
  "spark.sql.shuffle.partitions": setting("200", integer(1), "Partitions after a join, aggregate or sort."),
  "spark.sql.adaptive.enabled": setting("true", boolean, "Plans again after each shuffle, from its real sizes."),
  "spark.sql.autoBroadcastJoinThreshold": setting(
    "10485760b",
    bytes({ min: -1 }),
    "Smaller tables are broadcast; -1 is never.",
  ),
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
