import type { Settings } from "../../config/conf.ts";

/** Spark's defaults for settings that people look up, but that change nothing here. Setting one says so. */
const WITHOUT_EFFECT = new Map([
  ["spark.executor.memoryOverheadFactor", "0.1"],
  ["spark.shuffle.manager", "sort"],
  ["spark.sql.ansi.enabled", "true"],
  ["spark.sql.caseSensitive", "false"],
  ["spark.sql.hive.convertMetastoreOrc", "true"],
  ["spark.sql.inMemoryColumnarStorage.batchSize", "10000"],
  ["spark.sql.inMemoryColumnarStorage.compressed", "true"],
  ["spark.sql.orc.compression.codec", "zstd"],
  ["spark.sql.orc.enableVectorizedReader", "true"],
  ["spark.sql.orc.impl", "native"],
  ["spark.sql.parquet.outputTimestampType", "INT96"],
]);

export function settingText(settings: Settings, key: string): string | undefined {
  return settings.text(key) ?? WITHOUT_EFFECT.get(key);
}
