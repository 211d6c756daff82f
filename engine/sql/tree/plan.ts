import type { Value } from "../types/value.ts";
import type { Alias, Attribute, Expression, NamedExpression, SortOrder } from "./expression.ts";

export interface Leaf {
  readonly output: readonly Attribute[];
}

interface Unary {
  readonly child: LogicalPlan;
}

interface Binary {
  readonly left: LogicalPlan;
  readonly right: LogicalPlan;
}

/** The input of a SELECT without FROM. */
export interface OneRowRelation extends Leaf {
  readonly kind: "oneRow";
}

export interface Range extends Leaf {
  readonly kind: "range";
  readonly start: bigint;
  readonly end: bigint;
  readonly step: bigint;
  readonly numSlices: number | undefined;
}

/** Rows that the driver holds, as from `createDataFrame` or VALUES of plain constants. */
export interface LocalRelation extends Leaf {
  readonly kind: "localRelation";
  readonly rows: readonly (readonly Value[])[];
}

/** VALUES whose cells must still be computed. They read no column, and have the output's types. */
export interface InlineTable extends Leaf {
  readonly kind: "inlineTable";
  readonly rows: readonly (readonly Expression[])[];
}

export interface ListedFile {
  readonly path: string;
  readonly size: number;
  readonly modified: number;
  /** One value for each partition column. */
  readonly partitionValues: readonly Value[];
}

/** Its output is the data columns, then the partition columns. It is the same data if format, paths and options are. */
export interface FileRelation extends Leaf {
  readonly kind: "fileRelation";
  readonly format: string;
  readonly paths: readonly string[];
  readonly options: Readonly<Record<string, string>>;
  readonly files: readonly ListedFile[];
  readonly partitionColumns: readonly string[];
}

/** Rows from an RDD or a checkpoint. Plans compare handles by identity. */
export interface LogicalRdd extends Leaf {
  readonly kind: "logicalRdd";
  readonly handle: object;
}

/** Stands for a cached plan. Its output matches that plan's by position. */
export interface InMemoryRelation extends Leaf {
  readonly kind: "inMemoryRelation";
  readonly handle: object;
}

export interface Project extends Unary {
  readonly kind: "project";
  readonly list: readonly NamedExpression[];
  /** It merges the keys of a USING join below it. Qualified names can still reach each side's own key. */
  readonly mergesKeys?: boolean | undefined;
}

export interface Filter extends Unary {
  readonly kind: "filter";
  readonly condition: Expression;
}

/** `list` is made of aggregate calls, grouping expressions and constants. */
export interface Aggregate extends Unary {
  readonly kind: "aggregate";
  readonly grouping: readonly Expression[];
  readonly list: readonly NamedExpression[];
}

/** Writes each row once per projection. */
export interface Expand extends Unary {
  readonly kind: "expand";
  readonly projections: readonly (readonly Expression[])[];
  readonly output: readonly Attribute[];
}

/** Appends columns. Each is an alias of a window call with this partitioning and order. */
export interface Window extends Unary {
  readonly kind: "window";
  readonly list: readonly Alias[];
  readonly partitionBy: readonly Expression[];
  readonly orderBy: readonly SortOrder[];
}

/** Appends the columns of a generator of the function table, such as explode. */
export interface Generate extends Unary {
  readonly kind: "generate";
  readonly generator: string;
  readonly args: readonly Expression[];
  readonly outer: boolean;
  readonly generatorOutput: readonly Attribute[];
}

export interface Sort extends Unary {
  readonly kind: "sort";
  readonly order: readonly SortOrder[];
  /** False sorts within partitions. */
  readonly global: boolean;
}

export interface Limit extends Unary {
  readonly kind: "globalLimit" | "localLimit" | "offset" | "tail";
  readonly count: number;
}

export interface Distinct extends Unary {
  readonly kind: "distinct";
}

export interface Deduplicate extends Unary {
  readonly kind: "deduplicate";
  readonly keys: readonly Attribute[];
}

/** Without a shuffle it is `coalesce`. */
export interface Repartition extends Unary {
  readonly kind: "repartition";
  readonly numPartitions: number;
  readonly shuffle: boolean;
}

/** Hashes `keys`, or cuts `order` into ranges. With neither, rows are dealt out in turn. */
export interface RepartitionByExpression extends Unary {
  readonly kind: "repartitionByExpression";
  readonly keys: readonly Expression[];
  readonly order: readonly SortOrder[];
  readonly numPartitions: number | undefined;
  /** Asked for by the REBALANCE hint. */
  readonly rebalance: boolean;
}

export interface Sample extends Unary {
  readonly kind: "sample";
  readonly lowerBound: number;
  readonly upperBound: number;
  readonly withReplacement: boolean;
  readonly seed: bigint;
}

export interface SubqueryAlias extends Unary {
  readonly kind: "subqueryAlias";
  readonly name: readonly string[];
}

export interface View extends Unary {
  readonly kind: "view";
  readonly name: readonly string[];
}

export type JoinStrategy = "broadcast" | "merge" | "shuffle_hash" | "shuffle_replicate_nl";

export interface Hint extends Unary {
  readonly kind: "hint";
  readonly strategy: JoinStrategy;
}

export type JoinType = "inner" | "cross" | "leftOuter" | "rightOuter" | "fullOuter" | "leftSemi" | "leftAnti";

export interface Join extends Binary {
  readonly kind: "join";
  /** An existence join is the optimizer's: it keeps the left rows and appends whether each has a match. */
  readonly joinType: JoinType | "existence";
  readonly condition: Expression | undefined;
  /** The column that an existence join appends. */
  readonly exists?: Attribute | undefined;
  /** Hints that the optimizer has lifted from the two sides. */
  readonly leftHint?: JoinStrategy | undefined;
  readonly rightHint?: JoinStrategy | undefined;
}

/** A join whose right side has outer references to its left. */
export interface LateralJoin extends Binary {
  readonly kind: "lateralJoin";
  readonly joinType: "inner" | "cross" | "leftOuter";
  readonly condition: Expression | undefined;
}

/** UNION ALL, by position. The children have the same types, and the first gives names and ids. */
export interface Union {
  readonly kind: "union";
  readonly children: readonly LogicalPlan[];
}

export interface SetOperation extends Binary {
  readonly kind: "intersect" | "except";
  readonly all: boolean;
}

/** A plan after analysis. The children of a join or set operation never share an attribute id. */
export type LogicalPlan =
  | OneRowRelation
  | Range
  | LocalRelation
  | InlineTable
  | FileRelation
  | LogicalRdd
  | InMemoryRelation
  | Project
  | Filter
  | Aggregate
  | Expand
  | Window
  | Generate
  | Sort
  | Limit
  | Distinct
  | Deduplicate
  | Repartition
  | RepartitionByExpression
  | Sample
  | SubqueryAlias
  | View
  | Hint
  | Join
  | LateralJoin
  | Union
  | SetOperation;
