// The built driver, run as the server runs it.
import { fork } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

export function makeFolder() {
  const path = realpathSync(mkdtempSync(join(tmpdir(), "cells-")));
  const write = (name, text) => {
    mkdirSync(dirname(join(path, name)), { recursive: true });
    writeFileSync(join(path, name), text);
  };
  return { path, write, remove: () => rmSync(path, { recursive: true, force: true }) };
}

export async function startDriver(conf = {}) {
  const folder = makeFolder();
  const child = fork(createRequire(import.meta.url).resolve("#driver"), { serialization: "advanced", execArgv: [] });
  const heard = new EventEmitter().setMaxListeners(0);
  const events = [];
  child.on("message", (message) => {
    if (message.type === "events") events.push(...message.events);
    else heard.emit(message.runId ? `${message.type} ${message.runId}` : "start", message);
  });
  const stopFile = join(folder.path, "stop");
  child.send({ type: "start", folder: folder.path, conf: { ...conf, "spark.local.dir": folder.path }, stopFile });
  const [greeting] = await once(heard, "start");
  let runs = 0;

  const begin = (work) => {
    const runId = `run${++runs}`;
    const outputs = [];
    heard.on(`outputs ${runId}`, (message) => outputs.push(...message.outputs));
    child.send({ type: "run", runId, work: { title: `Cell ${runs}`, ...work } });
    const ended = once(heard, `runEnded ${runId}`).then(([{ outcome }]) => ({
      runId,
      outcome,
      outputs,
      printed: outputs.map((output) => (output.kind === "stream" ? output.text : "")).join(""),
      value: outputs.find(({ kind }) => kind === "value")?.text,
      errors: outputs.filter(({ kind }) => kind === "error"),
      nextOutput: () => once(heard, `outputs ${runId}`).then(([message]) => message.outputs[0]),
    }));
    const cancel = () => {
      writeFileSync(stopFile, runId);
      child.send({ type: "cancel", runId });
      return ended;
    };
    return { ended, cancel, firstOutput: once(heard, `outputs ${runId}`) };
  };
  const start = (source, language = "typescript") => begin({ kind: "cell", language, source });
  const run = (source) => start(source).ended;

  return {
    child,
    folder,
    greeting,
    events,
    start,
    run,
    sql: (source) => start(source, "sql").ended,
    preview: (handle) => begin({ kind: "preview", handle }).ended,
    /** The text of a cell's last value, or else its error. */
    value: async (source) => {
      const { value, errors } = await run(source);
      if (errors.length > 0) throw new Error(`${errors[0].name}: ${errors[0].message}`);
      return value;
    },
    stop: async () => {
      child.disconnect();
      const [code] = await once(child, "exit");
      folder.remove();
      return code;
    },
  };
}
