import { SparkError } from "../errors.ts";
import { emptyMetrics, type ExecutorId, type TaskMetrics } from "../events/events.ts";
import type { SplitPlan, StageCode, TaskError, TaskOutcome } from "../executor/protocol.ts";
import { fromTaskError, toTaskError } from "../executor/task-error.ts";
import type { RunScope } from "../host/run-scope.ts";
import type { EventBus } from "./event-bus.ts";
import type { ExecutorHandle } from "./executor-handle.ts";
import { type Offer, PendingTasks } from "./pending-tasks.ts";

export type Success = Extract<TaskOutcome, { kind: "succeeded" }>;
export type FetchFailed = Extract<TaskOutcome, { kind: "fetchFailed" }>;

/** The tasks of one stage attempt. */
export interface TaskSet {
  readonly stageId: number;
  readonly attempt: number;
  readonly partitions: readonly number[];
  readonly code: StageCode;
  readonly scope: RunScope;
  readonly signal: AbortSignal;
  /** By partition. It outlasts the attempt, so that a task which keeps crashing its executor ends the job. */
  readonly failures: Map<number, number>;
  preferredExecutors(partition: number): readonly ExecutorId[];
  splits(partition: number, executorId: ExecutorId): readonly SplitPlan[];
  /** Throwing here fails the stage. */
  succeeded(partition: number, executorId: ExecutorId, outcome: Success): void;
  /** No more of the set's tasks start after this. */
  fetchFailed(outcome: FetchFailed): void;
}

interface Active {
  readonly set: TaskSet;
  readonly codeId: number;
  readonly pending: PendingTasks;
  readonly attempts: number[];
  readonly hasCode: Set<ExecutorHandle>;
  running: number;
  state: "open" | "draining" | "ended";
  end(error?: { readonly reason: unknown }): void;
}

interface Launched {
  readonly active: Active;
  readonly executor: ExecutorHandle;
  readonly index: number;
  readonly partition: number;
}

export interface TaskSchedulerOptions {
  readonly events: EventBus;
  readonly localityWaitMs: number;
  readonly maxFailures: number;
  executors(): readonly ExecutorHandle[];
}

/** Puts tasks on free cores, earlier stages first, and tries failed ones again. */
export class TaskScheduler {
  private readonly active = new Set<Active>();
  private readonly launched = new Map<number, Launched>();
  private nextTaskId = 0;
  private nextCodeId = 0;
  private localityTimer: NodeJS.Timeout | undefined;

  constructor(private readonly options: TaskSchedulerOptions) {}

  /** Resolves when no more of the set's tasks will run, which after a failed fetch is before all have. */
  run(set: TaskSet): Promise<void> {
    return new Promise((resolve, reject) => {
      set.signal.throwIfAborted();
      const abort = (): void => active.end({ reason: set.signal.reason });
      const active: Active = {
        set,
        codeId: this.nextCodeId++,
        pending: new PendingTasks(this.options.localityWaitMs, () => performance.now()),
        attempts: set.partitions.map(() => 0),
        hasCode: new Set(),
        running: 0,
        state: "open",
        end: (error) => {
          set.signal.removeEventListener("abort", abort);
          this.close(active);
          if (error) reject(error.reason);
          else resolve();
        },
      };
      set.signal.addEventListener("abort", abort);
      set.partitions.forEach((partition, index) => active.pending.add(index, set.preferredExecutors(partition)));
      this.active.add(active);
      this.offer();
    });
  }

  scopeOf(taskId: number): RunScope | undefined {
    return this.launched.get(taskId)?.active.set.scope;
  }

  executorLost(executor: ExecutorHandle, reason: string, crashed: boolean): void {
    const message = `Executor ${executor.id} was lost. ${reason}.`;
    const error: TaskError = { name: "ExecutorLostFailure", message, stack: "", errorClass: null, position: undefined };
    for (const taskId of executor.running) {
      const metrics = emptyMetrics();
      this.settle(taskId, crashed ? { kind: "failed", error, metrics } : { kind: "killed", metrics }, message);
    }
    for (const { pending } of this.active) pending.forgetExecutor(executor.id);
  }

