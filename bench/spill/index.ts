// Runs each workload with little memory and with ample memory, and checks that the rows are the same, that the
// first spills, and that it stays within its memory. Each run has a process of its own, so that its peak is its own.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { type Outcome, ROW_BYTES, runWorkload, startCluster, type Workload, WORKLOADS } from "./workloads.ts";

const SMALL_MEMORY = "450m";
const AMPLE_MEMORY = "8g";
const MOST_RSS_MB = 800;

interface Measured extends Outcome {
  readonly seconds: number;
  readonly peakRssMb: number;
}

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { gigabytes: { type: "string", default: "1.8" }, memory: { type: "string" } },
});
const workloads = (positionals.length > 0 ? positionals : Object.keys(WORKLOADS)) as Workload[];
const rows = Math.round((Number(options.gigabytes) * 1e9) / ROW_BYTES);
if (!(rows > 0) || workloads.some((workload) => !Object.hasOwn(WORKLOADS, workload))) {
  throw new Error(`Usage: npm run bench:spill -- [${Object.keys(WORKLOADS).join("] [")}] [--gigabytes 1.8]`);
}

async function measureHere(workload: Workload, memory: string): Promise<Measured> {
  const spark = startCluster({ "spark.executor.memory": memory });
  const started = performance.now();
  const outcome = await runWorkload(spark, workload, rows);
  const seconds = (performance.now() - started) / 1000;
  await spark.stop();
  return { ...outcome, seconds, peakRssMb: (process.resourceUsage().maxRSS * 1024) / 1e6 };
}

function measure(workload: Workload, memory: string): Measured {
  const command = [fileURLToPath(import.meta.url), workload, "--gigabytes", options.gigabytes, "--memory", memory];
  return JSON.parse(execFileSync(process.execPath, command, { encoding: "utf8" })) as Measured;
}

function faultsOf(small: Measured, ample: Measured): string[] {
  return [
    ...(small.rows === ample.rows && small.checksum === ample.checksum ? [] : ["the rows differ"]),
    ...(small.diskBytesSpilled > 0 ? [] : ["no spill"]),
    ...(ample.diskBytesSpilled === 0 ? [] : [`${AMPLE_MEMORY} is not ample`]),
    ...(small.peakRssMb < MOST_RSS_MB ? [] : [`over ${MOST_RSS_MB} MB`]),
  ];
}

function compare(workload: Workload): Record<string, unknown> {
  const [small, ample] = [measure(workload, SMALL_MEMORY), measure(workload, AMPLE_MEMORY)];
  const faults = faultsOf(small, ample);
  if (faults.length > 0) process.exitCode = 1;
  return {
    rows: small.rows,
    "spill, memory (MB)": Math.round(small.memoryBytesSpilled / 1e6),
    "spill, disk (MB)": Math.round(small.diskBytesSpilled / 1e6),
    "peak RSS (MB)": Math.round(small.peakRssMb),
    seconds: Number(small.seconds.toFixed(1)),
    [`seconds at ${AMPLE_MEMORY}`]: Number(ample.seconds.toFixed(1)),
    verdict: faults.join(", ") || "ok",
  };
}

if (options.memory === undefined) {
  console.log(`${options.gigabytes} GB in ${rows} rows, on 2 executors of ${SMALL_MEMORY}`);
  console.table(Object.fromEntries(workloads.map((workload) => [workload, compare(workload)])));
} else {
  console.log(JSON.stringify(await measureHere(workloads[0]!, options.memory)));
}
