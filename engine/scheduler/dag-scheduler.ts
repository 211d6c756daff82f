import type { Settings } from "../config/conf.ts";
import { messageOf, SparkError } from "../errors.ts";
import type { ExecutorId, StageInfo } from "../events/events.ts";
import type { AccumulatorUpdate, MapOutput, StageCode } from "../executor/protocol.ts";
import { resultTooLarge } from "../executor/task-error.ts";
import { currentScope, type RunScope } from "../host/run-scope.ts";
import type { MapOutputs } from "../shuffle/map-outputs.ts";
import type { JobRequest } from "./backend.ts";
import type { EventBus } from "./event-bus.ts";
import type { RddNode, Shuffle, ShuffleIndex } from "./lineage.ts";
import {
  type CacheView,
  inputsOfStage,
  neededShuffles,
  nodesOfStage,
  planSplits,
  preferredExecutors,
  shufflesOf,
} from "./stage-graph.ts";
import type { Success, TaskScheduler } from "./task-scheduler.ts";

/** What differs between a map stage and a result stage. */
interface Goal {
  readonly name: string;
  readonly node: RddNode;
  readonly numTasks: number;
  readonly shuffle: Shuffle | null;
  output(): StageCode["output"];
  missing(): number[];
  accept(partition: number, executorId: ExecutorId, outcome: Success): void;
}

interface Stage {
  readonly info: StageInfo;
  readonly goal: Goal;
  readonly parents: readonly Stage[];
  readonly scope: RunScope;
  /** Aborted when no job needs the stage any more. */
  readonly controller: AbortController;
  readonly failures: Map<number, number>;
  jobs: number;
  attempts: number;
  running: Promise<void> | null;
}

export interface DagOptions {
  readonly settings: Settings;
  readonly events: EventBus;
  readonly tasks: TaskScheduler;
  readonly outputs: MapOutputs;
  readonly cache: CacheView;
  /** Aborted when the session stops. */
  readonly stopped: AbortSignal;
  description(): string | null;
  accumulate(updates: readonly AccumulatorUpdate[]): void;
}

/**
 * Cuts a job into stages at its shuffles, and runs each once its parents' output is there. A stage
 * whose output exists is skipped, jobs that run at once share map stages, and lost output is made
 * again from lineage.
 */
export class DagScheduler {
  private readonly mapStages = new Map<Shuffle, Stage>();
  private nextJobId = 0;
  private nextStageId = 0;

  constructor(private readonly options: DagOptions) {}

  async runJob<Result>({ name, node, action, partitions }: JobRequest): Promise<Result[]> {
    const wanted = partitions ?? Array.from({ length: node.numPartitions }, (_, partition) => partition);
    const results = new Map<number, Result>();
    const limit = this.options.settings.get("spark.driver.maxResultSize");
    let size = 0;
    const goal: Goal = {
      name,
      node,
      numTasks: wanted.length,
      shuffle: null,
      output: () => ({ kind: "result", step: action }),
      missing: () => wanted.filter((partition) => !results.has(partition)),
      accept: (partition, _, { result, metrics }) => {
        size += metrics.resultSize;
        if (limit > 0 && size > limit) throw resultTooLarge(size, limit);
        results.set(partition, result as Result);
      },
    };
    await this.run(name, () => this.createStage(goal));
    return wanted.map((partition) => results.get(partition) as Result);
  }

  async runMapStage(shuffle: Shuffle): Promise<ShuffleIndex[]> {
    do await this.run(shuffle.name, () => this.mapStage(shuffle));
    while (!this.options.outputs.isComplete(shuffle));
    return this.options.outputs.indexes(shuffle);
  }

  private async run(name: string, finalStage: () => Stage): Promise<void> {
    const { events, stopped } = this.options;
    const { runId, signal } = currentScope();
    stopped.throwIfAborted();
    signal.throwIfAborted();

    const last = finalStage();
    const stages = new Set([last]);
    for (const stage of stages) for (const parent of stage.parents) stages.add(parent);
    for (const stage of stages) stage.jobs++;
    const jobId = this.nextJobId++;
    const infos = [...stages].map(({ info }) => info).sort((a, b) => a.stageId - b.stageId);
    events.emit({ type: "jobStarted", jobId, name, description: this.options.description(), runId, stages: infos });

    try {
      await untilAborted(this.complete(last), [signal, stopped]);
      events.emit({ type: "jobEnded", jobId, outcome: "succeeded", reason: null });
    } catch (error) {
      const outcome = signal.aborted || stopped.aborted ? "cancelled" : "failed";
      events.emit({ type: "jobEnded", jobId, outcome, reason: messageOf(error) });
      throw error;
    } finally {
      for (const stage of stages) this.release(stage);
    }
  }

  private release(stage: Stage): void {
    if (--stage.jobs > 0) return;
    if (stage.running !== null) stage.controller.abort(new SparkError(null, "Its job has ended."));
    if (stage.goal.shuffle !== null) this.mapStages.delete(stage.goal.shuffle);
  }

