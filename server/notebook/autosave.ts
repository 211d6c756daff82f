import { unwatchFile, watchFile } from "node:fs";
import { messageOf } from "../../engine/errors.ts";
import type { Notebook } from "../../engine/events/notebook/document.ts";
import { isActive, type NotebookState, type SaveStatus } from "../../engine/events/notebook/state.ts";
import { hasCode } from "../refusal.ts";
import type { Folder } from "./folder.ts";
import { ChangedOnDisk, type NotebookFile } from "./notebook-file.ts";
import type { StateOwner } from "./state-owner.ts";

const WATCH_INTERVAL = 1000;
const RETRY_DELAY = 3000;

/**
 * Keeps a notebook and its file in step. A change on disk is loaded. If both sides changed, the file
 * wins its name and the open version is saved beside it, so nobody has to choose before both are safe.
 */
export class Autosave {
  private unsaved = false;
  private timer: NodeJS.Timeout | undefined;
  private dueAt = Infinity;
  private working: Promise<void> = Promise.resolve();
  private readonly onDiskChange = (): void => void this.sync();

  constructor(
    private readonly owner: StateOwner,
    private readonly file: NotebookFile,
    private readonly folder: Folder,
  ) {
    watchFile(file.path, { interval: WATCH_INTERVAL, persistent: false }, this.onDiskChange);
  }

  saveWithin(delay: number): void {
    this.unsaved = true;
    if (this.owner.state.save.kind === "saved") this.report({ kind: "saving" });
    if (Date.now() + delay >= this.dueAt) return;
    clearTimeout(this.timer);
    this.dueAt = Date.now() + delay;
    this.timer = setTimeout(() => void this.sync(), delay).unref();
  }

  async close(): Promise<void> {
    unwatchFile(this.file.path, this.onDiskChange);
    await this.sync();
    clearTimeout(this.timer);
  }

  private sync(): Promise<void> {
    clearTimeout(this.timer);
    this.dueAt = Infinity;
    this.working = this.working.then(async () => {
      try {
        if (this.unsaved) await this.save();
        else if (await this.file.hasChanged()) await this.load();
        this.report({ kind: this.unsaved ? "saving" : "saved" });
      } catch (error) {
        this.report({ kind: "failed", message: hasCode(error, "ENOSPC") ? "the disk is full." : messageOf(error) });
        if (this.unsaved) this.saveWithin(RETRY_DELAY);
      }
    });
    return this.working;
  }

  private async save(): Promise<void> {
    try {
      await this.saving((notebook) => this.file.write(notebook));
    } catch (error) {
      if (!(error instanceof ChangedOnDisk)) throw error;
      await this.saveCopy();
      await this.load();
    }
  }

  private async saveCopy(): Promise<void> {
    const link = this.folder.nameOf(await this.saving((notebook) => this.file.writeCopy(notebook)));
    const text = "The file changed on disk while this notebook had unsaved changes. Those are kept in";
    this.owner.commit({ type: "set", fields: { notice: { text, link } } });
  }

  private async saving<Result>(write: (notebook: Notebook) => Promise<Result>): Promise<Result> {
    this.unsaved = false;
    try {
      return await write(this.owner.state);
    } catch (error) {
      this.unsaved = true;
      throw error;
    }
  }

  private async load(): Promise<void> {
    const notebook = await this.file.read();
    const { state } = this.owner;
    const overtaken = this.unsaved;
    // What changed while the file was being read is taken for the copy before it is replaced.
    const copied = overtaken ? this.saveCopy() : undefined;
    this.owner.commit({ type: "set", fields: reloaded(state, notebook) });
    await copied;
  }

  private report(save: SaveStatus): void {
    if (save.kind === this.owner.state.save.kind && save.kind !== "failed") return;
    this.owner.commit({ type: "set", fields: { save } });
  }
}

/** A running cell keeps its run and what it has printed, since more is on the way. */
function reloaded(state: NotebookState, { cells, conf }: Notebook): Partial<NotebookState> {
  const running = state.cells.find(({ run }) => isActive(run));
  return {
    conf,
    cells: cells.map((cell) =>
      cell.id === running?.id ? { ...running, kind: cell.kind, source: cell.source } : { ...cell, run: null },
    ),
  };
}
