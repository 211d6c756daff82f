import { rmSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import buildNode from "./build-node.mjs";
import { buildIfStale, root } from "./stale.mjs";
import { install, runTool } from "./tools.mjs";

function buildPage() {
  const inputs = ["app", "components", "engine/events", "next.config.mjs"];
  return buildIfStale({ name: "page", inputs, output: "dist/page/index.html" }, () => {
    console.log("Building the page…");
    // On a busy machine, `next build` can fail to exit after its export.
    runTool("next", "next", ["build"], { NEXT_TELEMETRY_DISABLED: "1" }, 120_000);
  });
}

function buildTypes() {
  return buildIfStale({ name: "types", inputs: ["engine"], output: "dist/types" }, () => {
    rmSync(path.join(root, "dist/types"), { recursive: true, force: true });
    runTool("typescript", "tsc", ["--project", "scripts/tsconfig.types.json"]);
  });
}

/** What it takes to serve. */
export async function buildProduct() {
  install();
  await buildNode();
  await buildPage();
}

/** What the package ships. */
export async function buildPackage() {
  await buildProduct();
  await buildTypes();
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await buildPackage();
