// Finds exchanges that would write the same data, so that only the first of them runs.
import { canonicalExpression, canonicalPlan } from "../tree/canonical.ts";
import type { SortOrder } from "../tree/expression.ts";
import { expressionsIn, inputsOf, isExchange, mapInputs, operatorsOf } from "./operators.ts";
import type { BroadcastExchange, Exchange, PhysicalPlan } from "./physical.ts";

/** Numbers plans, so that those with the same result, column for column, get the same number. */
export class PlanIdentities {
  private readonly numbers = new Map<unknown, number>();
  private readonly known = new WeakMap<PhysicalPlan, number>();

  of(plan: PhysicalPlan): number {
    if (plan.kind === "queryStage") return this.of(plan.plan);
    if (plan.kind === "reusedExchange") return this.of(plan.target);
    if (plan.kind === "shuffleRead") return this.of(plan.child);
    let identity = this.known.get(plan);
    if (identity === undefined) {
      identity = this.numberOf(this.describe(plan));
      this.known.set(plan, identity);
    }
    return identity;
  }

  private numberOf(thing: unknown): number {
    if (!this.numbers.has(thing)) this.numbers.set(thing, this.numbers.size);
    return this.numbers.get(thing)!;
  }

  private describe(plan: PhysicalPlan): string {
    const inputs = inputsOf(plan);
    let visible = inputs.flatMap(({ output }) => output);
    if (plan.kind === "hashAggregate") visible = [...visible, ...plan.parts.map(({ result }) => result)];
    if (plan.kind === "fileScan") visible = [...plan.relation.output];
    if (plan.kind === "cacheScan") visible = [...plan.columns];
    const positions = new Map(visible.map(({ id }, position) => [id, position]));
    return JSON.stringify([
      plan.kind,
      inputs.map((input) => this.of(input)),
      expressionsIn(plan).map((expression) => canonicalExpression(expression, (id) => `@${positions.get(id)}`)),
      plan.output.map(({ id }) => positions.get(id)),
      this.settingsOf(plan),
    ]);
  }

  /** What decides an operator's result, besides its inputs and expressions. */
  private settingsOf(plan: PhysicalPlan): unknown {
    const directions = (order: readonly SortOrder[]): unknown => order.map((item) => [item.ascending, item.nullsFirst]);
    switch (plan.kind) {
      case "range":
      case "localScan":
      case "fileScan":
        return canonicalPlan(plan.relation);
      case "cacheScan":
        return plan.cache.rddId;
      case "emptyRelation":
        return plan.output.map(({ type }) => type);
      case "rddScan":
        return this.numberOf(plan.source);
      case "generate":
        return [plan.generator, plan.outer];
      case "sample":
        return [plan.lowerBound, plan.upperBound, plan.withReplacement, String(plan.seed)];
      case "sort":
        return directions(plan.order);
      case "takeOrdered":
        return [directions(plan.order), plan.offset, plan.limit, plan.eachPartition];
      case "hashAggregate":
        return [plan.keys.length, plan.needsGroups, plan.results?.length, plan.parts.map(({ mode }) => mode)];
      case "coalesce":
        return plan.partitions;
      case "join":
        return [plan.strategy, plan.joinType, plan.nullAware, plan.keys.map(({ nullSafe }) => nullSafe)];
      case "exchange": {
        const { partitioning } = plan;
        const order = partitioning.kind === "range" ? directions(partitioning.order) : undefined;
        return [plan.origin, { ...partitioning, keys: undefined, order }];
      }
      default:
        return "limit" in plan ? [plan.offset, plan.limit] : undefined;
    }
  }
}

export function reuseExchanges(plan: PhysicalPlan): PhysicalPlan {
  if (operatorsOf(plan).filter(isExchange).length < 2) return plan;
  const identities = new PlanIdentities();
  const firsts = new Map<number, Exchange | BroadcastExchange>();
  const visit = (node: PhysicalPlan): PhysicalPlan => {
    if (!isExchange(node)) return mapInputs(node, visit);
    const target = firsts.get(identities.of(node));
    if (target !== undefined) return { kind: "reusedExchange", target, output: node.output };
    const first = { ...node, child: visit(node.child) };
    firsts.set(identities.of(node), first);
    return first;
  };
  return visit(plan);
}
