import { readFile, stat } from "node:fs/promises";
import path from "node:path";
import { messageOf } from "../../engine/errors.ts";
import type { Notebook } from "../../engine/events/notebook/document.ts";
import { hasCode } from "../refusal.ts";
import { createNumbered } from "./folder.ts";
import { type Original, parseNotebook, serializeNotebook } from "./ipynb.ts";
import { writeAtomically } from "./write-atomically.ts";

const MAX_MIB = 128;
const MAX_BYTES = MAX_MIB * 2 ** 20;

export class ChangedOnDisk extends Error {}

/** A notebook's file. It is only ever replaced while it holds what was last read from it or written to it. */
export class NotebookFile {
  private known = "";
  private original: Original | undefined;
  private copy: NotebookFile | undefined;

  constructor(readonly path: string) {}

  async read(): Promise<Notebook> {
    try {
      const text = await this.text();
      if (text === undefined) throw new Error("is gone");
      const { notebook, original } = parseNotebook(text);
      this.known = text;
      this.original = original;
      this.copy = undefined;
      return notebook;
    } catch (error) {
      throw new Error(`${path.basename(this.path)} ${messageOf(error)}`, { cause: error });
    }
  }

  /** A file that is gone does not count, since saving over it loses nothing. */
  async hasChanged(): Promise<boolean> {
    return ((await this.text()) ?? this.known) !== this.known;
  }

  async write(notebook: Notebook): Promise<void> {
    const text = serializeNotebook(notebook, this.original);
    if (Buffer.byteLength(text) > MAX_BYTES) throw new Error(`it is over ${MAX_MIB} MiB. Delete some large outputs.`);
    await writeAtomically(this.path, text, async () => {
      if (await this.hasChanged()) throw new ChangedOnDisk();
    });
    this.known = text;
  }

  /** Saves beside the file, to the same copy until the file is read again. Returns the copy's path. */
  async writeCopy(notebook: Notebook): Promise<string> {
    if (this.copy !== undefined && !(await this.copy.hasChanged())) {
      await this.copy.write(notebook);
      return this.copy.path;
    }
    const { dir, name } = path.parse(this.path);
    const text = serializeNotebook(notebook, this.original);
    this.copy = new NotebookFile(await createNumbered(path.join(dir, `${name} (conflict)`), text));
    this.copy.known = text;
    this.copy.original = this.original;
    return this.copy.path;
  }

  private async text(): Promise<string | undefined> {
    try {
      if ((await stat(this.path)).size > MAX_BYTES) throw new Error(`is over ${MAX_MIB} MiB`);
      return await readFile(this.path, "utf8");
    } catch (error) {
      if (hasCode(error, "ENOENT")) return undefined;
      throw error;
    }
  }
}
