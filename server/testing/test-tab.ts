import { EventEmitter, once } from "node:events";
import { WebSocket } from "ws";
import { randomId } from "../../engine/events/notebook/document.ts";
import { applyChange, isActive, type NotebookState } from "../../engine/events/notebook/state.ts";
import type { FromServer, ToServer } from "../../engine/events/socket-protocol.ts";
import type { Served } from "./served.ts";

/** A client that speaks to the server as the page does. */
export class TestTab {
  state!: NotebookState;
  readonly refusals: string[] = [];
  readonly socket: WebSocket;
  private readonly updates = new EventEmitter();
  private seq = 0;

  private constructor(served: Served, notebook: string, tab: string) {
    this.socket = new WebSocket(served.address("/socket", { notebook, tab }));
    this.socket.on("error", () => {});
    this.socket.on("message", (data: Buffer) => {
      const message: FromServer = JSON.parse(data.toString());
      if (message.type === "snapshot") this.state = message.notebook;
      if (message.type === "changes") this.state = message.changes.reduce(applyChange, this.state);
      if (message.type === "refused" || message.type === "cannotOpen") this.refusals.push(message.message);
      this.updates.emit("update");
    });
  }

  static async open(served: Served, notebook: string, id = randomId()) {
    const tab = new TestTab(served, notebook, id);
    await once(tab.updates, "update");
    if (tab.refusals.length > 0) throw new Error(tab.refusals[0]);
    return tab;
  }

  get sources() {
    return this.state.cells.map(({ source }) => source);
  }

  cell(cellId: string) {
    return this.state.cells.find(({ id }) => id === cellId)!;
  }

  text(cellId: string) {
    return this.cell(cellId)
      .outputs.map((output) => ("text" in output ? output.text : "message" in output ? output.message : ""))
      .join("");
  }

  send(message: ToServer) {
    this.socket.send(JSON.stringify(message));
  }

  type(cellId: string, from: string, to: string) {
    const edit = { type: "setSource", cellId, kind: "typescript", from, to, copyId: "copy" } as const;
    this.send({ type: "edit", seq: ++this.seq, edit });
  }

  async until(holds: (state: NotebookState) => unknown) {
    while (!holds(this.state)) await once(this.updates, "update");
  }

  /** Runs cells and waits until nothing runs or waits. */
  async run(...cellIds: string[]) {
    const before = this.cell(cellIds[0]!).run?.id;
    this.send({ type: "run", cellIds });
    await this.until(() => this.cell(cellIds[0]!).run && this.cell(cellIds[0]!).run?.id !== before);
    await this.idle();
  }

  idle() {
    return this.until(({ cells, queue }) => queue.length === 0 && !cells.some(({ run }) => isActive(run)));
  }
}
