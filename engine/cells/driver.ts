// A notebook's driver process: it runs what the server sends, and reports back.
import { existsSync, readFileSync } from "node:fs";
import { pack } from "../closure/pack.ts";
import { messageOf } from "../errors.ts";
import type { ToDriver } from "../events/driver-protocol.ts";
import type { RunId } from "../events/events.ts";
import { setHost } from "../host/host.ts";
import { setBusyWork } from "./checks.ts";
import { Evaluator } from "./evaluator.ts";
import { activeSession, stopSession } from "./globals.ts";
import { Outbox } from "./outbox.ts";
import { captureConsole, catchStrayErrors, runInCharge } from "./process-hooks.ts";
import { rewriteCell } from "./rewrite/cell.ts";

type Message<Type> = Extract<ToDriver, { type: Type }>;

export function serveDriver(): void {
  const driver = new Driver();
  process.on("message", (message: ToDriver) => driver.receive(message));
  process.on("disconnect", () => void driver.shutDown());
  // Ctrl-C reaches every process of the terminal. The server ends its drivers itself.
  process.on("SIGINT", () => {});
}

/** Loads now, while the user reads or types, what the first cell would otherwise wait for. */
function warmUpParsers(): void {
  rewriteCell("const first: number = 1;");
  pack(() => 0);
}

class Driver {
  private readonly evaluator = new Evaluator();
  // Sending fails only once the server has gone, and then the driver is shutting down.
  private readonly outbox = new Outbox((message) => process.send?.(message, () => {}));
  private readonly server = process.ppid;
  /** Printed before there was a cell to print under, such as a warning about a setting. */
  private early = "";
  private running: RunId | undefined;
  private lastCancelled: RunId = "";

  receive(message: ToDriver): void {
    if (message.type === "start") this.start(message);
    else if (message.type === "run") void this.run(message);
    else this.cancel(message.runId);
  }

  private cancel(runId: RunId): void {
    this.lastCancelled = runId;
    if (this.running === runId) this.evaluator.latest?.cancel();
  }

  private start({ folder, conf, stopFile }: Message<"start">): void {
    captureConsole(
      () => this.evaluator.latest,
      (text) => (this.early += text),
    );
    try {
      process.chdir(folder);
      setHost({ conf, onEvent: (event) => this.outbox.event(event) });
      activeSession().sparkContext.cluster.warmUp();
    } catch (error) {
      return this.outbox.send({ type: "startFailed", message: messageOf(error) });
    }
    catchStrayErrors(() => this.evaluator.latest);
    setBusyWork(() => this.whileBusy(stopFile));
    this.outbox.send({ type: "ready" });
    warmUpParsers();
  }

  private async run({ runId, work }: Message<"run">): Promise<void> {
    const emit = this.outbox.emitter(runId);
    if (this.early !== "") emit({ kind: "stream", name: "stderr", text: this.early });
    this.early = "";
    this.running = runId;
    const outcome = await this.evaluator.run(runId, work, emit);
    this.running = undefined;
    this.outbox.send({ type: "runEnded", runId, outcome });
  }

  /** What the event loop would do if a cell's loop let it. */
  private whileBusy(stopFile: string | undefined): void {
    this.outbox.flush();
    const stopped = stopFile !== undefined && existsSync(stopFile) ? readFileSync(stopFile, "utf8") : "";
    const isOrphan = process.ppid !== this.server;
    if (!isOrphan && (stopped === "" || stopped === this.lastCancelled)) return;
    this.cancel(stopped);
    // The loop in the way may belong to an earlier cell's timer.
    runInCharge(() => this.evaluator.latest)?.cancel();
  }

  async shutDown(): Promise<void> {
    this.evaluator.latest?.cancel();
    try {
      await stopSession();
    } finally {
      process.exit();
    }
  }
}