  offer(): void {
    clearTimeout(this.localityTimer);
    const executors = this.options.executors();
    const hasRoom = (executor: ExecutorHandle): boolean => executor.running.size < executor.options.cores;
    let wait = Infinity;
    for (const active of this.active) {
      for (const nearOnly of [true, false]) {
        // A task to each executor in turn, so that a small stage is spread over all of them.
        for (let launching = true; launching;) {
          launching = false;
          for (const executor of executors) {
            const offer = active.state === "open" && hasRoom(executor) && active.pending.take(executor.id, nearOnly);
            if (offer) this.launch(active, executor, offer);
            launching ||= Boolean(offer);
          }
        }
      }
      if (active.state === "open" && active.pending.size > 0) wait = Math.min(wait, active.pending.remainingWait);
    }
    if (wait < Infinity && executors.some(hasRoom)) this.localityTimer = setTimeout(() => this.offer(), wait + 1);
  }

  private launch(active: Active, executor: ExecutorHandle, { index, locality }: Offer): void {
    const { set, codeId } = active;
    const taskId = this.nextTaskId++;
    const partition = set.partitions[index] ?? 0;
    const attempt = active.attempts[index] ?? 0;
    active.attempts[index] = attempt + 1;
    active.running++;
    executor.running.add(taskId);
    this.launched.set(taskId, { active, executor, index, partition });
    const place = { stageId: set.stageId, stageAttempt: set.attempt, index, partition, attempt };
    this.options.events.emit({ type: "taskStarted", taskId, ...place, executorId: executor.id, locality });

    const send = async (): Promise<TaskOutcome> => {
      const splits = set.splits(partition, executor.id);
      const code = active.hasCode.has(executor) ? null : set.code;
      active.hasCode.add(executor);
      return executor.call("runTask", { taskId, codeId, splits }, code);
    };
    void send()
      .catch((error: unknown): TaskOutcome => {
        active.hasCode.delete(executor);
        return { kind: "failed", error: toTaskError(error), metrics: emptyMetrics() };
      })
      .then((outcome) => {
        this.settle(taskId, outcome, null);
        this.offer();
      });
  }

  private settle(taskId: number, outcome: TaskOutcome, lossReason: string | null): void {
    const task = this.launched.get(taskId);
    if (task === undefined) return;
    const { active, executor } = task;
    this.launched.delete(taskId);
    executor.running.delete(taskId);
    active.running--;
    this.options.events.emit({ type: "taskEnded", taskId, ...describe(outcome, lossReason) });
    try {
      this.account(task, outcome);
    } catch (reason) {
      if (active.state !== "ended") active.end({ reason });
    }
    const finished = active.state === "draining" || (active.state === "open" && active.pending.size === 0);
    if (finished && active.running === 0) active.end();
  }

  private account({ active, executor, index, partition }: Launched, outcome: TaskOutcome): void {
    const { set } = active;
    if (outcome.kind === "succeeded") return set.succeeded(partition, executor.id, outcome);
    if (active.state === "ended") return;
    if (outcome.kind === "fetchFailed") {
      active.state = "draining";
      return set.fetchFailed(outcome);
    }
    if (outcome.kind === "failed") {
      const failures = (set.failures.get(partition) ?? 0) + 1;
      set.failures.set(partition, failures);
      if (failures >= this.options.maxFailures) throw giveUp(set, index, failures, outcome.error);
    }
    active.pending.retry(index, set.preferredExecutors(partition));
  }

  private close(active: Active): void {
    active.state = "ended";
    this.active.delete(active);
    for (const [taskId, task] of this.launched) if (task.active === active) task.executor.killTask(taskId);
    for (const executor of active.hasCode) if (executor.alive) void executor.tell("forgetCode", active.codeId);
    if (this.active.size === 0) clearTimeout(this.localityTimer);
  }
}

function giveUp(set: TaskSet, index: number, failures: number, error: TaskError): SparkError {
  const times = failures === 1 ? "1 time" : `${failures} times`;
  return fromTaskError(
    error,
    `Task ${index} in stage ${set.stageId}.${set.attempt} failed ${times}, most recent failure`,
  );
}

function describe(
  outcome: TaskOutcome,
  lossReason: string | null,
): { outcome: "succeeded" | "failed" | "killed"; reason: string | null; metrics: TaskMetrics } {
  const { metrics } = outcome;
  switch (outcome.kind) {
    case "succeeded":
      return { outcome: "succeeded", reason: null, metrics };
    case "failed":
      return { outcome: "failed", reason: `${outcome.error.name}: ${outcome.error.message}`, metrics };
    case "fetchFailed":
      return { outcome: "failed", reason: `FetchFailed: output of shuffle ${outcome.shuffleId} is lost`, metrics };
    case "killed":
      return { outcome: "killed", reason: lossReason ?? "Its stage was cancelled.", metrics };
  }
}
