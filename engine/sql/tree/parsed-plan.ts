import type { ParsedExpression, Positioned, WindowSpec } from "./parsed-expression.ts";
import type { JoinType, LogicalPlan } from "./plan.ts";

type Expressions = readonly ParsedExpression[];

interface Unary extends Positioned {
  readonly child: ParsedPlan;
}

interface Binary extends Positioned {
  readonly left: ParsedPlan;
  readonly right: ParsedPlan;
}

/** A plan that needs no more analysis: a DataFrame's child, or a leaf that the API made. */
export interface Analyzed {
  readonly kind: "analyzed";
  readonly plan: LogicalPlan;
}

export interface UnresolvedRelation extends Positioned {
  readonly kind: "relation";
  readonly name: readonly string[];
}

export interface Values extends Positioned {
  readonly kind: "values";
  readonly rows: readonly Expressions[];
}

export interface TableFunction extends Positioned {
  readonly kind: "tableFunction";
  readonly name: string;
  readonly args: Expressions;
}

/** It becomes an aggregate if its list has an aggregate function. */
export interface Select extends Unary {
  readonly kind: "select";
  readonly list: Expressions;
}

/** WHERE and `filter`. It may name columns that its child dropped. */
export interface Where extends Unary {
  readonly kind: "where";
  readonly condition: ParsedExpression;
}

export interface Having extends Unary {
  readonly kind: "having";
  readonly condition: ParsedExpression;
}

/** Several elements multiply out, as in `GROUP BY a, ROLLUP(b, c)`. */
export type GroupingElement =
  | { readonly kind: "key"; readonly key: ParsedExpression }
  | {
      readonly kind: "rollup" | "cube" | "sets";
      readonly sets: readonly Expressions[];
      /** In `GROUP BY a, b GROUPING SETS (…)`, the keys in the order of the grouping id's bits. */
      readonly keys?: Expressions | undefined;
    };

/** Integer literals among the keys are positions in `list`. A DataFrame's `list` must repeat the keys. */
export interface GroupBy extends Unary {
  readonly kind: "groupBy";
  readonly grouping: readonly GroupingElement[] | "all";
  readonly list: Expressions;
  /** False for DataFrames, where an integer literal is a constant. */
  readonly ordinals: boolean;
}

export interface Pivot extends Unary {
  readonly kind: "pivot";
  /** SQL gives none, and groups by the columns that the pivot does not use. */
  readonly grouping: Expressions | undefined;
  readonly column: ParsedExpression;
  readonly values: Expressions;
  readonly aggregates: Expressions;
}

export interface Unpivot extends Unary {
  readonly kind: "unpivot";
  /** Either of `ids` and `values` may be left out, and is then all other columns. */
  readonly ids: Expressions | undefined;
  readonly values: readonly { readonly columns: Expressions; readonly alias?: string | undefined }[] | undefined;
  readonly variableName: string;
  readonly valueNames: readonly string[];
  readonly includeNulls: boolean;
}

export interface LateralView extends Unary {
  readonly kind: "lateralView";
  readonly generator: ParsedExpression;
  readonly outer: boolean;
  readonly alias: string | undefined;
  readonly columns: readonly string[];
}

/** An item that is not `ordered` sorts ascending. Integer literals are positions. */
export interface OrderBy extends Unary {
  readonly kind: "orderBy";
  readonly order: Expressions;
  readonly global: boolean;
}

export interface ParsedLimit extends Unary {
  readonly kind: "limit" | "offset" | "tail";
  readonly count: ParsedExpression;
}

export interface ParsedDistinct extends Unary {
  readonly kind: "distinct";
}

export interface DropDuplicates extends Unary {
  readonly kind: "dropDuplicates";
  /** All columns if left out. */
  readonly columns: readonly string[] | undefined;
}

export interface ParsedRepartition extends Unary {
  readonly kind: "repartition";
  readonly numPartitions: number;
  readonly shuffle: boolean;
}

export interface DistributeBy extends Unary {
  readonly kind: "distributeBy";
  readonly keys: Expressions;
  readonly numPartitions: number | undefined;
  readonly byRange: boolean;
}

export interface ParsedSample extends Unary {
  readonly kind: "sample";
  readonly lowerBound: number;
  readonly upperBound: number;
  readonly withReplacement: boolean;
  /** Drawn at analysis if left out. */
  readonly seed: bigint | undefined;
}

export interface ParsedSubqueryAlias extends Unary {
  readonly kind: "alias";
  readonly name: string;
}

/** `toDF(...names)` and `AS t(a, b)`. */
export interface ColumnAliases extends Unary {
  readonly kind: "toDF";
  readonly names: readonly string[];
}

export interface ParsedHint extends Unary {
  readonly kind: "hint";
  readonly name: string;
  readonly args: Expressions;
}

export interface WithColumns extends Unary {
  readonly kind: "withColumns";
  readonly columns: readonly (readonly [name: string, value: ParsedExpression])[];
  /** For the SET of a pipe, which adds no column. */
  readonly mustExist?: boolean | undefined;
}

export interface RenameColumns extends Unary {
  readonly kind: "renameColumns";
  readonly renames: readonly (readonly [from: string, to: string])[];
}

/** A string is a column's whole name. Unknown columns are ignored. */
export interface DropColumns extends Unary {
  readonly kind: "dropColumns";
  readonly columns: readonly (string | ParsedExpression)[];
}

export interface With extends Unary {
  readonly kind: "with";
  readonly recursive: boolean;
  readonly tables: readonly { readonly name: string; readonly plan: ParsedPlan }[];
}

export interface WithWindows extends Unary {
  readonly kind: "withWindows";
  readonly windows: readonly { readonly name: string; readonly window: WindowSpec }[];
}

export interface ParsedJoin extends Binary {
  readonly kind: "join";
  readonly joinType: JoinType;
  readonly condition?: ParsedExpression | undefined;
  readonly using?: readonly string[] | "natural" | undefined;
  readonly lateral?: boolean | undefined;
}

export interface ParsedSetOperation extends Binary {
  readonly kind: "union" | "intersect" | "except";
  readonly all: boolean;
  readonly byName?: boolean | undefined;
  readonly allowMissingColumns?: boolean | undefined;
}

/** A plan as SQL text or a DataFrame call gives it. */
export type ParsedPlan =
  | Analyzed
  | UnresolvedRelation
  | Values
  | TableFunction
  | Select
  | Where
  | Having
  | GroupBy
  | Pivot
  | Unpivot
  | LateralView
  | OrderBy
  | ParsedLimit
  | ParsedDistinct
  | DropDuplicates
  | ParsedRepartition
  | DistributeBy
  | ParsedSample
  | ParsedSubqueryAlias
  | ColumnAliases
  | ParsedHint
  | WithColumns
  | RenameColumns
  | DropColumns
  | With
  | WithWindows
  | ParsedJoin
  | ParsedSetOperation;
