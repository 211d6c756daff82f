import type { Settings } from "../../config/conf.ts";
import type { Swapped } from "../cache/cache-manager.ts";
import { QueryExecution } from "../plan/query-execution.ts";
import { toArrays } from "../runtime/results.ts";
import { intLiteral } from "../tree/builders.ts";
import type { Attribute } from "../tree/expression.ts";
import { outputOf } from "../tree/output.ts";
import { analyzed, fn } from "../tree/parsed-builders.ts";
import type { ParsedExpression } from "../tree/parsed-expression.ts";
import type { ParsedPlan } from "../tree/parsed-plan.ts";
import type { LogicalPlan } from "../tree/plan.ts";
import { explainParsedPlan } from "../tree/print-parsed.ts";
import type { ExplainMode } from "../tree/statement.ts";
import type { Session } from "./session.ts";

/** An analyzed plan under the settings of one call. Its methods are for work that already has its turn. */
export class Query {
  private planned: { readonly swapped: Swapped; readonly execution: QueryExecution } | undefined;

  constructor(
    readonly session: Session,
    readonly parsed: ParsedPlan,
    readonly plan: LogicalPlan,
    readonly settings: Settings,
  ) {}

  static async analyze(session: Session, parsed: ParsedPlan, settings: Settings): Promise<Query> {
    return new Query(session, parsed, await session.analyze(parsed, settings), settings);
  }

  get output(): readonly Attribute[] {
    return outputOf(this.plan);
  }

  /** This query, as the child of another. */
  get asChild(): ParsedPlan {
    return analyzed(this.plan);
  }

  /** Planned once, with the caches of that moment, so that running it again skips its map stages. */
  get execution(): QueryExecution {
    if (this.planned === undefined) {
      const swapped = this.session.cache.swapIn(this.plan);
      this.planned = { swapped, execution: new QueryExecution(swapped.plan, this.session.backend, this.settings) };
    }
    return this.planned.execution;
  }

  /** Whether its plan has been made, and reads nothing that has since been dropped or refreshed. */
  get isPlanned(): boolean {
    return this.planned?.swapped.isCurrent() ?? false;
  }

  with(parsed: ParsedPlan): Promise<Query> {
    return Query.analyze(this.session, parsed, this.settings);
  }

  select(list: readonly ParsedExpression[]): Promise<Query> {
    return this.with({ kind: "select", list, child: this.asChild });
  }

  limit(count: number): Promise<Query> {
    return this.with({ kind: "limit", count: intLiteral(count), child: this.asChild });
  }

  /** `job` is what the jobs are called. */
  async rows(job: string): Promise<unknown[][]> {
    return toArrays(await this.execution.collect(job));
  }

  /** The one row of aggregates over all rows. */
  async aggregate(job: string, list: readonly ParsedExpression[]): Promise<unknown[]> {
    const query = await this.with({ kind: "groupBy", grouping: [], list, ordinals: false, child: this.asChild });
    return (await query.rows(job))[0]!;
  }

  async count(job: string): Promise<number> {
    const [count] = await this.aggregate(job, [fn("count", intLiteral(1))]);
    return Number(count);
  }

  explain(mode: ExplainMode): string {
    return this.execution.explain(mode, { parsed: explainParsedPlan(this.parsed), analyzed: this.plan });
  }
}
