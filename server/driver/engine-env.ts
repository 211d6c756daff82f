import { availableParallelism } from "node:os";

/** The environment of a process that runs the engine. DuckDB's calls use libuv's pool, whose 4 threads would cap it. */
export function engineEnv(): NodeJS.ProcessEnv {
  return { UV_THREADPOOL_SIZE: String(availableParallelism() + 4), ...process.env };
}
