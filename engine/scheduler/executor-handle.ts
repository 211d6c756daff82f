import { randomUUID } from "node:crypto";
import { mkdirSync } from "node:fs";
import { rm } from "node:fs/promises";
import { createRequire } from "node:module";
import { setTimeout as delay } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { type BirpcReturn, createBirpc } from "birpc";
import type { ExecutorId } from "../events/events.ts";
import type { DriverCalls, ExecutorCalls, ExecutorOptions } from "../executor/protocol.ts";
import { interruptThread } from "./interrupt.ts";

const MIB = 1024 * 1024;
/** A thread that says nothing for this long after a kill is stuck in a user's loop. */
const STUCK_MS = 300;
const WATCH_MS = 20;

/** The driver's end of one executor thread. The thread keeps the process alive only while it has work. */
export class ExecutorHandle {
  readonly id: ExecutorId;
  readonly running = new Set<number>();
  alive = true;
  private readonly threadName = randomUUID();
  private readonly worker: Worker;
  private readonly rpc: BirpcReturn<ExecutorCalls, DriverCalls>;
  private readonly exited: Promise<void>;
  private readonly killed = new Set<number>();
  private pendingCalls = 0;

  constructor(
    readonly options: ExecutorOptions,
    driver: DriverCalls,
    onCrash: (reason: string) => void,
    private readonly onBroken: () => void,
  ) {
    this.id = options.executorId;
    mkdirSync(options.scratch);
    this.worker = new Worker(createRequire(import.meta.url).resolve("#executor"), {
      name: this.threadName,
      workerData: options,
      // The parent's flags, such as --input-type or a loader, are not meant for this entry point.
      // Node's check of its async stack would end the whole process after an interrupt inside a timer's callback.
      execArgv: ["--no-force-async-hooks-checks"],
      // Sizes are estimates within 2×, so the real heap gets that much room before it counts as full.
      resourceLimits: {
        maxOldGenerationSizeMb: (2 * options.heapBytes + options.regions.offHeap.bytes) / MIB + 256,
        maxYoungGenerationSizeMb: 96,
        stackSizeMb: 16,
      },
    });
    this.rpc = createBirpc<ExecutorCalls, DriverCalls>(driver, {
      post: (message) => this.worker.postMessage(message),
      on: (receive) => this.worker.on("message", receive),
      timeout: -1,
    });
    let crash: string | undefined;
    this.worker.on("error", (error: Error & { code?: string }) => {
      crash = error.code === "ERR_WORKER_OUT_OF_MEMORY" ? "It ran out of heap memory" : `It crashed: ${error.message}`;
    });
    this.exited = new Promise((resolve) => {
      this.worker.once("exit", (code) => {
        if (this.alive) onCrash(crash ?? `It exited with code ${code}`);
        this.rpc.$close();
        resolve();
      });
    });
    this.worker.unref();
  }

  /** Rejects if the thread ends first. */
  async call<Name extends keyof ExecutorCalls>(
    name: Name,
    ...args: Parameters<ExecutorCalls[Name]>
  ): Promise<Awaited<ReturnType<ExecutorCalls[Name]>>> {
    if (this.pendingCalls++ === 0) this.worker.ref();
    try {
      return (await this.rpc.$callRaw({ method: name, args })) as Awaited<ReturnType<ExecutorCalls[Name]>>;
    } finally {
      if (--this.pendingCalls === 0 && this.alive) this.worker.unref();
    }
  }

  /** A call whose answer does not matter, since a lost executor needs no telling. */
  tell<Name extends keyof ExecutorCalls>(name: Name, ...args: Parameters<ExecutorCalls[Name]>): Promise<unknown> {
    return this.call(name, ...args).catch(() => {});
  }

  killTask(taskId: number): void {
    void this.tell("killTask", taskId);
    const isWatching = this.killed.size > 0;
    this.killed.add(taskId);
    if (!isWatching) void this.watchKilled();
  }

  /** Ends the thread and removes its files. DuckDB closes first: a call undelivered would abort the process. */
  async close(): Promise<void> {
    this.alive = false;
    // The kills show whether the thread is stuck. DuckDB may take its time to close, and must not be broken off.
    await this.interruptUntil(Promise.all([-1, ...this.running].map((taskId) => this.tell("killTask", taskId))));
    await this.tell("close");
    await this.worker.terminate();
    await this.exited;
    await rm(this.options.scratch, { recursive: true, force: true });
  }

  /** One answer is not enough: a killed task that was waiting can still go on into an endless loop. */
  private async watchKilled(): Promise<void> {
    while (this.killed.size > 0 && this.alive) {
      if (await this.interruptUntil(this.tell("killTask", -1))) void this.recover();
      await delay(WATCH_MS);
      for (const taskId of this.killed) if (!this.running.has(taskId)) this.killed.delete(taskId);
    }
  }

  private async recover(): Promise<void> {
    if ((await this.tell("recover")) === false && this.alive) this.onBroken();
  }

  private async interruptUntil(answer: Promise<unknown>): Promise<boolean> {
    let interrupted = false;
    while (!(await settlesWithin(answer, STUCK_MS))) {
      if (this.running.size === 0 && this.alive && !interrupted) continue;
      if (Atomics.load(this.options.loading, 0) > 0) continue;
      await interruptThread(this.threadName);
      interrupted = true;
    }
    return interrupted;
  }
}

function settlesWithin(promise: Promise<unknown>, milliseconds: number): Promise<boolean> {
  return new Promise((resolve) => {
    // The immediate lets an answer that is already waiting come in, if it was this thread that was busy.
    const timer = setTimeout(() => setImmediate(resolve, false), milliseconds);
    void promise.then(() => {
      clearTimeout(timer);
      resolve(true);
    });
  });
}
