// Batches what a driver tells the server.
import type { FromDriver } from "../events/driver-protocol.ts";
import type { EngineEvent, RunId } from "../events/events.ts";
import type { Output } from "../events/output.ts";

const BATCH_MS = 16;
export const MAX_PRINTED = 500_000;

export class Outbox {
  private events: EngineEvent[] = [];
  private outputs = new Map<RunId, Output[]>();
  private timer: NodeJS.Timeout | undefined;
  private dueAt = Infinity;

  constructor(private readonly post: (message: FromDriver) => void) {}

  event(event: EngineEvent): void {
    this.events.push(event);
    this.schedule();
  }

  /** Gives the function through which a run shows things. Its console is cut off at a limit. */
  emitter(runId: RunId): (output: Output) => void {
    let room = MAX_PRINTED;
    return (output) => {
      if (output.kind !== "stream") return this.output(runId, output);
      if (room < 0) return;
      this.output(runId, { ...output, text: output.text.slice(0, room) });
      room -= output.text.length;
      if (room >= 0) return;
      const text = `\nOnly the first ${MAX_PRINTED.toLocaleString("en")} characters that a cell prints are shown.\n`;
      this.output(runId, { kind: "stream", name: "stderr", text });
    };
  }

  /** Sends a message after all that is waiting. */
  send(message: FromDriver): void {
    this.flush();
    this.post(message);
  }

  flush(): void {
    clearTimeout(this.timer);
    this.dueAt = Infinity;
    if (this.events.length > 0) this.post({ type: "events", events: this.events });
    for (const [runId, outputs] of this.outputs) this.post({ type: "outputs", runId, outputs });
    this.events = [];
    this.outputs = new Map();
  }

  private output(runId: RunId, output: Output): void {
    const waiting = this.outputs.get(runId) ?? [];
    this.outputs.set(runId, waiting);
    const last = waiting.at(-1);
    if (output.kind === "stream" && last?.kind === "stream" && last.name === output.name) {
      waiting[waiting.length - 1] = { ...last, text: last.text + output.text };
    } else {
      waiting.push(output);
    }
    this.schedule();
  }

  /** A busy cell keeps timers from running, so the clock is read here too. */
  private schedule(): void {
    const now = performance.now();
    if (now >= this.dueAt) return this.flush();
    if (this.dueAt !== Infinity) return;
    this.dueAt = now + BATCH_MS;
    this.timer = setTimeout(() => this.flush(), BATCH_MS);
  }
}
