import { onTestFinished } from "vitest";
import { SparkSession } from "../api/index.ts";
import { Probe, recorded } from "./recorded.ts";

/** A session under the settings of a recorded behaviour, with what Spark showed there. */
export function replay(id: string, more: Record<string, string> = {}) {
  const { conf, observed } = recorded(id);
  const builder = Object.entries({ ...conf, ...more }).reduce(
    (next, [key, value]) => next.config(key, value),
    SparkSession.builder,
  );
  const spark = builder.getOrCreate();
  onTestFinished(() => spark.stop());
  return { spark, sc: spark.sparkContext, probe: new Probe(spark.sparkContext), observed };
}
