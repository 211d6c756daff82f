// Describes a failure in the user's terms: their own frames, at the lines and columns that they wrote.
import { readFileSync } from "node:fs";
import { relative } from "node:path";
import { inspect, types } from "node:util";
import { SparkError } from "../errors.ts";
import type { ErrorOutput } from "../events/output.ts";
import { localFileOf } from "./local-files.ts";
import { rewriteModule } from "./rewrite/module.ts";
import { offsetAt, placeOfError, positionAt, type Position } from "./rewrite/position.ts";
import type { Script } from "./rewrite/typescript.ts";

const MAX_FRAMES = 12;
const MAX_MESSAGE = 20_000;
const FRAME = /^\s+at (?:async )?(?:(.+?) \()?((?:cell|file):.+):(\d+):(\d+)\)?$/;

/** Code that stacks can point into. */
export interface Source {
  readonly title: string;
  readonly script: Script;
}

/** The cell that is running. */
export interface Subject {
  readonly url: string;
  readonly source: string;
}

interface Frame {
  readonly url: string;
  readonly position: Position;
  readonly text: string;
}

export function errorOutput(error: unknown, subject: Subject, sources: ReadonlyMap<string, Source>): ErrorOutput {
  if (!(error instanceof Error) && !types.isNativeError(error)) {
    const message = (typeof error === "string" ? error : inspect(error)).slice(0, MAX_MESSAGE);
    return { kind: "error", name: "Uncaught", message, errorClass: null, position: null, trace: [] };
  }
  const frames = framesOf(error, sources);
  const here = frames.find(({ url }) => url === subject.url)?.position;
  const errorClass = "errorClass" in error && typeof error.errorClass === "string" ? error.errorClass : null;
  return {
    kind: "error",
    name: error.name === "Error" ? error.constructor.name || error.name : String(error.name),
    message: withoutRewriting(messageWithCauses(error)).slice(0, MAX_MESSAGE),
    errorClass,
    position: placeOfError(error) ?? placeInSql(error, subject.source.replaceAll("\r\n", "\n")) ?? here ?? null,
    trace: frames.map(({ text }) => text),
  };
}

/** Errors such as "fetch failed" say what went wrong only in their cause. */
function messageWithCauses(error: Error): string {
  let message = String(error.message);
  const seen = new Set<unknown>([error]);
  for (let { cause } = error; cause instanceof Error && !seen.has(cause); { cause } = cause) {
    seen.add(cause);
    if (!message.includes(cause.message)) message += `\nCaused by ${cause.name}: ${cause.message}`;
  }
  return message;
}

/** V8 quotes code in its messages. */
function withoutRewriting(text: string): string {
  return text
    .replaceAll("ᐟhis", "this")
    .replace(/ᐟ(loop|resume)?\(\.\.\.\)/g, "(intermediate value)")
    .replace(/ᐠ\.|ᐟ/g, "");
}

/** SQL that is written out in the cell, once, has its error shown where it is. */
function placeInSql(error: Error, source: string): Position | undefined {
  if (!(error instanceof SparkError) || error.position === undefined) return undefined;
  const { sql, start } = error.position;
  const offsets = ['"', "'", "`"].map((quote) => source.indexOf(quote + sql + quote)).filter((at) => at >= 0);
  const [offset] = offsets;
  if (offset === undefined || offsets.length > 1) return undefined;
  const literal = source.slice(offset, offset + sql.length + 2);
  return source.lastIndexOf(literal) === offset ? positionAt(source, offset + 1 + start) : undefined;
}

function framesOf(error: Error, sources: ReadonlyMap<string, Source>): Frame[] {
  const frames: Frame[] = [];
  for (const stackLine of new Set(String(error.stack).split("\n"))) {
    const [, caller = "", url = "", line, column] = FRAME.exec(stackLine) ?? [];
    const source = sources.get(url) ?? localSource(url);
    if (source === undefined) continue;
    let position = source.script.originalOf({ line: Number(line), column: Number(column) });
    if (frames.length === 0) position = atUndefinedName(error, source.script.source, position);
    const place = `${source.title}:${position.line}:${position.column}`;
    const name = withoutRewriting(caller).replace(/ \[as .*\]$/, "");
    const text = /^$|(^|\.)(eval|<anonymous>)$/.test(name) ? place : `${name} (${place})`;
    if (frames.at(-1)?.text !== text) frames.push({ url, position, text });
  }
  return frames.length > MAX_FRAMES ? [...frames.slice(0, MAX_FRAMES - 2), ...frames.slice(-2)] : frames;
}

/** When an undefined name is the first thing that a statement reads, V8 points at the statement. */
function atUndefinedName(error: Error, source: string, position: Position): Position {
  const name = /^(\w+) is not defined$/.exec(error.message)?.[1];
  if (name === undefined) return position;
  const offset = offsetAt(source, position);
  return positionAt(source, offset + Math.max(0, source.slice(offset).search(new RegExp(`\\b${name}\\b`))));
}

/** Modules are rewritten on another thread, so it is done again here to map their columns. */
function localSource(url: string): Source | undefined {
  const file = localFileOf(url);
  if (file === null) return undefined;
  try {
    return { title: relative(".", file), script: rewriteModule(readFileSync(file, "utf8"), file) };
  } catch {
    // It has been changed or removed since it was loaded.
    return undefined;
  }
}
