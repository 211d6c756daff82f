// The behaviours recorded from Apache Spark, and the probes that they were recorded with.
import { createCipheriv } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import type { SparkContext } from "../api/spark-context.ts";
import { currentScope, runInScope } from "../host/run-scope.ts";

const cases = JSON.parse(readFileSync(new URL("../../spark-answers/out/behaviour.json", import.meta.url), "utf8"));

/** One case's settings and what Spark showed. */
export function recorded(id: string) {
  const found = cases.find((each) => each.id === id);
  if (!found) throw new Error(`No recorded behaviour is called ${id}.`);
  // These only made the recording wait for its executors.
  const conf = Object.entries(found.conf).filter(([key]) => !/^spark\.(scheduler|cores)\./.test(key));
  return { conf: Object.fromEntries(conf) as Record<string, string>, observed: found.observed };
}

/** An empty folder that goes when the test ends. */
export function tempFolder() {
  const folder = mkdtempSync(join(tmpdir(), "spillway-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** What `work` prints. */
export async function printed(work: () => unknown) {
  const text = { stdout: "", stderr: "" };
  await runInScope({ ...currentScope(), print: (stream, more) => void (text[stream] += more) }, work);
  return text;
}

/** The counterpart of `Probe` in spark-answers/record_behaviour.py. */
export class Probe {
  private lastJob = -1;

  constructor(private readonly sc: SparkContext) {}

  /** The jobs since the last call, each as its list of stages. */
  async jobs(...metrics: string[]) {
    const stages = await this.sc.status.stages();
    const jobs = (await this.sc.status.jobs()).filter((job) => job.jobId > this.lastJob);
    this.lastJob = jobs.at(-1)?.jobId ?? this.lastJob;
    return jobs.map((job) =>
      job.stageIds
        .toSorted((a, b) => a - b)
        .map((id) => stages.findLast((stage) => stage.stageId === id)!)
        .map((stage) => Object.fromEntries(["status", "numTasks", ...metrics].map((key) => [key, stage[key]]))),
    );
  }

  /** The rows of Spark's Storage tab, which leaves out a dataset that has no blocks. */
  async storage({ blocks = false } = {}) {
    const rows = (await this.sc.status.storage()).filter((row) => row.numCachedPartitions > 0);
    return rows
      .toSorted((a, b) => a.id - b.id)
      .map(({ name, storageLevel, numPartitions, numCachedPartitions, memoryUsed, diskUsed, partitions }) => ({
        name,
        storageLevel,
        numPartitions,
        numCachedPartitions,
        memoryUsed,
        diskUsed,
        ...(blocks && {
          blocks: partitions.map(({ blockName, storageLevel, memoryUsed, diskUsed, executors }) => ({
            partition: Number(blockName.split("_")[2]),
            storageLevel,
            memoryUsed,
            diskUsed,
            executors: executors.toSorted(),
          })),
        }),
      }));
  }

  /** Where the executors themselves say that each partition is. */
  async held(rdd: { id(): number; getNumPartitions(): Promise<number> }) {
    const places = Array.from({ length: await rdd.getNumPartitions() }, () => "none");
    for (const executor of this.sc.cluster.executors.all()) {
      for (const { block, copy } of await executor.call("listBlocks")) {
        if (block.kind !== "rdd" || block.rddId !== rdd.id()) continue;
        places[block.partition] = [copy.memoryBytes !== null && "memory", copy.diskBytes !== null && "disk"]
          .filter(Boolean)
          .join("+");
      }
    }
    return places;
  }

  /** An accumulator, and an identity function that adds one to it on every call. */
  counted() {
    const calls = this.sc.accumulator(0);
    function tick<T>(value: T) {
      calls.add(1);
      return value;
    }
    return { calls, tick };
  }

  /** An accumulator of computed partitions, and an RDD of partitions that do not compress. */
  blobs(name: string, partitions: number, megabytes: number) {
    const computed = this.sc.accumulator(0);
    const rdd = this.sc.range(0, partitions, 1, partitions).mapPartitionsWithIndex(function* (index) {
      computed.add(1);
      const noise = createCipheriv("aes-128-ctr", new Uint8Array(16).fill(index), new Uint8Array(16));
      for (let count = 0; count < 16 * megabytes; count++) yield new Uint8Array(noise.update(new Uint8Array(65536)));
    });
    return { computed, rdd: rdd.setName(name) };
  }
}

/** Turns byte counts into whether they are above zero, since they depend on the JVM's encodings. */
export function withoutSizes(value: unknown) {
  const isSize = /^(memoryUsed|diskUsed|\w+BytesSpilled|peakExecutionMemory|shuffleWriteBytes|used\w+Memory)$/;
  return JSON.parse(JSON.stringify(value), (key, each) => (isSize.test(key) ? each > 0 : each));
}
