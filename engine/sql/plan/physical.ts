// Physical operators, as plain data. They are Spark's, so that plans read the same.
import type { Adaptation } from "../../events/events.ts";
import type { Level } from "../../events/level.ts";
import type { RddNode, ShuffleIndex, ShuffleRange } from "../../scheduler/lineage.ts";
import type { JoinType, Side } from "../optimize/join-types.ts";
import type { AggregateCall, Alias, Attribute, Expression, NamedExpression, SortOrder } from "../tree/expression.ts";
import type * as logical from "../tree/plan.ts";

/** The handle of a logical RDD. */
export interface RddSource {
  node(): Promise<RddNode>;
  /** If given, the node holds JavaScript values, and objects are read by these names. Else it holds column batches. */
  readonly fields?: readonly string[] | undefined;
  readonly sizeInBytes?: number | undefined;
}

/** The handle of an in-memory relation. */
export interface CacheSource {
  readonly rddId: number;
  readonly level: Level | undefined;
  /** The plan that fills it. */
  readonly plan: PhysicalPlan;
  /** Over that plan's columns. */
  readonly partitioning: Partitioning;
  readonly sizeInBytes: number;
  readonly isFilled: boolean;
  node(): Promise<RddNode>;
}

/** Where a plan's rows are. */
export type Partitioning =
  | { readonly kind: "unknown" }
  | { readonly kind: "single" }
  | { readonly kind: "roundRobin"; readonly partitions: number }
  | { readonly kind: "range"; readonly partitions: number; readonly order: readonly SortOrder[] }
  | HashPartitioning;

export interface HashPartitioning {
  readonly kind: "hash";
  readonly partitions: number;
  /** Spark's Murmur3, which users can observe, or DuckDB's much faster one. The two never line up. */
  readonly hash: "murmur3" | "duckdb";
  /** For each key, the expressions that all have its value, as both sides' keys do after an inner join. */
  readonly keys: readonly (readonly Expression[])[];
}

interface Node {
  readonly output: readonly Attribute[];
}

interface Unary extends Node {
  readonly child: PhysicalPlan;
}

export interface RangeScan extends Node {
  readonly kind: "range";
  readonly relation: logical.Range;
  readonly slices: number;
}

export interface LocalScan extends Node {
  readonly kind: "localScan";
  readonly relation: logical.LocalRelation | logical.InlineTable | logical.OneRowRelation;
  readonly slices: number;
}

/** Its output is the columns that are read. The filters are also in a Filter above it, which DuckDB pushes down. */
export interface FileScan extends Node {
  readonly kind: "fileScan";
  readonly relation: logical.FileRelation;
  readonly filters: readonly Expression[];
}

export interface CacheScan extends Node {
  readonly kind: "cacheScan";
  readonly cache: CacheSource;
  /** All of the cache's columns. */
  readonly columns: readonly Attribute[];
  readonly filters: readonly Expression[];
}

/** What adaptive execution puts in place of operators that turn out to have no rows to give. */
export interface EmptyRelation extends Node {
  readonly kind: "emptyRelation";
}

export interface RddScan extends Node {
  readonly kind: "rddScan";
  readonly source: RddSource;
}

export interface Project extends Unary {
  readonly kind: "project";
  readonly list: readonly NamedExpression[];
}

export interface Filter extends Unary {
  readonly kind: "filter";
  readonly condition: Expression;
}

export interface Expand extends Unary {
  readonly kind: "expand";
  readonly projections: readonly (readonly Expression[])[];
}

/** Its output is some of the child's columns, then the generator's. */
export interface Generate extends Unary, Omit<logical.Generate, "child"> {}

export interface Sample extends Unary, Omit<logical.Sample, "child"> {}

export interface Window extends Unary, Omit<logical.Window, "child"> {}

export interface Sort extends Unary, Omit<logical.Sort, "child"> {
  /** Added for a join or window above it, which orders its own input and so does this operator's work. */
  readonly implied: boolean;
}

export interface AggregatePart {
  readonly call: AggregateCall;
  /** "update" reads rows and "merge" reads buffers. */
  readonly mode: "update" | "merge";
  readonly buffers: readonly Attribute[];
  /** Stands for the call's value in `results`. */
  readonly result: Attribute;
}

export interface HashAggregate extends Unary {
  readonly kind: "hashAggregate";
  readonly keys: readonly (Attribute | Alias)[];
  readonly parts: readonly AggregatePart[];
  /** Whether all rows of a group must be in one partition. */
  readonly needsGroups: boolean;
  /** Only a final aggregate has them. The others give their keys and buffers. */
  readonly results: readonly NamedExpression[] | undefined;
}

