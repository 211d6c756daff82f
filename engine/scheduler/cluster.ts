import { setMaxListeners } from "node:events";
import { rmSync } from "node:fs";
import type { Conf } from "../config/conf.ts";
import { SparkError } from "../errors.ts";
import type { EventBody } from "../events/events.ts";
import { CommandQueue } from "../host/command-queue.ts";
import { currentHost } from "../host/host.ts";
import { currentScope, type RunScope } from "../host/run-scope.ts";
import { MapOutputs } from "../shuffle/map-outputs.ts";
import { Accumulators } from "./accumulators.ts";
import type { Backend, JobRequest } from "./backend.ts";
import { type CheckpointKind, Checkpoints } from "./checkpoints.ts";
import { DagScheduler } from "./dag-scheduler.ts";
import { MarkedDatasets } from "./datasets.ts";
import { EventBus } from "./event-bus.ts";
import { Executors } from "./executors.ts";
import type { BroadcastData, RddNode, Shuffle, ShuffleIndex, Step } from "./lineage.ts";
import { Scratch } from "./scratch.ts";
import { StatusLog } from "./status-log.ts";
import { TaskScheduler } from "./task-scheduler.ts";
import { type Topology, topologyOf } from "./topology.ts";

/** One running application: its executors, its schedulers and what they share. */
export class Cluster implements Backend {
  readonly events = new EventBus();
  readonly queue = new CommandQueue();
  readonly accumulators = new Accumulators();
  readonly status = new StatusLog(this.events);
  readonly topology: Topology;
  readonly executors: Executors;
  readonly datasets: MarkedDatasets;
  readonly checkpoints: Checkpoints;
  readonly defaultParallelism: number;
  jobDescription: string | null = null;

  private readonly scratch: Scratch;
  private readonly outputs = new MapOutputs();
  private readonly dag: DagScheduler;
  private readonly stopper = new AbortController();
  private stopping: Promise<void> | null = null;
  private latestScope: RunScope = currentScope();
  private readonly ids = { rdd: 0, shuffle: 0, broadcast: 0 };
  private readonly unreachableBroadcasts = new FinalizationRegistry<BroadcastData>(
    (data) => void this.destroyBroadcast(data),
  );

  constructor(readonly conf: Conf) {
    const { events, outputs } = this;
    const settings = conf.current;
    const topology = (this.topology = topologyOf(settings));
    const allCores = topology.executors * topology.cores;
    this.defaultParallelism =
      settings.get("spark.default.parallelism") ?? (topology.local ? allCores : Math.max(2, allCores));
    this.scratch = new Scratch(settings.get("spark.local.dir"));
    setMaxListeners(0, this.stopper.signal);

    const tasks = new TaskScheduler({
      events,
      localityWaitMs: settings.get("spark.locality.wait"),
      maxFailures: topology.maxFailures,
      executors: () => this.executors.all(),
    });
    this.executors = new Executors(topology, settings, this.scratch.path, events, {
      added: () => tasks.offer(),
      lost: (executor, reason, crashed) => {
        outputs.forgetExecutor(executor.id);
        tasks.executorLost(executor, reason, crashed);
        events.emit({ type: "executorLost", executorId: executor.id, reason });
        tasks.offer();
      },
      stored: (block) => this.datasets.removeIfUnmarked(block),
      print: (taskId, stream, text) => (tasks.scopeOf(taskId ?? -1) ?? this.latestScope).print(stream, text),
    });
    this.datasets = new MarkedDatasets(events, this.executors);
    this.dag = new DagScheduler({
      settings,
      events,
      tasks,
      outputs,
      cache: { directory: this.executors.directory, levelOf: (rddId) => this.datasets.levelOf(rddId) },
      stopped: this.stopper.signal,
      description: () => this.jobDescription,
      accumulate: (updates) => this.accumulators.merge(updates),
    });
    this.checkpoints = new Checkpoints({
      datasets: this.datasets,
      nextRddId: () => this.nextRddId(),
      run: (job) => this.dag.runJob(job),
    });
    if (settings.get("spark.checkpoint.dir") !== "") this.checkpoints.setFolder(settings.get("spark.checkpoint.dir"));

    // After stop() a new session may begin at once, and the host must hear nothing more of this one.
    const host = currentHost();
    const unsubscribe = events.subscribe((event) => {
      host.onEvent(event);
      if (event.type === "applicationEnded") unsubscribe();
    });
    const name = settings.get("spark.app.name");
    events.emit({ type: "applicationStarted", name, master: topology.master, conf: settings.explicit });
    for (let count = 0; count < topology.executors; count++) this.executors.add();
  }

  get isStopped(): boolean {
    return this.stopper.signal.aborted;
  }

  /** True from the call of `stop`, while earlier calls may still be ending. */
  get isStopping(): boolean {
    return this.stopping !== null;
  }

  emit(event: EventBody): void {
    this.events.emit(event);
  }

  nextRddId(): number {
    return this.ids.rdd++;
  }

  newShuffle(spec: Omit<Shuffle, "id">): Shuffle {
    const shuffle = { ...spec, id: this.ids.shuffle++ };
    this.outputs.track(shuffle);
    return shuffle;
  }

  async runJob<Result>(job: JobRequest): Promise<Result[]> {
    this.prepareForJob();
    const results = await this.dag.runJob<Result>(job);
    await this.checkpoints.saveBehind(job.node);
    await this.accumulators.settled();
    return results;
  }

  async runMapStage(shuffle: Shuffle): Promise<ShuffleIndex[]> {
    this.prepareForJob();
    return this.dag.runMapStage(shuffle);
  }

  checkpoint(node: RddNode, kind: CheckpointKind): { save(): Promise<void> } {
    this.checkpoints.mark(node, kind);
    return { save: () => this.checkpoints.saveBehind(node) };
  }

  warmUp(): void {
    this.executors.warmUp();
  }

  newFolder(): string {
    this.stopper.signal.throwIfAborted();
    return this.scratch.newFolder();
  }

  newBroadcast(format: Step, files: readonly string[]): BroadcastData {
    const data = { id: this.ids.broadcast++, format, files };
    this.unreachableBroadcasts.register(data, { ...data });
    return data;
  }

  async destroyBroadcast({ id, files }: BroadcastData): Promise<void> {
    for (const file of files) rmSync(file, { force: true });
    await this.executors.removeBlocks({ broadcastId: id });
  }

  /**
   * Cancels running jobs at once, unless it directly follows calls that were not awaited: those end
   * first. The promise is for the threads and files to be gone.
   */
  stop(): Promise<void> {
    if (this.stopping !== null) return this.stopping;
    this.stopping = this.queue.hasFreshWork ? this.queue.promised(() => this.shutDown()) : this.shutDown();
    this.events.emit({ type: "applicationEnded" });
    return this.stopping;
  }

  private async shutDown(): Promise<void> {
    this.stopper.abort(
      new SparkError(null, "Cannot call methods on a stopped SparkContext.", { name: "IllegalStateException" }),
    );
    await this.executors.close();
    this.scratch.remove();
  }

  private prepareForJob(): void {
    this.stopper.signal.throwIfAborted();
    this.latestScope = currentScope();
    setMaxListeners(0, this.latestScope.signal);
    if (this.executors.all().length === 0) this.executors.add();
  }
}
