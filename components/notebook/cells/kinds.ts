import type { CellKind } from "../../../engine/events/notebook/document.ts";

export const KIND_NAMES: Record<CellKind, string> = {
  typescript: "TypeScript",
  sql: "SQL",
  markdown: "Markdown",
  raw: "Raw",
};

export const OFFERED_KINDS = ["typescript", "sql", "markdown"] as const;
