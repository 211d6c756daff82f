import type { Settings } from "../config/conf.ts";
import { illegalArgument } from "../errors.ts";
import type { MemoryMode, Region } from "../events/events.ts";
import { regionsOf } from "../memory/regions.ts";
import { availableParallelism } from "node:os";

const MOST = 64;

/** The cluster that the settings ask for. */
export interface Topology {
  readonly master: string;
  /** Under `local[N]` the one executor is called "driver" and cannot be killed. */
  readonly local: boolean;
  readonly executors: number;
  readonly cores: number;
  readonly heapBytes: number;
  readonly regions: Readonly<Record<MemoryMode, Region>>;
  readonly maxFailures: number;
}

export function topologyOf(settings: Settings): Topology {
  const master = settings.get("spark.master");
  const local = /^local(?:\[\s*(\d+|\*)\s*(?:,\s*(\d+)\s*)?\])?$/.exec(master);
  if (local) {
    const heapBytes = settings.get("spark.driver.memory");
    return {
      master,
      local: true,
      executors: 1,
      cores: local[1] === "*" ? Math.min(MOST, availableParallelism()) : count(local[1] ?? 1, "cores", master),
      heapBytes,
      regions: regionsOf(heapBytes, "spark.driver.memory", settings),
      maxFailures: count(local[2] ?? 1, "attempts", master),
    };
  }

  const cluster = /^local-cluster\[\s*(\d+)\s*,\s*(\d+)\s*,\s*(\d+)\s*\]$/.exec(master);
  if (master !== "" && !cluster) {
    throw illegalArgument(
      `The master "${master}" is not supported. Use local[N], local-cluster[executors,cores,MiB], or leave it unset.`,
    );
  }
  const executors = count(cluster?.[1] ?? settings.get("spark.executor.instances"), "executors", master);
  const cores = count(cluster?.[2] ?? settings.get("spark.executor.cores"), "cores", master);
  const fromMaster = cluster && !("spark.executor.memory" in settings.explicit);
  const heapBytes = fromMaster ? Number(cluster[3]) * 2 ** 20 : settings.get("spark.executor.memory");
  return {
    master: `local-cluster[${executors},${cores},${Math.floor(heapBytes / 2 ** 20)}]`,
    local: false,
    executors,
    cores,
    heapBytes,
    regions: regionsOf(heapBytes, "spark.executor.memory", settings),
    maxFailures: settings.get("spark.task.maxFailures"),
  };
}

function count(text: string | number, what: string, master: string): number {
  const number = Number(text);
  if (number < 1 || number > MOST)
    throw illegalArgument(`The number of ${what} in ${master} must be from 1 to ${MOST}.`);
  return number;
}
