import type { Settings } from "../../config/conf.ts";
import type { Backend } from "../../scheduler/backend.ts";
import type { RddNode } from "../../scheduler/lineage.ts";
import { type EarlierPlans, explain } from "../explain/explain.ts";
import { aggregate } from "../optimize/build.ts";
import { aggregateCall } from "../optimize/functions.ts";
import { optimize } from "../optimize/optimize.ts";
import { limited } from "../optimize/simplify-limits.ts";
import { type Collected, toArrays } from "../runtime/results.ts";
import type { Action } from "../runtime/steps.ts";
import { alias, intLiteral } from "../tree/builders.ts";
import type { Attribute } from "../tree/expression.ts";
import { outputOf } from "../tree/output.ts";
import type { LogicalPlan } from "../tree/plan.ts";
import type { ExplainMode } from "../tree/statement.ts";
import { collectRows } from "./collect.ts";
import { type Executable, QueryScope } from "./executable.ts";
import type { Lowered, NodeOptions } from "./lower/materializer.ts";
import type { PhysicalPlan } from "./physical.ts";

/**
 * One query, from its analyzed plan to its jobs. It is planned when first needed and keeps its shuffles, so that a
 * second action on it skips them. `take`, `tail` and `count` are queries of their own, as in Spark.
 */
export class QueryExecution {
  readonly output: readonly Attribute[];
  private readonly scope: QueryScope;
  private optimizedPlan: LogicalPlan | undefined;
  private prepared: Executable | undefined;

  /** `plan` is analyzed, with cached subplans already swapped in. */
  constructor(
    private readonly plan: LogicalPlan,
    private readonly backend: Backend,
    private readonly settings: Settings,
    /** Keeps adaptive execution from changing the result's partitions. */
    private readonly keepsPartitions = false,
  ) {
    this.output = outputOf(plan);
    this.scope = new QueryScope(backend, settings);
  }

  get optimized(): LogicalPlan {
    return (this.optimizedPlan ??= optimize(this.plan));
  }

  /** Under adaptive execution it changes as the query runs. */
  get physical(): PhysicalPlan {
    return this.executable.plan();
  }

  async collect(name = "collect"): Promise<Collected[]> {
    return collectRows(await this.finalPlan(name), this.scope.materializer);
  }

  take(count: number, name = "take"): Promise<Collected[]> {
    return this.derived(limited(this.plan, count)).collect(name);
  }

  tail(count: number, name = "tail"): Promise<Collected[]> {
    return this.derived({ kind: "tail", count, child: this.plan }).collect(name);
  }

  async count(): Promise<number> {
    const counted = aggregate(this.plan, [], [alias(aggregateCall("count", intLiteral(1)), "count")]);
    return Number(toArrays(await this.derived(counted).collect("count"))[0]?.[0] ?? 0);
  }

  async noop(): Promise<void> {
    await this.run("save", { kind: "noop" });
  }

  async run<Result>(name: string, action: Action): Promise<Result[]> {
    return this.scope.materializer.run<Result>(await this.lower(name), action);
  }

  /** A new node of column batches on each call, over the same shuffles. */
  async columnsNode(id?: number): Promise<RddNode> {
    return (await this.lower(id === undefined ? "rdd" : "cache", id === undefined ? {} : { id })).node;
  }

  /** A new node of JavaScript objects, keyed by column name. */
  async rowsNode(): Promise<RddNode> {
    return (await this.lower("rdd", { toObjects: this.output.map(({ name }) => name) })).node;
  }

  explain(mode: ExplainMode = "simple", earlier: EarlierPlans = {}): string {
    const { optimized, physical } = this;
    const subquery = this.scope.subquery.bind(this.scope);
    const analyzed = earlier.analyzed ?? this.plan;
    return explain(mode, { ...earlier, analyzed, optimized, physical, subqueryPlan: (each) => subquery(each).plan() });
  }

  private get executable(): Executable {
    return (this.prepared ??= this.scope.prepare(this.optimized, this.keepsPartitions));
  }

  private derived(plan: LogicalPlan): QueryExecution {
    return new QueryExecution(plan, this.backend, this.settings);
  }

  private finalPlan(name: string): Promise<PhysicalPlan> {
    this.scope.materializer.jobName = name;
    return this.executable.finalPlan();
  }

  private async lower(name: string, options?: NodeOptions): Promise<Lowered> {
    return this.scope.materializer.lower(await this.finalPlan(name), options);
  }
}
