// Bundles everything that Node runs. The entries share chunks, so that a cell which imports
// "spillway" gets the very module that its driver uses.
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));
const entries = {
  index: "engine/api/index.ts",
  executor: "workers/executor.ts",
  driver: "workers/driver.ts",
  cli: "server/cli.ts",
};

export default async function buildNode() {
  await build({
    absWorkingDir: root,
    entryPoints: Object.fromEntries(Object.entries(entries).filter(([, file]) => existsSync(root + file))),
    outdir: "dist",
    chunkNames: "chunk-[hash]",
    bundle: true,
    splitting: true,
    packages: "external",
    platform: "node",
    format: "esm",
    target: "node20",
    logLevel: "warning",
  });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await buildNode();
