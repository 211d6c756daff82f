import { type ChildProcess, fork } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import path from "node:path";
import type { FromDriver, ToDriver } from "../../engine/events/driver-protocol.ts";
import type { RunId } from "../../engine/events/events.ts";
import { engineEnv } from "./engine-env.ts";
import { createScratch, removeScratch } from "./scratch.ts";

/** How long a driver gets to end by itself. */
const GRACE = 1000;
const STDERR_KEPT = 8000;

export interface DriverListener {
  onMessage(message: FromDriver): void;
  /** The driver ended without being told to. `cause` follows the words "The driver". */
  onCrash(cause: string): void;
}

/** The child process that runs one notebook's cells, with its scratch folder. */
export class DriverProcess {
  /** Settles when the process and its scratch folder are gone. */
  private readonly gone: Promise<void>;
  private readonly child: ChildProcess;
  private readonly stopFile: string;
  private listener: DriverListener | undefined;
  private stderr = "";

  constructor(folder: string, conf: Readonly<Record<string, string>>, listener: DriverListener) {
    const entry = createRequire(import.meta.url).resolve("#driver");
    const scratch = createScratch();
    this.stopFile = path.join(scratch, "stop");
    this.listener = listener;
    // A cell is no terminal, whatever the server's own is told.
    const env = { ...engineEnv(), FORCE_COLOR: undefined };
    this.child = fork(entry, {
      env,
      execArgv: [],
      serialization: "advanced",
      stdio: ["ignore", "ignore", "pipe", "ipc"],
    });
    this.child.stderr?.setEncoding("utf8").on("data", (text: string) => {
      this.stderr = (this.stderr + text).slice(-STDERR_KEPT);
    });
    this.child.on("message", (message: FromDriver) => this.listener?.onMessage(message));
    this.gone = this.ended().then((cause) => {
      this.listener?.onCrash(cause);
      this.listener = undefined;
      return removeScratch(scratch).catch(console.error);
    });
    this.send({ type: "start", folder, conf: { ...conf, "spark.local.dir": scratch }, stopFile: this.stopFile });
  }

  send(message: ToDriver): void {
    // A message fails only when the driver has ended, which is reported as that.
    this.child.send(message, () => {});
  }

  cancel(runId: RunId): void {
    this.send({ type: "cancel", runId });
    // A driver in a loop hears no messages, but looks at this file.
    writeFile(this.stopFile, runId).catch(console.error);
  }

  async stop(): Promise<void> {
    this.listener = undefined;
    if (this.child.connected) this.child.disconnect();
    const timer = setTimeout(() => this.child.kill("SIGKILL"), GRACE);
    await this.gone;
    clearTimeout(timer);
  }

  private ended(): Promise<string> {
    return new Promise((resolve) => {
      this.child.on("error", (error) => resolve(`could not start: ${error.message}`));
      // Not "close", which a cell's own child process can put off for ever by holding stderr.
      this.child.on("exit", (code, signal) => setImmediate(() => resolve(this.causeOfExit(code, signal))));
    });
  }

  private causeOfExit(code: number | null, signal: NodeJS.Signals | null): string {
    this.child.stderr?.destroy();
    if (this.stderr.includes("out of memory")) return "ran out of memory";
    const cause = signal === null ? `exited with code ${code}` : `was ended by ${signal}`;
    const lastError = this.stderr.split("\n").findLast((line) => /^\w*Error\b/.test(line));
    return lastError === undefined ? cause : `${cause} (${lastError})`;
  }
}
