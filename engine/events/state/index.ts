export { findBlock } from "./blocks.ts";
export { MAX_ITEMISED_TASKS } from "./jobs.ts";
export { reduce } from "./reduce.ts";
export { type Application, type EngineState, initialState, type Run } from "./state.ts";
export type * from "./storage-types.ts";
export { summarize } from "./summary.ts";
export { rowAt, rowsOf, type Table } from "./table.ts";
export type * from "./timeline-types.ts";
export type * from "./work-types.ts";
