// `spark.status`: the state under the names of Spark's REST API. A field that is not measured here is left out.
export { executors, type ExecutorSummary } from "./executors.ts";
export { type JobData, jobs } from "./jobs.ts";
export { type StageData, stages } from "./stages.ts";
export { type RDDPartitionInfo, type RDDStorageInfo, storage } from "./storage.ts";
export type { TaskData, TaskMetricsData } from "./tasks.ts";
