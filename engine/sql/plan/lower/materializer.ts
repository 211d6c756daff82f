// Makes a query's nodes, shuffles, broadcasts and subquery values, each once however often the plan names it.
import type { Settings } from "../../../config/conf.ts";
import { SparkError } from "../../../errors.ts";
import { formatBytes } from "../../../events/format.ts";
import type { Backend } from "../../../scheduler/backend.ts";
import type { BroadcastData, RddNode, Shuffle } from "../../../scheduler/lineage.ts";
import { VALUES } from "../../../values/steps.ts";
import type { SqlContext } from "../../codegen/expression.ts";
import { murmur3Sql } from "../../codegen/hash.ts";
import { type KeySample, rangeBounds, type WrittenFile } from "../../runtime/results.ts";
import {
  type Action,
  broadcastFormat,
  type Column,
  columnsFormat,
  type ComputeStep,
  type Operator,
} from "../../runtime/steps.ts";
import type { Partitioner, ResultStep, ShuffleStep, SortKey } from "../../runtime/steps.ts";
import type { Subquery } from "../../tree/expression.ts";
import { nodesOfKind } from "../../tree/expressions.ts";
import { expressionsIn, operatorsOf } from "../operators.ts";
import type { BroadcastExchange, CacheScan, Exchange, PhysicalPlan, StageResult } from "../physical.ts";
import { Once } from "../promises.ts";
import { PlanIdentities } from "../reuse-exchanges.ts";
import { rowSize } from "../statistics.ts";
import { columnsOf, type Compiler } from "./compiler.ts";
import { NodeBuilder, type Upstream } from "./node-builder.ts";

/** Spark's limit. */
const MAX_BROADCAST_BYTES = 8 * 1024 ** 3;
const MAX_SAMPLED_KEYS = 1e6;

export interface NodeOptions {
  readonly id?: number;
  /** Makes a node of JavaScript objects with these keys. */
  readonly toObjects?: readonly string[];
  /** Puts a last projection on top, which gives other columns than the plan's. */
  readonly finish?: (compiler: Compiler) => readonly (Column & { readonly sql: string })[];
}

/** A node, and the names that a job or a shuffle is to know its columns by. */
export interface Lowered {
  readonly node: RddNode;
  readonly columns: readonly Column[];
}

export class Materializer implements Upstream {
  readonly identities = new PlanIdentities();
  readonly parallelism: number;
  readonly context: SqlContext;
  /** The action at work, after which its jobs and stages are named. */
  jobName = "collect";
  private readonly shuffles = new Once<number, Shuffle>();
  private readonly broadcasts = new Once<number, { data: BroadcastData; rows: number; bytes: number }>();
  private readonly stages = new Once<number, StageResult>();

  constructor(
    readonly backend: Backend,
    readonly settings: Settings,
    readonly subquery: (subquery: Subquery) => Promise<string>,
  ) {
    this.parallelism = backend.defaultParallelism;
    this.context = { timeZone: settings.get("spark.sql.session.timeZone"), now: BigInt(Date.now()) * 1000n };
  }

  async node(plan: PhysicalPlan): Promise<RddNode> {
    return (await this.lower(plan)).node;
  }

  async lower(plan: PhysicalPlan, options: NodeOptions = {}, builder = new NodeBuilder(this)): Promise<Lowered> {
    const { id, toObjects, finish } = options;
    const input = await builder.lower(plan);
    const last = finish?.(builder.compiler);
    const root: Operator = last === undefined ? input : { kind: "project", input, columns: last };
    const columns = last?.map(({ name, type }) => ({ name, type })) ?? columnsOf(plan.output);
    const step: ComputeStep = { ...this.stepBase, root, ...(toObjects && { toObjects }) };
    const node: RddNode = {
      id: id ?? this.backend.nextRddId(),
      className: "MapPartitionsRDD",
      operation: builder.operation,
      numPartitions: builder.numPartitions,
      dependencies: builder.dependencies,
      format: toObjects === undefined ? columnsFormat(columns.map(({ type }) => type)) : VALUES,
      step: () => step,
      ...(builder.splitData && { splitData: builder.splitData }),
    };
    return { node, columns };
  }

  run<Result>({ node, columns }: Lowered, action: Action, partitions?: readonly number[]): Promise<Result[]> {
    const step: ResultStep = { ...this.stepBase, columns, action };
    return this.backend.runJob<Result>({ name: this.jobName, node, action: step, ...(partitions && { partitions }) });
  }

