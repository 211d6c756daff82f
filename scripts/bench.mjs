// Runs one of the programs in bench/: `node scripts/bench.mjs NAME [ARGUMENTS]`.
import path from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import buildNode from "./build-node.mjs";
import { root } from "./stale.mjs";

const [name] = process.argv.splice(2, 1);
const outfile = path.join(root, "dist", `bench-${path.basename(name)}.js`);
await buildNode();
await build({
  absWorkingDir: root,
  entryPoints: [`./bench/${name}`],
  outfile,
  bundle: true,
  packages: "external",
  platform: "node",
  format: "esm",
});
await import(pathToFileURL(outfile).href);
