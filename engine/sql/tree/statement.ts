import type { StructType } from "../types/data-type.ts";
import type { ParsedPlan, UnresolvedRelation } from "./parsed-plan.ts";

type Options = Readonly<Record<string, string>>;

export type ExplainMode = "simple" | "extended" | "formatted" | "cost" | "codegen";

export interface CreateView {
  readonly kind: "createView";
  readonly name: string;
  readonly global: boolean;
  readonly replace: boolean;
  /** Already renamed, if the statement lists columns. */
  readonly query: ParsedPlan;
}

/** `CREATE TEMPORARY VIEW v USING csv OPTIONS (path '…')`. */
export interface CreateViewUsing {
  readonly kind: "createViewUsing";
  readonly name: string;
  readonly global: boolean;
  readonly replace: boolean;
  readonly schema: StructType | undefined;
  readonly format: string;
  readonly options: Options;
}

export interface CacheTable {
  readonly kind: "cacheTable";
  readonly table: UnresolvedRelation;
  readonly lazy: boolean;
  readonly options: Options;
  readonly query: ParsedPlan | undefined;
}

export type Statement =
  | { readonly kind: "query"; readonly plan: ParsedPlan }
  | CreateView
  | CreateViewUsing
  | { readonly kind: "dropView" | "dropTable"; readonly table: UnresolvedRelation; readonly ifExists: boolean }
  | CacheTable
  | { readonly kind: "uncacheTable"; readonly table: UnresolvedRelation; readonly ifExists: boolean }
  | { readonly kind: "clearCache" }
  | { readonly kind: "refreshTable"; readonly table: UnresolvedRelation }
  | { readonly kind: "refreshPath"; readonly path: string }
  /** Without a value it reads the key, and without a key it lists what is set (everything, with `-v`). */
  | { readonly kind: "set"; readonly key?: string; readonly value?: string; readonly verbose?: boolean }
  | { readonly kind: "reset"; readonly key: string | undefined }
  | {
      readonly kind: "showTables" | "showViews";
      readonly namespace: string | undefined;
      readonly pattern: string | undefined;
    }
  | { readonly kind: "showDatabases" | "showCatalogs"; readonly pattern: string | undefined }
  | { readonly kind: "showFunctions"; readonly scope: "all" | "user" | "system"; readonly pattern: string | undefined }
  | { readonly kind: "showColumns"; readonly table: UnresolvedRelation }
  | { readonly kind: "describeTable"; readonly table: UnresolvedRelation; readonly column: string | undefined }
  | { readonly kind: "describeQuery"; readonly plan: ParsedPlan }
  | { readonly kind: "describeFunction"; readonly name: string; readonly extended: boolean }
  | { readonly kind: "explain"; readonly mode: ExplainMode; readonly statement: Statement };
