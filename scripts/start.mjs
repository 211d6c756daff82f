// `npm start`: installs and builds what is missing, then becomes the `spillway` command.
import { mkdirSync } from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { buildProduct } from "./build.mjs";
import { root } from "./stale.mjs";

await buildProduct();

const { positionals } = parseArgs({ strict: false, options: { port: { type: "string" }, host: { type: "string" } } });
if (positionals.length === 0) {
  const notebooks = path.join(root, "notebooks");
  mkdirSync(notebooks, { recursive: true });
  process.argv.push(notebooks);
}
// npm moves to the root, but a path on the command line is meant from where it was typed.
process.chdir(process.env.INIT_CWD ?? ".");
await import("../dist/cli.js");
