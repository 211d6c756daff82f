// The real command, serving a folder of its own.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { type CellKind, newCell } from "../../engine/events/notebook/document.ts";
import { parseNotebook, serializeNotebook } from "../notebook/ipynb.ts";

export const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));

/** A bare string is a TypeScript cell. The cells' ids are c1, c2 and so on. */
export type CellSpec = string | [CellKind, string];

export function notebookText(specs: CellSpec[], conf = { "spark.executor.instances": "1" }) {
  const cells = specs.map((spec, index) => {
    const [kind, source] = typeof spec === "string" ? ["typescript" as const, spec] : spec;
    return newCell(kind, source, `c${index + 1}`);
  });
  return serializeNotebook({ cells, conf });
}

export class Served {
  /** Holds the served folder and the server's temporary folder. */
  readonly home = realpathSync(mkdtempSync(path.join(tmpdir(), "spillway-test-")));
  readonly folder = path.join(this.home, "notebooks");
  readonly temp = path.join(this.home, "temp");
  url!: URL;
  private child!: ChildProcess;

  constructor(files: Record<string, string> = {}) {
    mkdirSync(this.folder);
    mkdirSync(this.temp);
    for (const [name, text] of Object.entries(files)) this.write(name, text);
  }

  async start(port = "0") {
    this.child = spawn(process.execPath, [CLI, this.folder, "--no-open", "--port", port], {
      env: { ...process.env, TMPDIR: this.temp, TEMP: this.temp, TMP: this.temp },
      stdio: ["ignore", "pipe", "inherit"],
    });
    for await (const line of createInterface(this.child.stdout!)) {
      if (!line.includes("http://")) continue;
      this.url = new URL(line.trim());
      return this;
    }
    throw new Error("The server ended without printing its address.");
  }

  async stop(signal: NodeJS.Signals = "SIGTERM") {
    if (this.child.kill(signal)) await once(this.child, "exit");
    return this.child.exitCode;
  }

  async dispose() {
    await this.stop();
    rmSync(this.home, { recursive: true, force: true, maxRetries: 3 });
  }

  /** An address on this server, with the token. */
  address(pathname: string, query: Record<string, string> = {}) {
    const url = new URL(this.url);
    url.pathname = pathname;
    for (const [key, value] of Object.entries(query)) url.searchParams.set(key, value);
    return url.href;
  }

  write(name: string, text: string) {
    const file = path.join(this.folder, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, text);
  }

  read(name: string) {
    return readFileSync(path.join(this.folder, name), "utf8");
  }

  notebooks() {
    return readdirSync(this.folder).filter((name) => name.endsWith(".ipynb"));
  }

  saved(name: string) {
    return parseNotebook(this.read(name)).notebook;
  }

  savedSources(name: string) {
    return this.saved(name).cells.map(({ source }) => source);
  }
}
