// A page's bytes lie outside V8's heap, so V8 sees little reason to collect it. Left alone it waits for tens
// of megabytes and then collects everything, which costs a fifth of a shuffle's time and keeps memory cold.
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

const COLLECT_EVERY_BYTES = 4 * 2 ** 20;

setFlagsFromString("--expose-gc");
const collect = runInNewContext("gc") as (options: { type: "minor" }) => void;
let uncollected = 0;

/** Collects the young generation alone, whose cost does not grow with what is cached. */
export function noteGarbage(bytes: number): void {
  uncollected += bytes;
  if (uncollected < COLLECT_EVERY_BYTES) return;
  uncollected = 0;
  collect({ type: "minor" });
}
