// A sort, an aggregate and a join that must spill, each reduced to a checksum of its rows.
import { type DataFrame, SparkSession } from "../../engine/api/index.ts";

/** Two BIGINTs and 104 characters. */
export const ROW_BYTES = 120;
const PARTITIONS = 4;

export interface Outcome {
  readonly rows: number;
  readonly checksum: string;
  readonly memoryBytesSpilled: number;
  readonly diskBytesSpilled: number;
}

/** `key` is spread evenly, in no order, and nearly every row has its own. */
function table(spark: SparkSession, rows: number, step = 1): DataFrame {
  return spark
    .range(0, rows, step, PARTITIONS)
    .selectExpr(
      "id",
      `pmod(id * 2654435761, ${4 * rows + 1}) DIV 2 AS key`,
      "repeat(substr(md5(string(id)), 1, 26), 4) AS text",
    );
}

/** Only a sort promises an order, so only its rows carry their places. */
export const WORKLOADS = {
  sort: (spark: SparkSession, rows: number): DataFrame =>
    table(spark, rows).orderBy("key", "id").selectExpr("*", "monotonically_increasing_id() AS place"),
  aggregate: (spark: SparkSession, rows: number): DataFrame =>
    table(spark, rows).groupBy("key").agg({ id: "sum", text: "max" }),
  join: (spark: SparkSession, rows: number): DataFrame =>
    table(spark, rows).join(table(spark, rows, 2).toDF("otherId", "key", "otherText"), "key"),
};

export type Workload = keyof typeof WORKLOADS;

export function startCluster(conf: Readonly<Record<string, string>>): SparkSession {
  return SparkSession.builder
    .config({
      "spark.executor.instances": "2",
      "spark.sql.shuffle.partitions": String(PARTITIONS),
      "spark.sql.adaptive.enabled": "false",
      "spark.sql.autoBroadcastJoinThreshold": "-1",
      ...conf,
    })
    .getOrCreate();
}

export async function runWorkload(spark: SparkSession, workload: Workload, rows: number): Promise<Outcome> {
  const earlier = new Set((await spark.status.stages()).map(({ stageId }) => stageId));
  const [totals] = await WORKLOADS[workload](spark, rows)
    .selectExpr("count(*) AS count", "sum(hash(*)) AS checksum")
    .collect();
  const stages = (await spark.status.stages()).filter(({ stageId }) => !earlier.has(stageId));
  return {
    rows: Number(totals!["count"]),
    checksum: String(totals!["checksum"]),
    memoryBytesSpilled: stages.reduce((sum, stage) => sum + stage.memoryBytesSpilled, 0),
    diskBytesSpilled: stages.reduce((sum, stage) => sum + stage.diskBytesSpilled, 0),
  };
}
