// `spillway run`. The file runs in a child process, so that Ctrl-C ends it at once whatever it is doing,
// and its scratch folder is removed however it ends.
import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync } from "node:fs";
import { createRequire } from "node:module";
import { constants } from "node:os";
import path from "node:path";
import { engineEnv } from "../driver/engine-env.ts";
import { createScratch, removeLeftovers, removeScratch } from "../driver/scratch.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export interface RunRequest {
  readonly file: string;
  readonly conf: Readonly<Record<string, string>>;
  readonly scratch: string;
}

function scratchIn(chosen: string | undefined): string {
  if (!chosen) return createScratch();
  mkdirSync(chosen, { recursive: true });
  return mkdtempSync(path.resolve(chosen, "spillway-"));
}

/** Gives the exit code. */
export async function runFile(file: string, options: { conf: Record<string, string> }): Promise<number> {
  const scratch = scratchIn(options.conf["spark.local.dir"]);
  const request: RunRequest = { file, conf: options.conf, scratch };
  const child = fork(createRequire(import.meta.url).resolve("#run"), [JSON.stringify(request)], { env: engineEnv() });
  let received: NodeJS.Signals | undefined;
  const end = (signal: NodeJS.Signals): void => {
    // A script may handle the first signal itself.
    child.kill(received ? "SIGKILL" : signal);
    received = signal;
  };
  for (const signal of SIGNALS) process.on(signal, end);
  try {
    const [exit] = await Promise.all([once(child, "exit"), removeLeftovers()]);
    const [code, signal] = exit as [number, null] | [null, NodeJS.Signals];
    if (signal === null) return code;
    if (!SIGNALS.some((expected) => expected === signal) && !received) {
      console.error(`spillway: ${file} was ended by ${signal}.`);
    }
    return 128 + constants.signals[signal];
  } finally {
    await removeScratch(scratch);
    for (const signal of SIGNALS) process.off(signal, end);
  }
}