/** The two that collect are the top of a query. A limit of Infinity is none. */
export interface Limit extends Unary {
  readonly kind: "localLimit" | "globalLimit" | "collectLimit" | "collectTail";
  readonly offset: number;
  readonly limit: number;
  /** Only the first half of a tail's work: the last rows of each partition. */
  readonly eachPartition?: boolean;
}

export interface TakeOrdered extends Unary {
  readonly kind: "takeOrdered";
  readonly order: readonly SortOrder[];
  readonly offset: number;
  readonly limit: number;
  readonly list: readonly NamedExpression[];
  /** Only the first half of the work: the top rows of each partition. */
  readonly eachPartition?: boolean;
}

export interface Coalesce extends Unary {
  readonly kind: "coalesce";
  readonly partitions: number;
}

export interface Union extends Node {
  readonly kind: "union";
  readonly children: readonly PhysicalPlan[];
}

export interface JoinKey {
  readonly left: Expression;
  readonly right: Expression;
  readonly nullSafe: boolean;
}

export interface Join extends Node {
  readonly kind: "join";
  readonly strategy: "broadcastHash" | "sortMerge" | "shuffledHash" | "broadcastNestedLoop" | "cartesian";
  readonly joinType: JoinType;
  readonly left: PhysicalPlan;
  readonly right: PhysicalPlan;
  readonly keys: readonly JoinKey[];
  readonly condition: Expression | undefined;
  /** The side that is broadcast or hashed. The other strategies hold whichever is smaller. */
  readonly build: Side;
  /** An anti join for NOT IN, in which a null on either side matches everything. */
  readonly nullAware: boolean;
  /** A hint chose the strategy, so it is not reconsidered. */
  readonly hinted: boolean;
  readonly skewed: boolean;
  /** Whether it is a runtime filter, or has had its chance to make one. */
  readonly runtimeFilter?: "is" | "considered";
}

export type ShuffleOrigin =
  | "ENSURE_REQUIREMENTS"
  | "REPARTITION_BY_NUM"
  | "REPARTITION_BY_COL"
  | "REBALANCE_PARTITIONS_BY_COL"
  | "REBALANCE_PARTITIONS_BY_NONE";

export interface Exchange extends Unary {
  readonly kind: "exchange";
  readonly partitioning: Exclude<Partitioning, { kind: "unknown" }>;
  readonly origin: ShuffleOrigin;
  readonly planId: number;
}

export interface BroadcastExchange extends Unary {
  readonly kind: "broadcastExchange";
  readonly keys: readonly Expression[];
  readonly planId: number;
}

/** Reads what an equal exchange wrote, by position. */
export interface ReusedExchange extends Node {
  readonly kind: "reusedExchange";
  readonly target: Exchange | BroadcastExchange;
}

/** What a query stage gave. */
export interface StageResult {
  /** Undefined for a cache, which knows its own size. */
  readonly rows: number | undefined;
  /** About its size in memory. */
  readonly bytes: number | undefined;
  /** For a shuffle, each map task's index. */
  readonly indexes: readonly ShuffleIndex[];
  readonly shuffleId: number | undefined;
}

/** A part of an adaptive plan that runs as a job of its own, and is a leaf to the rest. */
export interface QueryStage extends Node {
  readonly kind: "queryStage";
  readonly id: number;
  readonly plan: Exchange | BroadcastExchange | ReusedExchange | CacheScan;
  readonly result: StageResult | undefined;
}

/** Reads a finished shuffle in other pieces than its own partitions. */
export interface ShuffleRead extends Node {
  readonly kind: "shuffleRead";
  readonly child: QueryStage;
  readonly ranges: readonly ShuffleRange[];
  readonly manner: "" | "local" | "coalesced" | "skewed" | "coalesced and skewed";
}

export interface AdaptivePlan extends Node {
  readonly kind: "adaptive";
  readonly initial: PhysicalPlan;
  readonly current: PhysicalPlan;
  /** The id of the last stage, once that is planned. */
  readonly resultStage: number | undefined;
  readonly adaptations: readonly Adaptation[];
}

export type PhysicalPlan =
  | RangeScan
  | LocalScan
  | FileScan
  | CacheScan
  | RddScan
  | EmptyRelation
  | Project
  | Filter
  | Expand
  | Generate
  | Sample
  | Window
  | Sort
  | HashAggregate
  | Limit
  | TakeOrdered
  | Coalesce
  | Union
  | Join
  | Exchange
  | BroadcastExchange
  | ReusedExchange
  | QueryStage
  | ShuffleRead
  | AdaptivePlan;
