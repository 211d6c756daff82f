import { stripVTControlCharacters } from "node:util";
import { messageOf } from "../../engine/errors.ts";
import type { FromDriver, RunOutcome, Work } from "../../engine/events/driver-protocol.ts";
import { isCode, randomId } from "../../engine/events/notebook/document.ts";
import type { Run } from "../../engine/events/notebook/edits.ts";
import { cellTitle, type NotebookState } from "../../engine/events/notebook/state.ts";
import type { Output } from "../../engine/events/output.ts";
import type { StateOwner } from "../notebook/state-owner.ts";
import { DriverProcess } from "./driver-process.ts";
import { OutputBudget } from "./output-budget.ts";

type Request =
  | { readonly cellId: string; readonly language: "typescript" | "sql"; readonly source: string }
  | { readonly cellId: string; readonly handle: string };

/** Runs a notebook's cells one at a time on its driver. A failure, like Stop, drops the cells that wait. */
export class Runner {
  private driver: DriverProcess | undefined;
  private stopping: Promise<unknown> = Promise.resolve();
  private queue: readonly Request[] = [];
  private current: { readonly runId: string; readonly cellId: string; readonly budget: OutputBudget } | undefined;
  private executionCount = 0;

  constructor(
    private readonly owner: StateOwner,
    private readonly folder: string,
  ) {}

  /** Whether ending the driver would cost anything. */
  get holdsWork(): boolean {
    return this.executionCount > 0 || this.queue.length > 0;
  }

  /** A cell runs as it reads now, whatever is typed while it waits. */
  run(cellIds: readonly string[]): void {
    const cells = new Map(this.owner.state.cells.map((cell) => [cell.id, cell]));
    this.enqueue(
      [...new Set(cellIds)].flatMap((cellId) => {
        const cell = cells.get(cellId);
        return cell !== undefined && isCode(cell.kind) ? [{ cellId, language: cell.kind, source: cell.source }] : [];
      }),
    );
  }

  preview(cellId: string, handle: string): void {
    if (this.current?.cellId !== cellId && !this.owner.state.queue.includes(cellId)) this.enqueue([{ cellId, handle }]);
  }

  stop(): void {
    this.setQueue([]);
    if (this.current === undefined) return;
    this.owner.commit({ type: "runStopping", cellId: this.current.cellId });
    this.driver?.cancel(this.current.runId);
  }

  restart(): void {
    this.endDriver("cancelled");
    this.startDriver();
  }

  async close(): Promise<void> {
    this.endDriver("cancelled");
    await this.stopping;
  }

  private enqueue(requests: readonly Request[]): void {
    if (requests.length === 0) return;
    const again = new Set(requests.map(({ cellId }) => cellId));
    this.setQueue([...this.queue.filter(({ cellId }) => !again.has(cellId)), ...requests]);
    if (this.driver === undefined) this.startDriver();
    this.runNext();
  }

  private runNext(): void {
    while (this.current === undefined && this.owner.state.driver.kind === "ready") {
      const [request, ...rest] = this.queue;
      if (request === undefined) return;
      this.setQueue(rest);
      this.begin(request);
    }
  }

  private begin(request: Request): void {
    const cell = this.owner.state.cells.find(({ id }) => id === request.cellId);
    if (cell === undefined) return;
    const isPreview = "handle" in request;
    const executionCount = isPreview ? cell.executionCount : ++this.executionCount;
    const work: Work = isPreview
      ? { kind: "preview", handle: request.handle }
      : { kind: "cell", language: request.language, source: request.source, title: cellTitle(executionCount) };
    const run: Run = {
      id: `run-${randomId()}`,
      source: isPreview ? (cell.run?.source ?? "") : request.source,
      status: "running",
      showsPrevious: !isPreview,
    };
    this.current = { runId: run.id, cellId: cell.id, budget: new OutputBudget() };
    this.owner.commit({ type: "runStarted", cellId: cell.id, run, executionCount });
    this.driver?.send({ type: "run", runId: run.id, work });
  }

  private print(outputs: readonly Output[]): void {
    if (this.current === undefined) return;
    const { cellId, budget } = this.current;
    const shown = outputs.flatMap((output) => budget.admit(withoutColours(output)));
    if (shown.length > 0) this.owner.commit({ type: "printed", cellId, outputs: shown });
  }

  private finish(outcome: RunOutcome): void {
    if (outcome === "failed") this.setQueue([]);
    if (this.current === undefined) return;
    this.owner.commit({ type: "runEnded", cellId: this.current.cellId, outcome });
    this.current = undefined;
  }

  private startDriver(): void {
    this.set({ driver: { kind: "starting" } });
    try {
      this.driver = new DriverProcess(this.folder, this.owner.state.conf, {
        onMessage: (message) => this.receive(message),
        onCrash: (cause) => this.recover(cause),
      });
    } catch (error) {
      this.fail(messageOf(error));
    }
  }

  private endDriver(outcome: RunOutcome): void {
    this.setQueue([]);
    this.finish(outcome);
    this.stopping = Promise.all([this.stopping, this.driver?.stop()]);
    this.driver = undefined;
    this.executionCount = 0;
    this.owner.commit({ type: "driverReplaced" });
    this.owner.record([{ type: "applicationEnded", seq: 0, time: Date.now() }]);
  }

  private receive(message: FromDriver): void {
    switch (message.type) {
      case "ready":
        this.set({ driver: { kind: "ready" } });
        return this.runNext();
      case "startFailed":
        return this.fail(message.message);
      case "events":
        return this.owner.record(message.events);
      case "outputs":
        if (message.runId === this.current?.runId) this.print(message.outputs);
        return;
      case "runEnded":
        if (message.runId === this.current?.runId) this.finish(message.outcome);
        return this.runNext();
    }
  }

  private recover(cause: string): void {
    // A driver that dies before it has run anything would only die again.
    if (this.executionCount === 0) return this.fail(`The driver ${cause}.`);
    const text = `The driver ${cause}. Its variables and cached data are gone, and a new one has taken its place.`;
    this.print([{ kind: "error", name: "DriverLost", message: text, errorClass: null, position: null, trace: [] }]);
    if (this.current === undefined) this.set({ notice: { text } });
    this.endDriver("failed");
    this.startDriver();
  }

  private fail(message: string): void {
    this.endDriver("failed");
    this.set({ driver: { kind: "failed", message } });
  }

  private setQueue(queue: readonly Request[]): void {
    this.queue = queue;
    this.set({ queue: queue.map(({ cellId }) => cellId) });
  }

  private set(fields: Partial<NotebookState>): void {
    this.owner.commit({ type: "set", fields });
  }
}

/** Packages colour their text for a terminal, and the page would show the codes. */
function withoutColours(output: Output): Output {
  return output.kind === "stream" ? { ...output, text: stripVTControlCharacters(output.text) } : output;
}
