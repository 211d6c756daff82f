import { readFileSync } from "node:fs";
import path from "node:path";
import type { Job } from "../../engine/cells/evaluator.ts";
import { messageOf } from "../../engine/errors.ts";
import { isCode } from "../../engine/events/notebook/document.ts";
import { hasCode } from "../refusal.ts";

/** What a file asks to have run. */
export interface Program {
  readonly folder: string;
  readonly conf: Readonly<Record<string, string>>;
  /** `place` is what errors call the step. */
  readonly steps: readonly { readonly job: Job; readonly place: string; readonly source: string }[];
}

const SCRIPTS = [".ts", ".mts", ".js", ".mjs"];

export async function readProgram(file: string, linger: () => Promise<void>): Promise<Program> {
  const extension = path.extname(file).toLowerCase();
  if (![...SCRIPTS, ".sql", ".ipynb"].includes(extension))
    throw new Error(`${file} is not a .ts, .sql or .ipynb file.`);
  const source = readText(file);
  if (extension === ".ipynb") return readNotebook(file, source);
  const job: Job =
    extension === ".sql"
      ? { kind: "cell", language: "sql", source, title: file }
      : { kind: "script", file, source, linger };
  return { folder: ".", conf: {}, steps: [{ job, place: file, source }] };
}

function readText(file: string): string {
  try {
    // Unlike a Buffer, this drops a byte order mark.
    return new TextDecoder().decode(readFileSync(file));
  } catch (error) {
    const reason = hasCode(error, "ENOENT") ? "does not exist." : `cannot be read: ${messageOf(error)}`;
    throw new Error(`${file} ${reason}`, { cause: error });
  }
}

async function readNotebook(file: string, text: string): Promise<Program> {
  // Loaded here, since its schema library would slow the start of every script.
  const { parseNotebook } = await import("../notebook/ipynb.ts");
  try {
    const { cells, conf } = parseNotebook(text).notebook;
    const steps = cells.flatMap(({ kind, source }, index): Program["steps"] => {
      if (!isCode(kind)) return [];
      const title = `Cell ${index + 1}`;
      return [{ job: { kind: "cell", language: kind, source, title }, place: `${file}, ${title}`, source }];
    });
    return { folder: path.dirname(file), conf, steps };
  } catch (error) {
    throw new Error(`${file} ${messageOf(error)}`, { cause: error });
  }
}
