import { Refusal } from "../refusal.ts";
import type { Folder } from "./folder.ts";
import { NotebookFile } from "./notebook-file.ts";
import { OpenNotebook } from "./open-notebook.ts";

const SWEEP_INTERVAL = 60_000;

/** The open notebooks. One that has run a cell stays open without a tab, since its driver holds variables. */
export class Workspace {
  private readonly notebooks = new Map<string, OpenNotebook>();
  private readonly sweeper = setInterval(() => this.closeUnused(), SWEEP_INTERVAL).unref();
  private closing: Promise<unknown> = Promise.resolve();
  private closed = false;

  constructor(readonly folder: Folder) {}

  async open(name: string): Promise<OpenNotebook> {
    const file = new NotebookFile(await this.folder.locate(name));
    const known = this.notebooks.get(file.path);
    if (known !== undefined) return known;

    const content = await file.read();
    if (this.closed) throw new Refusal(503, "The server is stopping.");
    // Another tab may have opened it during the read.
    const notebook = this.notebooks.get(file.path) ?? new OpenNotebook(content, file, this.folder);
    this.notebooks.set(file.path, notebook);
    return notebook;
  }

  async close(): Promise<void> {
    this.closed = true;
    clearInterval(this.sweeper);
    await Promise.all([this.closing, ...Array.from(this.notebooks.values(), (notebook) => notebook.close())]);
  }

  private closeUnused(): void {
    for (const [path, notebook] of this.notebooks) {
      if (!notebook.isUnused) continue;
      this.notebooks.delete(path);
      this.closing = Promise.all([this.closing, notebook.close()]);
    }
  }
}
