#!/usr/bin/env node
// Each command loads its own code, so that neither waits for the other's.
import { Command, InvalidArgumentError } from "commander";
import { messageOf } from "../engine/errors.ts";
import type { ServeOptions } from "./serve.ts";

type Settings = Record<string, string>;

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError("A port is a number from 0 to 65535.");
}

function parseHost(text: string): string {
  // Node would take an empty host to mean every address.
  if (text.trim() === "") throw new InvalidArgumentError("A host is a name or an address.");
  return text;
}

function addSetting(text: string, settings: Settings = {}): Settings {
  const equals = text.indexOf("=");
  if (equals < 1) throw new InvalidArgumentError("A setting is written key=value.");
  return { ...settings, [text.slice(0, equals)]: text.slice(equals + 1) };
}

const program = new Command("spillway")
  .description("A TypeScript notebook that makes Apache Spark's caching visible.")
  .enablePositionalOptions()
  .argument("[folder]", "the folder of notebooks to serve", ".")
  .option("--port <number>", "the port to listen on (default: 4141, or a free one)", parsePort)
  .option("--host <address>", "the address to listen on", parseHost, "127.0.0.1")
  .option("--no-open", "do not open the browser")
  .action(async (folder: string, options: ServeOptions) => {
    const { serve } = await import("./serve.ts");
    await serve(folder, options);
  });

program
  .command("run")
  .description("run a .ts, .sql or .ipynb file with no browser")
  .argument("<file>")
  .option("--conf <key=value>", "a Spark setting; may be repeated", addSetting)
  .action(async (file: string, { conf = {} }: { conf?: Settings }) => {
    const { runFile } = await import("./run/run-file.ts");
    process.exitCode = await runFile(file, { conf });
  });

try {
  await program.parseAsync();
} catch (error) {
  console.error(`spillway: ${messageOf(error)}`);
  process.exitCode = 1;
}
