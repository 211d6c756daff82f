import { writeFileSync } from "node:fs";
import { Evaluator } from "../../engine/cells/evaluator.ts";
import { stopSession } from "../../engine/cells/globals.ts";
import { catchStrayErrors } from "../../engine/cells/process-hooks.ts";
import { setBusyWork } from "../../engine/cells/checks.ts";
import type { Output } from "../../engine/events/output.ts";
import { setHost } from "../../engine/host/host.ts";
import { hasCode } from "../refusal.ts";
import { errorText, outputText } from "./output-text.ts";
import { readProgram } from "./program.ts";
import { ProgressBar } from "./progress-bar.ts";
import type { RunRequest } from "./run-file.ts";

/** What a shell reports for a program that wrote to a closed pipe. */
const CLOSED_PIPE = 141;

/** Runs the file in this process, and then ends the process. */
export async function runHere({ file, conf, scratch }: RunRequest): Promise<void> {
  const evaluator = new Evaluator();
  let onIdle = (): void => evaluator.latest?.onException(new Error("It awaits something that can never happen."));
  process.on("beforeExit", () => onIdle());
  const program = await readProgram(file, () => new Promise((resolve) => (onIdle = resolve)));

  process.chdir(program.folder);
  const progress = process.stderr.isTTY ? new ProgressBar() : undefined;
  setHost({ conf: { ...program.conf, ...conf, "spark.local.dir": scratch }, onEvent: (event) => progress?.add(event) });
  catchStrayErrors(() => evaluator.latest);
  endWithReader();

  let hasFailed = false;
  for (const [index, { job, place, source }] of program.steps.entries()) {
    await evaluator.run(String(index), job, (output: Output) => {
      hasFailed ||= output.kind === "error";
      if (output.kind === "error") process.stderr.write(errorText(output, place, source));
      else if (output.kind === "stream") process[output.name].write(output.text);
      else process.stdout.write(outputText(output));
    });
    if (hasFailed) break;
  }
  onIdle = () => {};
  if (hasFailed) process.exitCode = 1;
  await stopSession();
  await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write("", done))));
  process.exit();
}

/** There is no point in going on once nothing reads the output, or the command has been killed. */
function endWithReader(): void {
  const command = process.ppid;
  const onError = (error: Error): never => {
    if (!hasCode(error, "EPIPE")) console.error(`spillway: ${error.message}`);
    return process.exit(hasCode(error, "EPIPE") ? CLOSED_PIPE : 1);
  };
  process.stdout.on("error", onError);
  for (const stream of [process.stdout, process.stderr]) waitForReader(stream);
  setBusyWork(() => {
    if (process.stdout.errored) onError(process.stdout.errored);
    if (process.ppid !== command) process.exit(1);
  });
}

/** Node queues what a full pipe cannot take. A busy loop would grow that queue for ever, and never learn of an error. */
function waitForReader(stream: NodeJS.WriteStream & { fd: number }): void {
  const { _handle: handle } = stream as { _handle?: { setBlocking(blocking: boolean): void } };
  if (handle === undefined || stream.isTTY) return;
  handle.setBlocking(true);
  // Even a blocking stream reports a write that breaks off half-way only through the event loop.
  stream._write = (chunk: string | Buffer, encoding, done) => {
    try {
      writeFileSync(stream.fd, chunk, typeof chunk === "string" ? encoding : null);
    } catch (error) {
      return done(error as Error);
    }
    done();
  };
}
