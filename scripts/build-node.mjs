// Bundles everything that Node runs. The entries share chunks, so that a cell which imports
// "spillway" gets the very module that its driver uses.
import { readdirSync, rmSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { buildIfStale, root } from "./stale.mjs";

const entries = {
  index: "engine/api/index.ts",
  executor: "workers/executor.ts",
  driver: "workers/driver.ts",
  "import-hooks": "workers/import-hooks.ts",
  cli: "server/cli.ts",
  run: "server/run/main.ts",
};

async function bundle() {
  const { build } = await import("esbuild");
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: entries,
    outdir: "dist",
    chunkNames: "chunk-[hash]",
    bundle: true,
    splitting: true,
    packages: "external",
    platform: "node",
    format: "esm",
    target: "node20",
    metafile: true,
    logLevel: "warning",
  });
  for (const name of readdirSync(path.join(root, "dist"))) {
    if (name.startsWith("chunk-") && !(`dist/${name}` in metafile.outputs)) rmSync(path.join(root, "dist", name));
  }
}

export default function buildNode() {
  return buildIfStale({ name: "node", inputs: ["engine", "server", "workers"], output: "dist/cli.js" }, bundle);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await buildNode();
