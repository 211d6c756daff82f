import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { EngineEvent } from "../../engine/events/events.ts";
import type { Notebook } from "../../engine/events/notebook/document.ts";
import type { Edit } from "../../engine/events/notebook/edits.ts";
import { applyChange, type Change, type NotebookState, openedState } from "../../engine/events/notebook/state.ts";
import type { FromServer, ToServer } from "../../engine/events/socket-protocol.ts";
import { initialState, reduce, type EngineState } from "../../engine/events/state/index.ts";
import { Runner } from "../driver/runner.ts";
import { Autosave } from "./autosave.ts";
import type { Folder } from "./folder.ts";
import type { NotebookFile } from "./notebook-file.ts";
import type { StateOwner } from "./state-owner.ts";

/** How soon each kind of change is saved, in milliseconds. */
const SAVE_DELAYS: Partial<Record<Change["type"], number>> = { edited: 300, runEnded: 300, printed: 2000 };

export interface Tab {
  readonly id: string;
  send(json: string): void;
}

/** A notebook with its driver and its file. Tabs are views of it, which come and go. */
export class OpenNotebook implements StateOwner {
  state: NotebookState;
  private view: EngineState = initialState;
  private readonly tabs = new Set<Tab>();
  private readonly lastEdits = new Map<string, number>();
  private unsent: Change[] = [];
  private readonly runner: Runner;
  private readonly autosave: Autosave;

  constructor(notebook: Notebook, file: NotebookFile, folder: Folder) {
    this.state = openedState(notebook);
    this.autosave = new Autosave(this, file, folder);
    this.runner = new Runner(this, path.dirname(file.path));
    this.runner.restart();
  }

  /** Whether closing it would cost nothing. */
  get isUnused(): boolean {
    return this.tabs.size === 0 && !this.runner.holdsWork && this.state.save.kind === "saved";
  }

  attach(tab: Tab): void {
    this.flush();
    this.tabs.add(tab);
    const seq = this.lastEdits.get(tab.id) ?? 0;
    tab.send(JSON.stringify({ type: "snapshot", notebook: this.state, view: this.view, seq } satisfies FromServer));
  }

  detach(tab: Tab): void {
    this.tabs.delete(tab);
  }

  receive(tab: Tab, message: ToServer): void {
    switch (message.type) {
      case "edit":
        return this.edit(tab, message.seq, message.edit);
      case "run":
        return this.runner.run(message.cellIds);
      case "preview":
        return this.runner.preview(message.cellId, message.handle);
      case "stop":
        return this.runner.stop();
      case "restart":
        return this.restart(message.conf);
      case "dismissNotice":
        return this.commit({ type: "set", fields: { notice: null } });
    }
  }

  commit(change: Change): void {
    this.state = applyChange(this.state, change);
    if (this.unsent.push(change) === 1) setImmediate(() => this.flush());
    const delay = SAVE_DELAYS[change.type];
    if (delay !== undefined) this.autosave.saveWithin(delay);
  }

  record(events: readonly EngineEvent[]): void {
    this.flush();
    this.view = reduce(this.view, events);
    this.broadcast({ type: "events", events });
  }

  async close(): Promise<void> {
    await Promise.all([this.runner.close(), this.autosave.close()]);
    const { save } = this.state;
    if (save.kind === "failed") console.error(`A notebook was not saved: ${save.message}`);
  }

  private edit(tab: Tab, seq: number, edit: Edit): void {
    if (seq <= (this.lastEdits.get(tab.id) ?? 0)) return;
    this.lastEdits.set(tab.id, seq);
    const cellsBefore = this.state.cells.length;
    this.commit({ type: "edited", edit, tab: tab.id, seq });
    if (edit.type === "setSource" && this.state.cells.length > cellsBefore) {
      const text = "A cell was changed in two places at once. Both versions are kept, as two cells.";
      this.commit({ type: "set", fields: { notice: { text } } });
    }
  }

  private restart(conf: Notebook["conf"]): void {
    if (!isDeepStrictEqual(conf, this.state.conf)) {
      this.commit({ type: "set", fields: { conf } });
      this.autosave.saveWithin(0);
    }
    this.runner.restart();
  }

  private flush(): void {
    if (this.unsent.length > 0) this.broadcast({ type: "changes", changes: this.unsent });
    this.unsent = [];
  }

  private broadcast(message: FromServer): void {
    const json = JSON.stringify(message);
    for (const tab of this.tabs) tab.send(json);
  }
}
