// Sends what goes to the whole process, its console and its stray errors, to the run that caused it.
import { currentScope } from "../host/run-scope.ts";
import { Run } from "./run.ts";

/** Deep engine frames would otherwise push the user's own out of a stack. */
const STACK_FRAMES = 60;

/** The run for whatever happens outside every run's scope. */
type Latest = () => Run | undefined;

export function runInCharge(latest: Latest): Run | undefined {
  const scope = currentScope();
  return scope instanceof Run ? scope : latest();
}

export function catchStrayErrors(latest: Latest): void {
  Error.stackTraceLimit = STACK_FRAMES;
  const owners = new WeakMap<Promise<unknown>, Run>();
  process.on("uncaughtException", (error) => {
    const run = runInCharge(latest);
    if (run === undefined) throw error;
    run.onException(error);
  });
  process.on("unhandledRejection", (error, promise) => {
    const run = runInCharge(latest);
    if (run === undefined) throw error;
    owners.set(promise, run);
    run.onUnhandled(promise, error);
  });
  process.on("rejectionHandled", (promise) => owners.get(promise)?.onHandled(promise));
}

export function captureConsole(latest: Latest, beforeAnyRun: (text: string) => void): void {
  for (const name of ["stdout", "stderr"] as const) {
    const decoder = new TextDecoder();
    process[name].write = (chunk: string | Uint8Array, ...rest: unknown[]): boolean => {
      const text = typeof chunk === "string" ? chunk : decoder.decode(chunk, { stream: true });
      const run = runInCharge(latest);
      if (run) run.print(name, text);
      else beforeAnyRun(text);
      const done = rest.at(-1);
      if (typeof done === "function") process.nextTick(done);
      return true;
    };
  }
}
