import { Console } from "node:console";
import { Writable } from "node:stream";
import type { MessagePort } from "node:worker_threads";
import { createBirpc } from "birpc";
import { Executor } from "./executor.ts";
import type { DriverCalls, ExecutorCalls, ExecutorOptions } from "./protocol.ts";

/** Makes this thread an executor that answers the driver on `port`. */
export function serveExecutor(port: MessagePort, options: ExecutorOptions): void {
  const calls = {} as ExecutorCalls;
  let isExiting = false;
  const driver = createBirpc<DriverCalls, ExecutorCalls>(calls, {
    post: (message) => {
      if (!isExiting) port.postMessage(message);
    },
    on: (receive) => port.on("message", receive),
    eventNames: ["emit", "print"],
    timeout: -1,
    resolver: (name) => executor[name as keyof ExecutorCalls].bind(executor),
  });
  const executor: Executor = new Executor(options, driver);

  // Through the port, what a task prints arrives before the task's end does, and in the right cell.
  const printer = (stream: "stdout" | "stderr"): Writable =>
    new Writable({
      decodeStrings: false,
      write(text: string, _encoding, done) {
        void driver.print(executor.latestTaskId, stream, text);
        done();
      },
    });
  globalThis.console = new Console(printer("stdout"), printer("stderr"));

  // A thread that ends with a DuckDB call undelivered aborts the whole process, so it falls silent and closes first.
  const exit = process.exit.bind(process);
  process.exit = (code) => {
    if (!isExiting) {
      isExiting = true;
      port.removeAllListeners("message");
      // Without a listener the thread would end as soon as it was idle, and with the wrong code.
      port.ref();
      void executor.close().finally(() => exit(code));
    }
    throw new Error("The executor is exiting.");
  };

  // A user's stray timer or promise should not cost the executor its cache.
  process.on("uncaughtException", (error) => console.error("WARN Uncaught on an executor:", error));
  Atomics.sub(options.loading, 0, 1);
}
