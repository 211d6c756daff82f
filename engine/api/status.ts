import type { EngineState } from "../events/state/index.ts";
import * as rest from "../events/status/index.ts";
import type { Cluster } from "../scheduler/cluster.ts";

/** What the engine has done and holds, in the fields of Spark's REST API. Lists are oldest first. */
export class Status {
  /** @internal */
  constructor(private readonly cluster: Cluster) {}

  jobs(): Promise<rest.JobData[]> {
    return this.read(rest.jobs);
  }

  /** A row for each attempt at a stage, with its tasks. */
  stages(): Promise<rest.StageData[]> {
    return this.read(rest.stages);
  }

  /** The datasets marked for caching, each with its cached partitions. */
  storage(): Promise<rest.RDDStorageInfo[]> {
    return this.read(rest.storage);
  }

  executors(): Promise<rest.ExecutorSummary[]> {
    return this.read(rest.executors);
  }

  private read<T>(view: (state: EngineState) => T): Promise<T> {
    return this.cluster.queue.query(() => view(this.cluster.status.state()));
  }
}