  private mapStage(shuffle: Shuffle): Stage {
    const { outputs } = this.options;
    const stage =
      this.mapStages.get(shuffle) ??
      this.createStage({
        name: shuffle.name,
        node: shuffle.parent,
        numTasks: shuffle.parent.numPartitions,
        shuffle,
        output: () => ({ kind: "shuffle", shuffleId: shuffle.id, step: shuffle.step() }),
        missing: () => outputs.missing(shuffle),
        accept: (partition, executorId, { result }) =>
          outputs.register(shuffle, partition, executorId, result as MapOutput),
      });
    this.mapStages.set(shuffle, stage);
    return stage;
  }

  private createStage(goal: Goal): Stage {
    const nodes = nodesOfStage(goal.node);
    const parents = shufflesOf(nodes).map((shuffle) => this.mapStage(shuffle));
    const info: StageInfo = {
      stageId: this.nextStageId++,
      name: goal.name,
      numTasks: goal.numTasks,
      parentIds: parents.map((parent) => parent.info.stageId),
      rdds: nodes.map(({ id, operation }) => ({ rddId: id, operation })),
      shuffleId: goal.shuffle?.id ?? null,
    };
    const controller = new AbortController();
    return {
      info,
      goal,
      parents,
      scope: currentScope(),
      controller,
      failures: new Map(),
      jobs: 0,
      attempts: 0,
      running: null,
    };
  }

  private complete(stage: Stage): Promise<void> {
    return (stage.running ??= this.attemptUntilDone(stage).finally(() => (stage.running = null)));
  }

  private async attemptUntilDone(stage: Stage): Promise<void> {
    const { cache, settings } = this.options;
    // A block can be evicted between planning and reading, so a shuffle that a task has missed is always made.
    const missed = new Set<number>();
    let damagedAttempts = 0;
    while (stage.goal.missing().length > 0) {
      for (const { id } of neededShuffles(stage.goal.node, cache)) missed.add(id);
      const parents = stage.parents.filter(({ goal }) => goal.shuffle !== null && missed.has(goal.shuffle.id));
      await Promise.all(parents.map((parent) => this.complete(parent)));
      stage.controller.signal.throwIfAborted();
      if (!(await this.attempt(stage, missed))) continue;
      if (++damagedAttempts >= settings.get("spark.stage.maxConsecutiveAttempts")) {
        const message = `Stage ${stage.info.stageId} lost the shuffle files that it reads ${damagedAttempts} times.`;
        throw new SparkError(null, `Job aborted due to stage failure: ${message}`);
      }
    }
  }

  /** Runs the stage's missing tasks once. Gives whether they found a live executor's file damaged. */
  private async attempt(stage: Stage, missed: Set<number>): Promise<boolean> {
    const { events, tasks, outputs, cache } = this.options;
    const { goal, scope, failures, info } = stage;
    const partitions = goal.missing();
    if (partitions.length === 0) return false;
    const ids = { stageId: info.stageId, attempt: stage.attempts++ };
    const inputs = inputsOfStage(goal.node);
    let failure: string | null = null;
    let damaged = false;
    events.emit({ type: "stageSubmitted", ...ids, numTasks: partitions.length });
    try {
      await tasks.run({
        ...ids,
        partitions,
        scope,
        failures,
        code: this.codeOf(goal),
        signal: stage.controller.signal,
        preferredExecutors: (partition) => preferredExecutors(goal.node, partition, cache),
        splits: (partition, executorId) => planSplits(goal.node, inputs, partition, executorId, cache, outputs),
        succeeded: (partition, executorId, outcome) => {
          goal.accept(partition, executorId, outcome);
          this.options.accumulate(outcome.updates);
        },
        fetchFailed: ({ shuffleId, files }) => {
          missed.add(shuffleId);
          damaged = outputs.forgetFiles(shuffleId, files) || damaged;
          failure = `FetchFailed: output of shuffle ${shuffleId} is lost, and is made again.`;
        },
      });
    } catch (error) {
      failure = messageOf(error);
      throw error;
    } finally {
      events.emit({ type: "stageEnded", ...ids, failure });
    }
    return damaged;
  }

  private codeOf(goal: Goal): StageCode {
    const nodes = nodesOfStage(goal.node).map(
      (node) =>
        [node.id, { step: node.step(), format: node.format, level: this.options.cache.levelOf(node.id) }] as const,
    );
    return { nodes: new Map(nodes), output: goal.output() };
  }
}

function untilAborted(work: Promise<void>, signals: readonly AbortSignal[]): Promise<void> {
  return new Promise((resolve, reject) => {
    const done = new AbortController();
    for (const signal of signals)
      signal.addEventListener("abort", () => reject(signal.reason), { signal: done.signal });
    void work.then(resolve, reject).finally(() => done.abort(null));
  });
}
