// What a cell shows. Everything here is JSON, since it is sent to the browser and saved in notebooks.

export interface ColumnInfo {
  readonly name: string;
  /** Spark's name for the type, such as "decimal(10,2)". */
  readonly type: string;
}

export interface TableOutput {
  readonly kind: "table";
  readonly columns: readonly ColumnInfo[];
  /** Values as `show()` writes them, so that every digit survives. */
  readonly rows: readonly (readonly (string | null)[])[];
  /** Whether the result has more rows than these. */
  readonly truncated: boolean;
}

export interface ErrorOutput {
  readonly kind: "error";
  readonly name: string;
  readonly message: string;
  readonly errorClass: string | null;
  /** Where in the cell that ran, counted from 1. */
  readonly position: { readonly line: number; readonly column: number } | null;
  /** The user's own frames, innermost first. */
  readonly trace: readonly string[];
}

export type Output =
  | { readonly kind: "stream"; readonly name: "stdout" | "stderr"; readonly text: string }
  | { readonly kind: "value"; readonly text: string }
  | {
      /** A DataFrame shown without running a job. The driver previews it when given `handle`. */
      readonly kind: "schema";
      readonly columns: readonly ColumnInfo[];
      readonly handle: string | null;
    }
  | TableOutput
  | ErrorOutput;
