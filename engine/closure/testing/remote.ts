// A second thread that unpacks what it is sent, calls it, and packs the result.
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { buildSync } from "esbuild";
import { pack } from "../pack.ts";
import { unpack } from "../unpack.ts";

const WORKER = `
  import { parentPort } from "node:worker_threads";
  import { pack } from "../pack.ts";
  import { unpack } from "../unpack.ts";
  globalThis.unpack = unpack;
  parentPort.on("message", async (packed) => {
    try {
      const [fn, inputs] = await unpack(packed, async (reference) => ({ revived: reference }));
      parentPort.postMessage({ result: pack(await fn(...inputs)) });
    } catch (error) {
      parentPort.postMessage({ error });
    }
  });
`;

export function startRemote() {
  const folder = mkdtempSync(join(import.meta.dirname, "../../../node_modules/.remote-"));
  const outfile = join(folder, "worker.js");
  const stdin = { contents: WORKER, resolveDir: import.meta.dirname };
  buildSync({ stdin, outfile, bundle: true, packages: "external", platform: "node", format: "esm" });
  const worker = new Worker(outfile);
  return {
    call: async (fn, ...inputs) => {
      worker.postMessage(pack([fn, inputs]));
      const [{ result, error }] = await once(worker, "message");
      if (error) throw error;
      return unpack(result, (reference) => reference);
    },
    stop: async () => {
      await worker.terminate();
      rmSync(folder, { recursive: true });
    },
  };
}
