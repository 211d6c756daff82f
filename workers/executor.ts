import { parentPort, workerData } from "node:worker_threads";
import type { ExecutorOptions } from "../engine/executor/protocol.ts";
import { serveExecutor } from "../engine/executor/serve.ts";

if (parentPort !== null) serveExecutor(parentPort, workerData as ExecutorOptions);
