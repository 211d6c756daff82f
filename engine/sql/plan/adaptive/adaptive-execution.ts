// Runs a plan stage by stage, a job for each, and plans the rest again whenever one finishes.
import { currentScope } from "../../../host/run-scope.ts";
import { ensureRequirements } from "../ensure-requirements.ts";
import type { Materializer } from "../lower/materializer.ts";
import { exchangeBehind, isExchange, mapInputs, operatorsOf, rewriteUp } from "../operators.ts";
import type { AdaptivePlan, BroadcastExchange, CacheScan, Exchange, PhysicalPlan } from "../physical.ts";
import type { QueryStage, StageResult } from "../physical.ts";
import { coalescePartitions } from "./coalesce-partitions.ts";
import { readLocally, readProbesLocally } from "./local-reads.ts";
import { replan } from "./replan.ts";
import { addRuntimeFilters } from "./runtime-filters.ts";
import { splitSkew } from "./split-skew.ts";
import { type Adapted, isReady } from "./stages.ts";

export class AdaptiveExecution {
  /** The plan as it stands. */
  plan: AdaptivePlan;
  private stageCount = 0;
  private readonly running = new Map<number, Promise<[id: number, result: StageResult]>>();

  constructor(
    initial: PhysicalPlan,
    private readonly materializer: Materializer,
    /** The first of each set of equal exchanges, which a query shares with its subqueries. */
    private readonly started: Map<number, Exchange | BroadcastExchange>,
    /** A cache's last stage is left alone, so that later queries can count on its partitioning. */
    private readonly keepsPartitions: boolean,
  ) {
    const { output } = initial;
    this.plan = { kind: "adaptive", initial, current: initial, resultStage: undefined, adaptations: [], output };
  }

  /** Runs all stages but the last. After a failure it can be called again. */
  async finalPlan(): Promise<PhysicalPlan> {
    try {
      for (this.startStages(); !isReady(this.plan.current); this.startStages()) {
        const [id, result] = await Promise.race(this.running.values());
        this.running.delete(id);
        const finish = (node: PhysicalPlan): PhysicalPlan =>
          node.kind === "queryStage" && node.id === id ? { ...node, result } : node;
        this.update(this.recorded(replan(rewriteUp(this.plan.current, finish), this.materializer.settings)));
      }
    } finally {
      await Promise.allSettled(this.running.values());
      this.running.clear();
    }
    if (!this.keepsPartitions) this.update(this.adjustReads(this.plan.current));
    this.plan = { ...this.plan, resultStage: this.stageCount++ };
    return this.plan.current;
  }

  private update(current: PhysicalPlan): void {
    this.plan = { ...this.plan, current };
  }

  private recorded({ plan, adaptations }: Adapted): PhysicalPlan {
    this.plan = { ...this.plan, adaptations: [...this.plan.adaptations, ...adaptations] };
    const { runId } = currentScope();
    for (const adaptation of adaptations) this.materializer.backend.emit({ type: "planAdapted", runId, ...adaptation });
    return plan;
  }

  /** Starts every stage whose inputs have finished. Broadcasts go first, since they are small and others wait on them. */
  private startStages(): void {
    const isDue = (node: PhysicalPlan): boolean =>
      node.kind === "cacheScan" || (isExchange(node) && isReady(node.child));
    const filtered = addRuntimeFilters(this.plan.current, this.materializer.settings);
    const visit = (node: PhysicalPlan): PhysicalPlan => {
      if (filtered.waiting.has(node)) return node;
      return isDue(node) ? this.newStage(node as Exchange | BroadcastExchange | CacheScan) : mapInputs(node, visit);
    };
    this.update(visit(this.recorded(filtered)));
    const due = operatorsOf(this.plan.current)
      .filter((node) => node.kind === "queryStage")
      .filter(({ result }) => result === undefined);
    const rank = (stage: QueryStage): number => (exchangeBehind(stage)?.kind === "broadcastExchange" ? 0 : 1);
    for (const { id, plan } of due.sort((a, b) => rank(a) - rank(b))) {
      if (this.running.has(id)) continue;
      const finished = this.materializer.stage(plan.kind === "reusedExchange" ? plan.target : plan);
      const tagged = finished.then((result): [number, StageResult] => [id, result]);
      // A failure is raised by the race, or not at all if the stage turns out not to be needed.
      tagged.catch(() => {});
      this.running.set(id, tagged);
    }
  }

  private newStage(plan: Exchange | BroadcastExchange | CacheScan): QueryStage {
    const stage = { kind: "queryStage", id: this.stageCount++, result: undefined, output: plan.output } as const;
    if (plan.kind === "cacheScan") return { ...stage, plan };
    const identity = this.materializer.identities.of(plan);
    const target = this.started.get(identity);
    if (target !== undefined) return { ...stage, plan: { kind: "reusedExchange", target, output: plan.output } };
    const adjusted = { ...plan, child: this.adjustReads(plan.child, plan.kind === "broadcastExchange") };
    this.started.set(identity, adjusted);
    return { ...stage, plan: adjusted };
  }

  /** Decides in what pieces a stage reads the shuffles below it. */
  private adjustReads(plan: PhysicalPlan, isBroadcast = false): PhysicalPlan {
    const { settings } = this.materializer;
    const split = this.recorded(splitSkew(plan, this.materializer));
    const merged = this.recorded(coalescePartitions(split, this.materializer));
    if (!settings.get("spark.sql.adaptive.localShuffleReader.enabled")) return merged;
    if (isBroadcast && exchangeBehind(merged) !== undefined) return readLocally(merged);
    const probing = readProbesLocally(split);
    const isValid = probing !== split && ensureRequirements(probing, settings) === probing;
    return isValid ? readProbesLocally(merged) : merged;
  }
}
