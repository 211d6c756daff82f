// `spark.status`: the state under the names of Spark's REST API. A field that is not measured here is left out.
import { type EngineState, initialState } from "../state/index.ts";

export { executors, type ExecutorSummary } from "./executors.ts";
export { type JobData, jobs } from "./jobs.ts";
export { type StageData, stages } from "./stages.ts";
export { type RDDPartitionInfo, type RDDStorageInfo, storage } from "./storage.ts";
export type { TaskData, TaskMetricsData } from "./tasks.ts";

/** Where to start reducing for `spark.status`. It is never sent anywhere, so it keeps as many tasks as Spark does. */
export const initialStatus: EngineState = { ...initialState, retention: { ...initialState.retention, tasks: 100_000 } };
