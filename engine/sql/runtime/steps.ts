// What the planner asks of the "columns" kernel, as plain data. SQL fragments name the columns of
// their operator's input. Between nodes, and in blocks and files, columns go by position alone.
import type { Packed } from "../../closure/sendable.ts";
import type { BroadcastData, Step } from "../../scheduler/lineage.ts";
import type { DataType } from "../types/data-type.ts";

export interface Column {
  /** A plain SQL identifier, such as `c12`. Names that begin with `_` are the runtime's. */
  readonly name: string;
  readonly type: DataType;
}

/** SQL whose DuckDB type is exactly `duckType(type)`. */
export interface TypedSql {
  readonly sql: string;
  readonly type: DataType;
}

export interface ComputedColumn extends Column, TypedSql {}

export interface SortKey extends TypedSql {
  readonly descending: boolean;
  readonly nullsFirst: boolean;
}

export type Operator =
  | ParentInput
  | ShuffleInput
  | BroadcastInput
  | ValuesInput
  | Range
  | LocalRows
  | Scan
  | Concat
  | Project
  | Filter
  | Generate
  | Expand
  | Aggregate
  | Sort
  | Join
  | Window
  | Limit
  | Tail
  | TopN
  | Sample
  | RowState
  | Udf;

/** The parent partitions of a narrow dependency, one after another. A list of columns may be empty, here and below. */
export interface ParentInput {
  readonly kind: "parent";
  readonly dependency: number;
  readonly columns: readonly Column[];
}

export interface ShuffleInput {
  readonly kind: "shuffle";
  readonly dependency: number;
  readonly columns: readonly Column[];
}

/** Its format comes from `broadcastFormat`, and its files from the "broadcast" action. */
export interface BroadcastInput {
  readonly kind: "broadcast";
  readonly data: BroadcastData;
  readonly columns: readonly Column[];
}

/** A narrow parent of JavaScript values: arrays by position, objects by `fields`, or one column's bare values. */
export interface ValuesInput {
  readonly kind: "values";
  readonly dependency: number;
  readonly columns: readonly Column[];
  readonly fields: readonly string[];
}

/** Cut into `slices` partitions as Spark cuts it. */
export interface Range {
  readonly kind: "range";
  readonly name: string;
  readonly start: bigint;
  readonly end: bigint;
  readonly step: bigint;
  readonly slices: number;
}

/** The node's `splitData` holds the partition's rows: arrays of JavaScript values, or of constant SQL. */
export interface LocalRows {
  readonly kind: "local";
  readonly form: "values" | "sql";
  readonly columns: readonly Column[];
}

/** `source` and the node's `splitData` go to the file formats unread. */
export interface Scan {
  readonly kind: "scan";
  readonly source: unknown;
  readonly columns: readonly Column[];
}

/** Each input's rows in turn, matched by position. */
export interface Concat {
  readonly kind: "concat";
  readonly inputs: readonly Operator[];
  readonly columns: readonly Column[];
}

export interface Project {
  readonly kind: "project";
  readonly input: Operator;
  readonly columns: readonly ComputedColumn[];
}

export interface Filter {
  readonly kind: "filter";
  readonly input: Operator;
  readonly condition: string;
}

/** A projection whose columns may call `unnest`, so that a row gives any number of rows. */
export interface Generate {
  readonly kind: "generate";
  readonly input: Operator;
  readonly columns: readonly ComputedColumn[];
}

/** Gives each row once for each projection. */
export interface Expand {
  readonly kind: "expand";
  readonly input: Operator;
  readonly projections: readonly (readonly string[])[];
  readonly columns: readonly Column[];
}

/** `sql` aggregates input rows. The runtime casts it, and `merge`, to `type`. */
export interface AggregateColumn extends ComputedColumn {
  /**
   * Aggregates values of this operator's own output columns into one, as `sum(c7)` does for a count
   * named `c7`. If any column has none, the operator keeps its input rows and aggregates them once.
   */
  readonly merge: string | null;
}

/**
 * Gives keys, then aggregates: one row for each group, and with no keys always one row. A partial
 * aggregate computes buffers. A merging or final one has `sql` that merges them, and a final one has
 * a projection above it. A distinct has no aggregates.
 */
export interface Aggregate {
  readonly kind: "aggregate";
  readonly input: Operator;
  readonly keys: readonly ComputedColumn[];
  readonly aggregates: readonly AggregateColumn[];
}

/** Stable: equal rows keep their order. */
export interface Sort {
  readonly kind: "sort";
  readonly input: Operator;
  readonly order: readonly SortKey[];
}

/** "nullAwareAnti" is NOT IN, with one key and no condition. */
export type JoinType =
  | "inner"
  | "leftOuter"
  | "rightOuter"
  | "fullOuter"
  | "leftSemi"
  | "leftAnti"
  | "nullAwareAnti"
  | "existence";

/** Both sides have `type`. */
export interface JoinKey {
  readonly left: string;
  readonly right: string;
  readonly type: DataType;
  readonly nullSafe: boolean;
}

/**
 * Joins the rows that this task sees of two inputs, whose names differ. It needs no sorted input and
 * promises no order, so a sort-merge join leaves its sorts out. With no keys it is a nested loop. Gives
 * the left columns, then the right ones or `exists`, as its type has them.
 */
