// Reads and writes nbformat 4. Whatever Spillway does not know in a file is written back as it was.
import { z } from "zod";
import { messageOf } from "../../engine/errors.ts";
import { type Cell, CELL_ID, type CellKind, isCode, type Notebook } from "../../engine/events/notebook/document.ts";
import { multiline, readOutput, toLines, writeOutput } from "./ipynb-outputs.ts";

type Json = Readonly<Record<string, unknown>>;

/** The version that brought cell ids. */
const MINOR_WITH_IDS = 5;

const cellSchema = z.object({
  id: z.unknown().optional(),
  cell_type: z.string(),
  source: multiline,
  metadata: z.object({ vscode: z.object({ languageId: z.string().optional() }).optional() }).optional(),
  execution_count: z.number().nullish(),
  outputs: z.array(z.unknown()).optional(),
});

const confValue = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const fileSchema = z.object({
  nbformat: z.literal(4, "only nbformat 4 is supported"),
  metadata: z
    .object({ spillway: z.object({ conf: z.record(z.string(), confValue).optional() }).optional() })
    .optional(),
  cells: z.array(cellSchema),
});

/** A file as it was read, from which writing takes the parts that a `Notebook` does not hold. */
export interface Original {
  readonly file: Json;
  readonly cells: ReadonlyMap<string, { readonly read: Cell; readonly stored: Json }>;
}

const BLANK: Original = {
  file: {
    cells: [],
    metadata: {
      kernelspec: { display_name: "Spillway", language: "typescript", name: "spillway" },
      language_info: { file_extension: ".ts", name: "typescript" },
    },
    nbformat: 4,
  },
  cells: new Map(),
};

/** Throws an error that says what is wrong, in words that follow the file's name. */
export function parseNotebook(text: string): { notebook: Notebook; original: Original } {
  const file = parseJson(text);
  const { data, error } = fileSchema.safeParse(file);
  if (error !== undefined) {
    const [issue] = error.issues;
    throw new Error(`is not a notebook: ${[issue?.path.join("."), issue?.message].filter(Boolean).join(": ")}`);
  }
  const cells = new Map<string, { read: Cell; stored: Json }>();
  for (const [index, cell] of data.cells.entries()) {
    // Made-up ids follow from the position, so that reading a file again gives the same ones.
    let id = typeof cell.id === "string" && CELL_ID.test(cell.id) && !cells.has(cell.id) ? cell.id : `cell-${index}`;
    while (cells.has(id)) id += "-";
    const read: Cell = {
      id,
      kind: kindOf(cell),
      source: cell.source,
      outputs: (cell.outputs ?? []).map(readOutput),
      executionCount: cell.execution_count ?? null,
    };
    cells.set(id, { read, stored: (file.cells as Json[])[index] ?? {} });
  }
  const notebook = { cells: [...cells.values()].map(({ read }) => read), conf: data.metadata?.spillway?.conf ?? {} };
  return { notebook, original: { file, cells } };
}

export function serializeNotebook({ cells, conf }: Notebook, original: Original = BLANK): string {
  const metadata = objectAt(original.file, "metadata");
  const hasSettings = Object.keys(conf).length > 0 || "spillway" in metadata;
  const file = {
    ...original.file,
    cells: cells.map((cell) => writeCell(cell, original)),
    metadata: hasSettings ? { ...metadata, spillway: { ...objectAt(metadata, "spillway"), conf } } : metadata,
    nbformat_minor: Math.max(MINOR_WITH_IDS, Number(original.file.nbformat_minor) || 0),
  };
  return `${JSON.stringify(file, null, 1)}\n`;
}

function parseJson(text: string): Json {
  try {
    return JSON.parse(text.replace(/^\uFEFF/, "")) as Json;
  } catch (error) {
    throw new Error(`is not valid JSON: ${messageOf(error)}`, { cause: error });
  }
}

function kindOf(cell: z.infer<typeof cellSchema>): CellKind {
  if (cell.cell_type !== "code") return cell.cell_type === "markdown" ? "markdown" : "raw";
  // VS Code's key for a cell's language, so that it colours SQL cells too.
  return cell.metadata?.vscode?.languageId === "sql" ? "sql" : "typescript";
}

function writeCell(cell: Cell, original: Original): Json {
  const { read, stored = {} } = original.cells.get(cell.id) ?? {};
  const base = read?.kind === cell.kind ? stored : withKind(stored, cell.kind);
  const common = { ...base, id: cell.id, metadata: objectAt(base, "metadata"), source: toLines(cell.source) };
  if (!isCode(cell.kind)) return common;
  const outputs = read?.outputs === cell.outputs ? (stored.outputs ?? []) : cell.outputs.map(writeOutput);
  return { ...common, execution_count: cell.executionCount, outputs };
}

/** nbformat allows outputs only on code cells, and attachments only on the others. */
function withKind(stored: Json, kind: CellKind): Json {
  const { outputs: _outputs, execution_count: _count, attachments, ...rest } = stored;
  const { vscode: _language, ...metadata } = objectAt(stored, "metadata");
  if (!isCode(kind)) return { ...rest, attachments, cell_type: kind, metadata };
  const language = kind === "sql" ? { vscode: { languageId: "sql" } } : {};
  return { ...rest, cell_type: "code", metadata: { ...metadata, ...language } };
}

function objectAt(parent: Json, key: string): Json {
  return (parent[key] ?? {}) as Json;
}
