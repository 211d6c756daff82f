// Runs a notebook's cells, one after another, over one set of variables.
import { dirname, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { importFrom } from "../closure/import-from.ts";
import { nameScript } from "../closure/internals.ts";
import type { RunOutcome, Work } from "../events/driver-protocol.ts";
import type { RunId } from "../events/events.ts";
import type { Output } from "../events/output.ts";
import { currentScope, LABEL } from "../host/run-scope.ts";
import { checks } from "./checks.ts";
import { Display, hasMethod, textOutput } from "./display.ts";
import { errorOutput, type Source } from "./error-output.ts";
import { driverOnly, SESSION_GLOBALS } from "./globals.ts";
import { runInCharge } from "./process-hooks.ts";
import { rewriteCell, type Cell, type CellHelpers } from "./rewrite/cell.ts";
import { placed } from "./rewrite/position.ts";
import { Run } from "./run.ts";
import { runSql } from "./sql-cell.ts";
import { Variables } from "./variables.ts";

/** A script is a cell with a file of its own, from which it imports. Its last value is not shown. */
interface ScriptJob {
  readonly kind: "script";
  readonly file: string;
  readonly source: string;
  /** Waits for whatever the script has left running, such as timers. */
  readonly linger: () => Promise<void>;
}

export type Job = Work | ScriptJob;

export class Evaluator {
  /** The run in progress, or else the last one. */
  latest: Run | undefined;
  private readonly display = new Display();
  private readonly sources = new Map<string, Source>();
  private readonly variables = new Variables({
    ...SESSION_GLOBALS,
    display: driverOnly((...values: unknown[]) => this.show(values), "In a task, use console.log."),
  });
  private cells = 0;

  run(runId: RunId, job: Job, emit: (output: Output) => void): Promise<RunOutcome> {
    const url = job.kind === "script" ? pathToFileURL(job.file).href : `cell:${++this.cells}`;
    const subject = { url, source: job.kind === "preview" ? "" : job.source };
    const run = new Run(runId, emit, (error) => errorOutput(error, subject, this.sources));
    this.latest = run;
    return run.execute(async () => {
      const output = await this.perform(job, url, run);
      if (output && !run.signal.aborted) emit(output);
    });
  }

  private async perform(job: Job, url: string, run: Run): Promise<Output | null> {
    if (job.kind === "preview") return this.display.preview(job.handle);
    if (job.kind === "script") await this.evaluate(job.source, url, job.file, resolve(job.file)).then(job.linger);
    else if (job.language === "sql") await runSql(job.source, run);
    else {
      const value = await this.evaluate(asExpression(job.source), url, job.title, resolve(job.title));
      if (value !== undefined) return this.display.outputOf(value, "describe");
    }
    return null;
  }

  private async evaluate(source: string, url: string, title: string, filename: string): Promise<unknown> {
    const cell = rewriteCell(source);
    this.sources.set(url, { title, script: cell.script });
    this.variables.prepare(cell.declared, cell.free);
    const body = this.variables.evaluate(cell.script.editor.result(), url) as (helpers: CellHelpers) => unknown;
    nameScript(body, url);
    await this.bindImports(cell, url);
    const meta = { url: pathToFileURL(filename).href, filename, dirname: dirname(filename), main: true };
    return body({ ...checks, load: (specifier) => importFrom(url, specifier), meta, label });
  }

  private async bindImports({ imports, script }: Cell, url: string): Promise<void> {
    for (const { specifier, start, bindings } of imports) {
      try {
        const exports = await importFrom(url, specifier);
        currentScope().signal.throwIfAborted();
        for (const { local, exported, isUsed } of bindings) {
          const value = exported === null ? exports : exportOf(exports, exported);
          if (isUsed && exported !== null && value === undefined && !(exported in exports)) {
            throw new SyntaxError(`"${specifier}" has no export named ${exported}.`);
          }
          this.variables.set(local, value);
          label(local, value);
        }
      } catch (error) {
        throw placed(error, script.placeOf(start));
      }
    }
  }

  private show(values: readonly unknown[]): Promise<void> {
    const run = runInCharge(() => this.latest);
    const shown = values.map(async (value) => {
      // Plain values are written at once, so that they keep their place among the console's lines.
      const isReady = !(value instanceof Promise) && !this.display.showsItself(value);
      const output = isReady ? textOutput(value) : await this.display.outputOf(await value, "rows");
      if (output) run?.emit(output);
    });
    return currentScope().track(Promise.all(shown).then(() => {}));
  }
}

/** Node finds a CommonJS package's names by reading its text, and misses those that it computes. */
function exportOf(exports: Record<string, unknown>, name: string): unknown {
  if (name in exports) return exports[name];
  const whole = Object(exports.default) as Record<string, unknown>;
  return Object.hasOwn(whole, name) ? whole[name] : undefined;
}

function label(variable: string, value: unknown): void {
  if (hasMethod(value, LABEL)) value[LABEL](variable);
}

/** A cell that is all `{ … }` is an object if it can be read as one. */
function asExpression(source: string): string {
  if (!/^\s*\{[^]*\}\s*$/.test(source)) return source;
  try {
    return rewriteCell(`(${source})`).script.source;
  } catch {
    return source;
  }
}
