// An optimized plan on its way to running: a query's own, or one of its subqueries'.
import type { Settings } from "../../config/conf.ts";
import { SparkError } from "../../errors.ts";
import type { Backend } from "../../scheduler/backend.ts";
import { columnName, quote, typed } from "../codegen/sql-text.ts";
import { type Collected, toArrays } from "../runtime/results.ts";
import { canonicalPlan } from "../tree/canonical.ts";
import type { Subquery } from "../tree/expression.ts";
import { containsKind } from "../tree/expressions.ts";
import type { LogicalPlan } from "../tree/plan.ts";
import { STRING } from "../types/data-type.ts";
import { AdaptiveExecution } from "./adaptive/adaptive-execution.ts";
import { ensureRequirements } from "./ensure-requirements.ts";
import { Materializer } from "./lower/materializer.ts";
import { expressionsIn, isExchange, operatorsOf } from "./operators.ts";
import type { BroadcastExchange, Exchange, PhysicalPlan } from "./physical.ts";
import { planQuery } from "./planner.ts";
import { Once } from "./promises.ts";
import { reuseExchanges } from "./reuse-exchanges.ts";

export interface Executable {
  /** The physical plan as it stands. */
  plan(): PhysicalPlan;
  /** The plan to run an action on, after the stages that adaptive execution needs first. */
  finalPlan(): Promise<PhysicalPlan>;
}

/** What a query and its subqueries share. While it can be reached, their shuffles' files are kept. */
export class QueryScope {
  readonly materializer: Materializer;
  private readonly started = new Map<number, Exchange | BroadcastExchange>();
  private readonly subqueries = new Map<string, Executable>();
  private readonly values = new Once<Executable, string>();

  constructor(backend: Backend, settings: Settings) {
    this.materializer = new Materializer(backend, settings, (subquery) => this.valueOf(subquery));
  }

  prepare(optimized: LogicalPlan, keepsPartitions = false): Executable {
    const { settings } = this.materializer;
    const initial = ensureRequirements(planQuery(optimized, this.materializer), settings);
    if (!settings.get("spark.sql.adaptive.enabled") || !operatorsOf(initial).some(callsForAdapting)) {
      const plan = reuseExchanges(initial);
      return { plan: () => plan, finalPlan: () => Promise.resolve(plan) };
    }
    const adaptive = new AdaptiveExecution(initial, this.materializer, this.started, keepsPartitions);
    const once = new Once<"final", PhysicalPlan>();
    return { plan: () => adaptive.plan, finalPlan: () => once.get("final", () => adaptive.finalPlan()) };
  }

  subquery({ plan }: Subquery): Executable {
    const key = canonicalPlan(plan);
    if (!this.subqueries.has(key)) this.subqueries.set(key, this.prepare(plan));
    return this.subqueries.get(key)!;
  }

  /** The value travels as DuckDB's own text for it, which DuckDB reads back exactly, whatever its type. */
  private valueOf(subquery: Subquery): Promise<string> {
    const executable = this.subquery(subquery);
    return this.values.get(executable, async () => {
      const plan = await executable.finalPlan();
      const text = { name: "text", type: STRING, sql: typed(columnName(plan.output[0]!.id), STRING) };
      const source = await this.materializer.lower(plan, { finish: () => [text] });
      const rows = toArrays(await this.materializer.run<Collected>(source, { kind: "collect", limit: 2 }));
      if (rows.length > 1) {
        const message = "More than one row returned by a subquery used as an expression.";
        throw new SparkError("SCALAR_SUBQUERY_TOO_MANY_ROWS", message);
      }
      const value = rows[0]?.[0];
      return typed(typeof value === "string" ? quote(value) : "NULL", subquery.type);
    });
  }
}

function callsForAdapting(node: PhysicalPlan): boolean {
  if (isExchange(node) || node.kind === "hashAggregate" || node.kind === "window") return true;
  if (node.kind === "cacheScan") return node.cache.plan.kind === "adaptive";
  return expressionsIn(node).some((expression) => containsKind(expression, "subquery"));
}
