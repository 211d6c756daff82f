// A notebook as it is saved.
import type { Output } from "../output.ts";

/** A raw cell comes from Jupyter. It is kept and never run. */
export const CELL_KINDS = ["typescript", "sql", "markdown", "raw"] as const;
export type CellKind = (typeof CELL_KINDS)[number];

/** What nbformat allows as a cell's id. */
export const CELL_ID = /^[\w-]{1,64}$/;

export interface Cell {
  readonly id: string;
  readonly kind: CellKind;
  readonly source: string;
  readonly outputs: readonly Output[];
  readonly executionCount: number | null;
}

export interface Notebook {
  readonly cells: readonly Cell[];
  /** The Spark settings that its driver starts with. */
  readonly conf: Readonly<Record<string, string>>;
}

export function isCode(kind: CellKind): kind is "typescript" | "sql" {
  return kind === "typescript" || kind === "sql";
}

export function randomId(): string {
  // randomUUID is missing from pages served over plain HTTP to another machine.
  const bytes = crypto.getRandomValues(new Uint8Array(6));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function newCell(kind: CellKind, source = "", id = randomId()): Cell {
  return { id, kind, source, outputs: [], executionCount: null };
}
