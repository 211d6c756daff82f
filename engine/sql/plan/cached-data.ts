import type { Settings } from "../../config/conf.ts";
import type { Level } from "../../events/level.ts";
import type { Backend } from "../../scheduler/backend.ts";
import type { RddNode } from "../../scheduler/lineage.ts";
import { tree } from "../explain/explain.ts";
import { shownPlan } from "../explain/shown-plan.ts";
import type { LogicalPlan } from "../tree/plan.ts";
import { partitioningOf } from "./partitioning.ts";
import type { CacheSource, Partitioning, PhysicalPlan } from "./physical.ts";
import { Once } from "./promises.ts";
import { QueryExecution } from "./query-execution.ts";
import { estimateSize } from "./statistics.ts";

/** The handle of an in-memory relation. Its node has the id that was marked, so computing it fills the cache. */
export class CachedData implements CacheSource {
  private readonly execution: QueryExecution;
  private readonly built = new Once<"node", RddNode>();
  private numPartitions: number | undefined;

  constructor(
    readonly rddId: number,
    plan: LogicalPlan,
    private readonly backend: Backend,
    settings: Settings,
  ) {
    const mayChange = settings.get("spark.sql.optimizer.canChangeCachedPlanOutputPartitioning");
    this.execution = new QueryExecution(plan, backend, settings, !mayChange);
  }

  get level(): Level | undefined {
    return this.backend.datasets.levelOf(this.rddId);
  }

  get plan(): PhysicalPlan {
    return this.execution.physical;
  }

  /** Its name in the Storage tab, unless it is a table. */
  get description(): string {
    return tree(shownPlan(this.plan, () => undefined));
  }

  get partitioning(): Partitioning {
    return partitioningOf(this.plan);
  }

  get isFilled(): boolean {
    return this.backend.datasets.blocksOf(this.rddId).size === this.numPartitions;
  }

  /** Measured once every partition is held, and estimated before. */
  get sizeInBytes(): number {
    if (!this.isFilled) return estimateSize(this.plan);
    const blocks = [...this.backend.datasets.blocksOf(this.rddId).values()];
    return blocks.reduce((sum, { memoryBytes, diskBytes }) => sum + (memoryBytes ?? diskBytes ?? 0), 0);
  }

  node(): Promise<RddNode> {
    return this.built.get("node", async () => {
      const node = await this.execution.columnsNode(this.rddId);
      this.numPartitions = node.numPartitions;
      this.backend.datasets.update(this.rddId, { numPartitions: node.numPartitions });
      return node;
    });
  }
}
