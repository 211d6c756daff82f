import { type Cell, randomId } from "../../../engine/events/notebook/document.ts";
import { applyEdit, type Edit } from "../../../engine/events/notebook/edits.ts";
import { applyChange, type Change, type NotebookState, openedState } from "../../../engine/events/notebook/state.ts";
import { type Command, type FromServer, MAX_SOURCE_LENGTH } from "../../../engine/events/socket-protocol.ts";
import { type EngineState, initialState, reduce } from "../../../engine/events/state/index.ts";
import { Socket } from "./socket.ts";

export type Link = "connecting" | "open" | "lost" | "refused";

/** All that the page shows. */
export interface Shown {
  /** The server's notebook with this tab's unconfirmed edits on top. */
  readonly notebook: NotebookState;
  readonly engine: EngineState;
  readonly link: Link;
  readonly hasUnsentEdits: boolean;
  /** Why the notebook did not open, or the last message was refused. */
  readonly refusal: string | null;
}

interface PendingEdit {
  readonly seq: number;
  readonly edit: Edit;
}

/**
 * One tab's view of a notebook. Edits show at once and are kept until the server confirms them, across
 * lost connections. What the server sends shows once per animation frame.
 */
export class NotebookStore {
  private readonly tab = randomId();
  private readonly listeners = new Set<() => void>();
  private socket: Socket | undefined;
  private confirmed = openedState({ cells: [], conf: {} });
  private pending: readonly PendingEdit[] = [];
  private lastSeq = 0;
  private awaitsFrame = false;
  private next: Shown = {
    notebook: this.confirmed,
    engine: initialState,
    link: "connecting",
    hasUnsentEdits: false,
    refusal: null,
  };
  shown = this.next;

  constructor(readonly name: string) {}

  /** Returns the function that disconnects. */
  connect(): () => void {
    const query = new URLSearchParams({ notebook: this.name, tab: this.tab });
    const socket = new Socket(`ws://${location.host}/socket?${query}`, {
      onMessage: (message) => this.receive(message),
      onLost: () => this.showSoon({ link: "lost" }),
    });
    this.socket = socket;
    return () => socket.close();
  }

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  /** A command is not kept for later: nobody expects a cell to start by itself when a connection returns. */
  command(command: Command): void {
    if (this.next.link === "open") this.socket?.send(command);
  }

  edit(edit: Edit): void {
    const entry = { seq: ++this.lastSeq, edit };
    this.pending = [...this.pending, entry];
    if (this.next.link === "open") this.socket?.send({ type: "edit", ...entry });
    this.showNow({ notebook: applyEdit(this.next.notebook, edit), hasUnsentEdits: true });
  }

  /** Returns whether the text was taken. */
  setSource({ id, kind }: Pick<Cell, "id" | "kind">, from: string, to: string): boolean {
    if (Math.max(from.length, to.length) > MAX_SOURCE_LENGTH) {
      const limit = MAX_SOURCE_LENGTH.toLocaleString("en");
      this.showNow({ refusal: `A cell holds up to ${limit} characters. Put longer text in a file.` });
      return false;
    }
    this.edit({ type: "setSource", cellId: id, kind, from, to, copyId: `${this.tab}-${id.slice(-40)}` });
    return true;
  }

  dismissRefusal(): void {
    this.showNow({ refusal: null });
  }

  private receive(message: FromServer): void {
    switch (message.type) {
      case "snapshot":
        this.confirm(message.notebook, message.seq);
        for (const entry of this.pending) this.socket?.send({ type: "edit", ...entry });
        return this.showSoon({ engine: message.view, link: "open" });
      case "changes":
        return this.confirm(message.changes.reduce(applyChange, this.confirmed), this.lastOwnEdit(message.changes));
      case "events":
        return this.showSoon({ engine: reduce(this.next.engine, message.events) });
      case "refused":
        return this.showSoon({ refusal: message.message });
      case "cannotOpen":
        // A notebook that is on screen stays there, with its unsent edits, while the socket keeps trying.
        if (this.next.notebook.cells.length > 0) return this.showSoon({ refusal: message.message });
        this.socket?.close();
        return this.showSoon({ link: "refused", refusal: message.message });
      case "heartbeat":
        return;
    }
  }

  private lastOwnEdit(changes: readonly Change[]): number {
    return changes.reduce((seq, change) => (change.type === "edited" && change.tab === this.tab ? change.seq : seq), 0);
  }

  private confirm(confirmed: NotebookState, upToSeq: number): void {
    this.confirmed = confirmed;
    this.pending = this.pending.filter(({ seq }) => seq > upToSeq);
    const notebook = this.pending.reduce((state, { edit }) => applyEdit(state, edit), confirmed);
    this.showSoon({ notebook, hasUnsentEdits: this.pending.length > 0 });
  }

  private showSoon(fields: Partial<Shown>): void {
    this.next = { ...this.next, ...fields };
    if (this.awaitsFrame) return;
    this.awaitsFrame = true;
    requestAnimationFrame(() => {
      this.awaitsFrame = false;
      this.show(this.next);
    });
  }

  private showNow(fields: Partial<Shown>): void {
    this.next = { ...this.next, ...fields };
    this.show({ ...this.next, engine: this.shown.engine });
  }

  private show(shown: Shown): void {
    this.shown = shown;
    for (const listener of this.listeners) listener();
  }
}
