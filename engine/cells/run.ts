// One run of a cell: what it has started, what has failed, and when it is over.
import { setImmediate } from "node:timers/promises";
import type { RunOutcome } from "../events/driver-protocol.ts";
import type { RunId } from "../events/events.ts";
import type { ErrorOutput, Output } from "../events/output.ts";
import { runInScope, type RunScope } from "../host/run-scope.ts";

/** A loop of forgotten awaits can fail thousands of times over. */
const MAX_ERRORS = 10;
/** How long a stopped run waits for its jobs to wind down, so that their last events come before its end. */
const WIND_DOWN_MS = 500;

export class Run implements RunScope {
  private readonly controller = new AbortController();
  readonly signal = this.controller.signal;
  private readonly pending = new Set<Promise<unknown>>();
  /** Rejections that nothing has handled so far. */
  private readonly unhandled = new Map<Promise<unknown>, unknown>();
  private readonly reported = new Set<string>();
  private state: "running" | "cancelled" | "ended" = "running";

  constructor(
    readonly runId: RunId,
    readonly emit: (output: Output) => void,
    private readonly describe: (error: unknown) => ErrorOutput,
  ) {}

  print(name: "stdout" | "stderr", text: string): void {
    this.emit({ kind: "stream", name, text });
  }

  track<T>(work: Promise<T>): Promise<T> {
    const forget = (): void => void this.pending.delete(settled);
    const settled: Promise<void> = work.then(forget, forget);
    this.pending.add(settled);
    // Node announces this promise's rejection unless the user's code handles it.
    return work.then((value) => value);
  }

  async execute(body: () => Promise<void>): Promise<RunOutcome> {
    const stopped = new Promise((resolve) => this.signal.addEventListener("abort", resolve));
    const finished = runInScope(this, body)
      .catch((error: unknown) => this.report(error))
      .then(() => this.settle());
    await Promise.race([finished, stopped]);
    if (this.signal.aborted) await this.windDown();
    else for (const error of this.unhandled.values()) this.report(error);

    const outcome = this.state === "cancelled" ? "cancelled" : this.reported.size > 0 ? "failed" : "succeeded";
    this.state = "ended";
    this.unhandled.clear();
    return outcome;
  }

  /** A run that has ended can be stopped too, since its timers may still be running its code. */
  cancel(): void {
    if (this.state === "running" && !this.signal.aborted) this.state = "cancelled";
    this.controller.abort();
  }

  /** An exception from a timer or a listener. What the cell awaits may now never come, so it ends the run. */
  onException(error: unknown): void {
    this.report(error);
    if (this.state === "running") this.controller.abort();
  }

  onUnhandled(promise: Promise<unknown>, error: unknown): void {
    if (this.state === "running") this.unhandled.set(promise, error);
    else this.report(error);
  }

  onHandled(promise: Promise<unknown>): void {
    this.unhandled.delete(promise);
  }

  /** The extra turn lets the user's continuations start more work, and lets Node announce unhandled rejections. */
  private async settle(): Promise<void> {
    do {
      await Promise.all(this.pending);
      await setImmediate();
    } while (this.pending.size > 0);
  }

  private async windDown(): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    await Promise.race([this.settle(), new Promise((resolve) => (timer = setTimeout(resolve, WIND_DOWN_MS)))]);
    clearTimeout(timer);
  }

  private report(error: unknown): void {
    if (this.signal.aborted || this.reported.size >= MAX_ERRORS) return;
    const output = this.describe(error);
    const key = `${output.name}: ${output.message}`;
    if (this.reported.has(key)) return;
    this.reported.add(key);
    this.emit(output);
  }
}