  shuffle(plan: Exchange): Promise<Shuffle> {
    return this.shuffles.get(this.identities.of(plan), async () => {
      const builder = new NodeBuilder(this);
      await builder.define(nodesOfKind(expressionsIn(plan), "subquery"));
      const source = await this.lower(plan.child, {}, builder);
      const partitioner = await this.partitionerOf(plan, source, builder.compiler);
      const planned = plan.partitioning.kind === "single" ? 1 : plan.partitioning.partitions;
      const numPartitions = partitioner.kind === "range" ? partitioner.bounds.length + 1 : planned;
      const step: ShuffleStep = { ...this.stepBase, columns: source.columns, partitioner, numPartitions };
      return this.backend.newShuffle({ parent: source.node, numPartitions, name: this.jobName, step: () => step });
    });
  }

  async broadcast(plan: BroadcastExchange): Promise<BroadcastData> {
    return (await this.writeBroadcast(plan)).data;
  }

  /** Runs what an adaptive plan waits for, as a job of its own. */
  stage(plan: Exchange | BroadcastExchange | CacheScan): Promise<StageResult> {
    const key = plan.kind === "cacheScan" ? -1 - plan.cache.rddId : this.identities.of(plan);
    return this.stages.get(key, async () => {
      if (plan.kind === "exchange") return this.runShuffle(plan);
      if (plan.kind === "broadcastExchange") {
        const { rows, bytes } = await this.writeBroadcast(plan);
        return { rows, bytes, indexes: [], shuffleId: undefined };
      }
      const node = await plan.cache.node();
      if (!plan.cache.isFilled) await this.run({ node, columns: columnsOf(plan.columns) }, { kind: "count" });
      return { rows: undefined, bytes: undefined, indexes: [], shuffleId: undefined };
    });
  }

  private get stepBase(): { kernel: "columns"; timeZone: string } {
    return { kernel: "columns", timeZone: this.context.timeZone };
  }

  private async runShuffle(plan: Exchange): Promise<StageResult> {
    const shuffle = await this.shuffle(plan);
    const indexes = shuffle.parent.numPartitions === 0 ? [] : await this.backend.runMapStage(shuffle);
    const total = (field: "rows" | "bytes"): number =>
      indexes.reduce((sum, index) => index[field].reduce((more, each) => more + each, sum), 0);
    const rows = total("rows");
    // The files are compressed, so by themselves they would understate what a broadcast has to hold.
    return { rows, bytes: Math.max(total("bytes"), rows * rowSize(plan.output)), indexes, shuffleId: shuffle.id };
  }

  private writeBroadcast(plan: BroadcastExchange): Promise<{ data: BroadcastData; rows: number; bytes: number }> {
    return this.broadcasts.get(this.identities.of(plan), async () => {
      const source = await this.lower(plan.child);
      const written = await this.run<WrittenFile>(source, { kind: "broadcast", folder: this.backend.newFolder() });
      const data = this.backend.newBroadcast(
        broadcastFormat(source.node.format),
        written.flatMap(({ file }) => file ?? []),
      );
      const bytes = written.reduce((sum, each) => sum + each.bytes, 0);
      if (bytes > MAX_BROADCAST_BYTES) {
        const sizes = `${formatBytes(MAX_BROADCAST_BYTES)}: ${formatBytes(bytes)}`;
        throw new SparkError(null, `Cannot broadcast the table that is larger than ${sizes}.`);
      }
      return { data, bytes, rows: written.reduce((sum, each) => sum + each.rows, 0) };
    });
  }

  private async partitionerOf(plan: Exchange, source: Lowered, compiler: Compiler): Promise<Partitioner> {
    const { partitioning } = plan;
    switch (partitioning.kind) {
      case "single":
        return partitioning;
      case "roundRobin": {
        const mayReorder = operatorsOf(plan.child).some(({ kind }) => kind === "join" || kind === "hashAggregate");
        return { kind: "roundRobin", sortFirst: mayReorder };
      }
      case "hash": {
        const keys = partitioning.keys.map(([key]) => compiler.typed(key!));
        if (partitioning.hash === "duckdb") return { kind: "hash", keys };
        const count = partitioning.partitions;
        return { kind: "expression", sql: `(CAST(${murmur3Sql(keys)} AS BIGINT) % ${count} + ${count}) % ${count}` };
      }
      case "range": {
        const order = compiler.sortKeys(partitioning.order);
        return { kind: "range", order, bounds: await this.sampleBounds(source, order, partitioning.partitions) };
      }
    }
  }

  /** Takes three times its share from each partition, as Spark does, in case they are uneven. */
  private async sampleBounds(source: Lowered, order: readonly SortKey[], partitions: number): Promise<Uint8Array[]> {
    if (partitions === 1 || source.node.numPartitions === 0) return [];
    const perPartition = this.settings.get("spark.sql.execution.rangeExchange.sampleSizePerPartition");
    const size = Math.ceil((3 * Math.min(perPartition * partitions, MAX_SAMPLED_KEYS)) / source.node.numPartitions);
    return rangeBounds(await this.run<KeySample>(source, { kind: "sampleKeys", order, size }), partitions);
  }
}
