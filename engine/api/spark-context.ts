import { SEND } from "../closure/sendable.ts";
import { illegalArgument } from "../errors.ts";
import { warn } from "../host/run-scope.ts";
import type { Cluster } from "../scheduler/cluster.ts";
import { describeValue } from "../values/keys.ts";
import type { AccumulatorParam } from "../values/shared-variables.ts";
import { type Keywords, keywords, partitionCount, wholeNumber } from "./rdd/arguments.ts";
import { union } from "./rdd/narrow.ts";
import { planOf, RDD } from "./rdd/rdd.ts";
import * as sources from "./rdd/sources.ts";
import { Accumulator, Broadcast } from "./shared-variables.ts";
import { Status } from "./status.ts";

type MinPartitions = [minPartitions?: number | { minPartitions: number }];

interface RangeOptions {
  end: number;
  step: number;
  numSlices: number;
}

const MOST_EXECUTORS = 64;

/** The way to RDDs, shared variables and the executors. Cells have it as `sc`. */
export class SparkContext {
  /** The version of Spark that Spillway follows. */
  readonly version: string = "4.1.2";
  readonly status: Status;

  /** @internal */
  constructor(readonly cluster: Cluster) {
    this.status = new Status(cluster);
  }

  get master(): string {
    return this.cluster.topology.master;
  }

  get appName(): string {
    return this.cluster.conf.current.get("spark.app.name");
  }

  /** The number of partitions where none is given: all the executors' cores. */
  get defaultParallelism(): number {
    return this.cluster.defaultParallelism;
  }

  get defaultMinPartitions(): number {
    return Math.min(this.defaultParallelism, 2);
  }

  /** An RDD of the values, cut into `numSlices` partitions. */
  parallelize<T extends [] | {} | null | undefined>(
    values: Iterable<T>,
    ...args: [numSlices?: number | { numSlices: number }]
  ): RDD<T> {
    if (!(Symbol.iterator in Object(values))) {
      throw illegalArgument(`parallelize needs an array or other iterable, not ${describeValue(values)}.`);
    }
    const { numSlices = this.defaultParallelism } = keywords<{ numSlices: number }>(args, "numSlices");
    return new RDD(
      sources.collection(this.cluster, Array.isArray(values) ? values : [...values], partitionCount(numSlices)),
    );
  }

  /** The integers from `start` up to `end`, or from 0 up to `start` if there is no end. */
  range(
    start: number,
    ...args: Keywords<[end?: number, step?: number, numSlices?: number], RangeOptions>
  ): RDD<number> {
    const {
      end,
      step = 1,
      numSlices = this.defaultParallelism,
    } = keywords<RangeOptions>(args, "end", "step", "numSlices");
    const integer = (value: number, name: string): number => wholeNumber(value, name, Number.MIN_SAFE_INTEGER);
    const [from, to] = end === undefined ? [0, integer(start, "end")] : [integer(start, "start"), integer(end, "end")];
    return new RDD(sources.range(this.cluster, from, to, integer(step, "step"), partitionCount(numSlices)));
  }

  emptyRDD<T = never>(): RDD<T> {
    return new RDD(sources.collection(this.cluster, [], 0));
  }

  /** The lines of files, folders or globs, split as Hadoop splits them. A gzip file is one partition. */
  textFile(name: string, ...args: MinPartitions): RDD<string> {
    return new RDD<string>(sources.textFile(this.cluster, name, this.minPartitions(args))).setName(name);
  }

  /** A pair of path and content for each file. */
  wholeTextFiles(path: string, ...args: MinPartitions): RDD<[string, string]> {
    return new RDD<[string, string]>(sources.wholeTextFiles(this.cluster, path, this.minPartitions(args))).setName(
      path,
    );
  }

  union<T>(rdds: readonly RDD<T>[]): RDD<T> {
    return new RDD(union(this.cluster, rdds.map(planOf)));
  }

  broadcast<T>(value: T): Broadcast<T> {
    return new Broadcast(this.cluster, value);
  }

  /** Numbers need no `param`. Any other type needs one that says how it starts and adds up. */
  accumulator(value: number): Accumulator;
  accumulator(value: bigint): Accumulator<bigint>;
  accumulator<T>(value: T, param: AccumulatorParam<T>): Accumulator<T>;
  accumulator<T>(value: T, param?: AccumulatorParam<T>): Accumulator<T> {
    return new Accumulator(this.cluster, value, param ?? null);
  }

  setCheckpointDir(dirName: string): void {
    this.cluster.checkpoints.setFolder(dirName);
  }

  getCheckpointDir(): string | null {
    const { folder } = this.cluster.checkpoints;
    return folder && `file:${folder}`;
  }

  /** Describes the jobs that follow, until it is set to null. */
  setJobDescription(value: string | null): void {
    void this.cluster.queue.command(() => void (this.cluster.jobDescription = value));
  }

  /**
   * Removes an executor with its blocks and shuffle files, even in the middle of a job. Gives false
   * if there is no such executor. Only the last one is replaced.
   */
  killExecutor(executorId: string | number): Promise<boolean> {
    const { executors, queue, topology } = this.cluster;
    return queue.query(() => {
      if (!topology.local && executors.kill(String(executorId))) return true;
      const live = executors.all().map(({ id }) => id);
      const unknown = `There is no executor ${executorId}. The executors are: ${live.join(", ")}.`;
      warn(topology.local ? `Killing executors is not supported under ${topology.master}.` : unknown);
      return false;
    });
  }

  /** Adds executors, which get new ids. */
  requestExecutors(numAdditionalExecutors: number): Promise<boolean> {
    const { cluster } = this;
    return cluster.queue.query(() => {
      if (cluster.topology.local || cluster.isStopped) return false;
      const room = MOST_EXECUTORS - cluster.executors.all().length;
      for (let left = wholeNumber(numAdditionalExecutors, "The number of executors", 0, room); left > 0; left--) {
        cluster.executors.add();
      }
      return true;
    });
  }

  stop(): Promise<void> {
    return this.cluster.stop();
  }

  private minPartitions(args: MinPartitions): number {
    return partitionCount(
      keywords<{ minPartitions: number }>(args, "minPartitions").minPartitions ?? this.defaultMinPartitions,
    );
  }

  /** @internal */
  [SEND](): { refusal: string } {
    return { refusal: "The SparkContext can be used only on the driver, not in a function that runs on executors." };
  }

  /** @internal */
  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return `SparkContext(master=${this.master}, appName=${this.appName})`;
  }
}
