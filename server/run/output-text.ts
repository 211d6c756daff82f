// Outputs as a terminal shows them.
import { showText } from "../../engine/api/dataframe/show-text.ts";
import type { ErrorOutput, Output } from "../../engine/events/output.ts";

const MAX_QUOTED = 200;

export function outputText(output: Exclude<Output, { kind: "error" | "stream" }>): string {
  switch (output.kind) {
    case "value":
      return `${output.text}\n`;
    case "schema":
      return `DataFrame[${output.columns.map(({ name, type }) => `${name}: ${type}`).join(", ")}]\n`;
    case "table": {
      const names = output.columns.map(({ name }) => name);
      const rows = output.rows.map((row) => row.map((value) => value ?? "NULL"));
      return `${showText(names, rows, { truncate: Infinity, vertical: false, hasMore: output.truncated })}\n`;
    }
  }
}

export function errorText({ name, message, position, trace }: ErrorOutput, place: string, source: string): string {
  const where = position ? `${place}:${position.line}:${position.column}` : place;
  const lines = [`${where}: ${name}: ${message}`];
  const quoted = position && source.split(/\r?\n/)[position.line - 1];
  if (quoted && quoted.length <= MAX_QUOTED) {
    lines.push(`  ${quoted}`, `  ${quoted.slice(0, position.column - 1).replace(/[^\t]/g, " ")}^`);
  }
  // A lone frame at the top level says nothing that the first line has not.
  const frames = trace.length === 1 && !trace[0]?.endsWith(")") ? [] : trace;
  return `${[...lines, ...frames.map((frame) => `    at ${frame}`)].join("\n")}\n`;
}
