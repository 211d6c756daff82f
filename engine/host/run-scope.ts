// Ties engine work to the cell that started it. A library user's program runs in the plain scope.
import { AsyncLocalStorage } from "node:async_hooks";
import type { RunId } from "../events/events.ts";
import type { Output } from "../events/output.ts";

export interface RunScope {
  readonly runId: RunId | null;
  /** Aborted by Stop. */
  readonly signal: AbortSignal;
  print(stream: "stdout" | "stderr", text: string): void;
  /**
   * Makes the run wait for `work`, and fail with it unless the user's code handles the failure.
   * Hand the returned promise to the user and attach nothing to it.
   */
  track<T>(work: Promise<T>): Promise<T>;
}

const plainScope: RunScope = {
  runId: null,
  signal: new AbortController().signal,
  print: (stream, text) => void process[stream].write(text),
  track: (work) => work.then((value) => value),
};

const scopes = new AsyncLocalStorage<RunScope>();

export function currentScope(): RunScope {
  return scopes.getStore() ?? plainScope;
}

export function runInScope<T>(scope: RunScope, work: () => T): T {
  return scopes.run(scope, work);
}

export function warn(message: string): void {
  currentScope().print("stderr", `WARN ${message}\n`);
}

export const LABEL = Symbol.for("spillway.label");

/** A dataset that wants to be told the notebook variable that holds it. */
export interface Labelled {
  [LABEL](variable: string): void;
}

export const DISPLAY = Symbol.for("spillway.display");

/** A value that shows itself. "describe" must run no job; "rows" may. Null shows nothing. */
export interface Displayable {
  [DISPLAY](mode: "describe" | "rows"): Promise<Output | null>;
}
