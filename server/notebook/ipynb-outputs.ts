// Outputs in nbformat's terms. Each has a form that any viewer shows, beside Spillway's own.
import { stripVTControlCharacters } from "node:util";
import { z } from "zod";
import type { ColumnInfo, Output, TableOutput } from "../../engine/events/output.ts";

const OWN_TYPE = "application/vnd.spillway.v1+json";
/** Other viewers get the head of a table, so that a file does not hold every row three times. */
const ROWS_FOR_VIEWERS = 100;

/** nbformat stores text whole or as a list of lines. */
export const multiline = z.union([z.string(), z.array(z.string()).transform((lines) => lines.join(""))]);

export function toLines(text: string): string[] {
  return text === "" ? [] : text.split(/(?<=\n)/);
}

const columns = z.array(z.object({ name: z.string(), type: z.string() }));
const ownOutput = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("table"),
    columns,
    rows: z.array(z.array(z.string().nullable())),
    truncated: z.boolean(),
  }),
  z.object({ kind: z.literal("schema"), columns, handle: z.null() }),
]);

const storedOutput = z.discriminatedUnion("output_type", [
  z.object({ output_type: z.literal("stream"), name: z.string(), text: multiline }),
  z.object({ output_type: z.literal("error"), ename: z.string(), evalue: z.string(), traceback: z.array(z.string()) }),
  z.object({ output_type: z.enum(["display_data", "execute_result"]), data: z.record(z.string(), z.unknown()) }),
]);

export function readOutput(stored: unknown): Output {
  const output = storedOutput.safeParse(stored).data;
  if (output === undefined) return { kind: "value", text: "[An output that Spillway cannot show]" };
  switch (output.output_type) {
    case "stream":
      return {
        kind: "stream",
        name: output.name === "stderr" ? "stderr" : "stdout",
        text: stripVTControlCharacters(output.text),
      };
    case "error": {
      const { ename: name, evalue: message, traceback } = output;
      const trace = traceback.filter((line) => line !== `${name}: ${message}`).map(stripVTControlCharacters);
      return { kind: "error", name, message, errorClass: null, position: null, trace };
    }
    default: {
      const text = multiline.safeParse(output.data["text/plain"]).data ?? `[${Object.keys(output.data).join(", ")}]`;
      return ownOutput.safeParse(output.data[OWN_TYPE]).data ?? { kind: "value", text };
    }
  }
}

export function writeOutput(output: Output): object {
  switch (output.kind) {
    case "stream":
      return { name: output.name, output_type: "stream", text: toLines(output.text) };
    case "error": {
      const traceback = [`${output.name}: ${output.message}`, ...output.trace];
      return { ename: output.name, evalue: output.message, output_type: "error", traceback };
    }
    case "value":
      return displayData({ "text/plain": toLines(output.text) });
    case "schema":
      return displayData({ [OWN_TYPE]: { ...output, handle: null }, "text/plain": [schemaText(output.columns)] });
    case "table":
      return displayData({
        [OWN_TYPE]: output,
        "text/html": toLines(tableHtml(output)),
        "text/plain": toLines(tableText(output)),
      });
  }
}

function displayData(data: object): object {
  return { data, metadata: {}, output_type: "display_data" };
}

function schemaText(fields: readonly ColumnInfo[]): string {
  return `DataFrame[${fields.map(({ name, type }) => `${name}: ${type}`).join(", ")}]`;
}

function head(table: TableOutput): { names: string[]; rows: string[][]; note: string } {
  const rows = table.rows.slice(0, ROWS_FOR_VIEWERS).map((row) => row.map((value) => value ?? "NULL"));
  const cut = table.truncated || rows.length < table.rows.length;
  return {
    names: table.columns.map((column) => column.name),
    rows,
    note: cut ? `only showing top ${rows.length} rows` : "",
  };
}

function tableText(table: TableOutput): string {
  const { names, rows, note } = head(table);
  return [...[names, ...rows].map((row) => row.join("\t")), note].join("\n");
}

function tableHtml(table: TableOutput): string {
  const { names, rows, note } = head(table);
  const lines = [htmlRow("th", names), ...rows.map((row) => htmlRow("td", row))];
  return `<table>\n${lines.join("\n")}\n</table>\n${note}`;
}

function htmlRow(tag: string, values: readonly string[]): string {
  const escaped = values.map((value) => value.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`));
  return `<tr>${escaped.map((value) => `<${tag}>${value}</${tag}>`).join("")}</tr>`;
}