export interface Join {
  readonly kind: "join";
  readonly type: JoinType;
  readonly left: Operator;
  readonly right: Operator;
  readonly keys: readonly JoinKey[];
  readonly condition: string | null;
  /** The side to hold, best the smaller. A broadcast is held as its block, and takes no execution memory. */
  readonly build: "left" | "right";
  /** The boolean column that an existence join adds. */
  readonly exists?: string;
}

/** Needs no sorted input. Gives the input's columns, then `functions`, sorted by `partitionBy` and `order`. */
export interface Window {
  readonly kind: "window";
  readonly input: Operator;
  readonly partitionBy: readonly TypedSql[];
  readonly order: readonly SortKey[];
  /** Whole expressions, with their OVER clauses, all partitioned by `partitionBy`. */
  readonly functions: readonly ComputedColumn[];
}

/** Skips `offset` rows of the partition, then gives up to `limit`. */
export interface Limit {
  readonly kind: "limit";
  readonly input: Operator;
  readonly offset: number;
  readonly limit: number | null;
}

export interface Tail {
  readonly kind: "tail";
  readonly input: Operator;
  readonly limit: number;
}

export interface TopN {
  readonly kind: "topN";
  readonly input: Operator;
  readonly order: readonly SortKey[];
  readonly limit: number;
}

/** Spark's Sample. The runtime adds the partition's index to this and every other seed. */
export interface Sample {
  readonly kind: "sample";
  readonly input: Operator;
  readonly lowerBound: number;
  readonly upperBound: number;
  readonly withReplacement: boolean;
  readonly seed: bigint;
}

/** DOUBLE for "rand" and "randn", BIGINT for "increasingId", and INT for "partitionId". */
export type StateColumn =
  | { readonly kind: "rand" | "randn"; readonly name: string; readonly seed: bigint }
  | { readonly kind: "increasingId" | "partitionId"; readonly name: string };

/** Adds columns that depend on where a row is. */
export interface RowState {
  readonly kind: "rowState";
  readonly input: Operator;
  readonly states: readonly StateColumn[];
}

/** `fn` is called once for each row, with JavaScript values, and may be async. */
export interface UdfCall extends Column {
  readonly fn: Packed;
  readonly args: readonly TypedSql[];
}

/** Adds a column for each call. */
export interface Udf {
  readonly kind: "udf";
  readonly input: Operator;
  readonly calls: readonly UdfCall[];
}

interface ColumnsStep extends Step {
  readonly kernel: "columns";
  /** The session time zone, in which a timestamp given as text without a zone is read. */
  readonly timeZone: string;
}

/** What a node's `step()` gives. */
export interface ComputeStep extends ColumnsStep {
  readonly root: Operator;
  /** If given, the node's format is `VALUES`, and each row becomes an object with these keys. */
  readonly toObjects?: readonly string[];
}

/** A node's `format`. */
export interface ColumnsFormat extends Step {
  readonly kernel: "columns";
  readonly types: readonly DataType[];
  readonly broadcast?: boolean;
}

export type Partitioner =
  /** DuckDB's hash. Keys of equal types and values meet. */
  | { readonly kind: "hash"; readonly keys: readonly TypedSql[] }
  /** SQL that gives the partition itself, from 0 up to `numPartitions`. */
  | { readonly kind: "expression"; readonly sql: string }
  /** The bounds come from `rangeBounds`, and there are `numPartitions - 1` at most. */
  | { readonly kind: "range"; readonly order: readonly SortKey[]; readonly bounds: readonly Uint8Array[] }
  /** `sortFirst` is for rows whose order may differ on a retry: those downstream of an aggregate or a join. */
  | { readonly kind: "roundRobin"; readonly sortFirst: boolean }
  | { readonly kind: "single" };

/** What a shuffle's `step()` gives. `columns` names the parent's. */
export interface ShuffleStep extends ColumnsStep {
  readonly columns: readonly Column[];
  readonly partitioner: Partitioner;
  readonly numPartitions: number;
}

/** Each task's answer is in results.ts. */
export type Action =
  /** Gives `Collected`, of the first `limit` rows at most. */
  | { readonly kind: "collect"; readonly limit?: number }
  /** Gives a number. */
  | { readonly kind: "count" }
  /** Computes every column, and gives the number of rows. */
  | { readonly kind: "noop" }
  /** Gives a `KeySample` of about `size` keys. */
  | { readonly kind: "sampleKeys"; readonly order: readonly SortKey[]; readonly size: number }
  /** Gives a `WrittenFile` in `folder`, for `broadcastFormat` to read. */
  | { readonly kind: "broadcast"; readonly folder: string }
  /** `sink` goes to the file formats unread, and their answer comes back. */
  | { readonly kind: "write"; readonly sink: unknown };

/** A job's `action`. `columns` names the node's. */
export interface ResultStep extends ColumnsStep {
  readonly columns: readonly Column[];
  readonly action: Action;
}

export function columnsFormat(types: readonly DataType[]): ColumnsFormat {
  return { kernel: "columns", types };
}

export function broadcastFormat(format: Step): ColumnsFormat {
  return { ...(format as ColumnsFormat), broadcast: true };
}
