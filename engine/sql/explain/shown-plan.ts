// A physical plan as Spark shows it, with its cached plans and subqueries, and with the operators that run fused
// numbered as Spark numbers its whole-stage code.
import { expressionsIn, inputsOf, isShuffledJoin } from "../plan/operators.ts";
import type { AdaptivePlan, CacheScan, PhysicalPlan } from "../plan/physical.ts";
import type { Subquery } from "../tree/expression.ts";
import { distinctById, nodesOfKind } from "../tree/expressions.ts";
import { type Description, describe } from "./describe.ts";
import { isColumnar } from "./file-scan.ts";
import { counted, levelText, list, texts } from "./text.ts";

export interface Shown extends Description {
  fusedId?: number;
  readonly children: readonly Shown[];
  readonly inner?: readonly Shown[];
  /** An adaptive plan's versions, each under its heading. */
  readonly versions?: readonly (readonly [heading: string, plan: Shown])[];
}

export type SubqueryPlans = (subquery: Subquery) => PhysicalPlan | undefined;

const FUSING = new Set<PhysicalPlan["kind"]>([
  "range",
  "rddScan",
  "project",
  "filter",
  "expand",
  "generate",
  "sample",
  "sort",
  "hashAggregate",
  "localLimit",
  "globalLimit",
]);

/** Operators that are fused. They get their number once the runs below them have theirs. */
type Run = Shown[];

export function shownPlan(plan: PhysicalPlan, subqueries: SubqueryPlans, numbersRuns = true): Shown {
  let runCount = 0;
  const inRun = (above: Run | undefined, show: (run: Run) => Shown): Shown => {
    const run = above ?? [];
    const shown = show(run);
    run.push(shown);
    if (above === undefined) {
      runCount++;
      for (const member of run) member.fusedId = runCount;
    }
    return shown;
  };
  const plain = (node: PhysicalPlan, run?: Run): Shown => ({
    ...describe(node),
    children: (node.kind === "queryStage" ? [node.plan] : inputsOf(node)).map((input) => visit(input, run)),
    inner: node.kind === "cacheScan" ? [cachedRelation(node)] : subqueriesIn(node, subqueries),
  });
  const visit = (node: PhysicalPlan, above: Run | undefined): Shown => {
    if (node.kind === "adaptive") return adaptive(node, subqueries);
    if (!numbersRuns) return plain(node);
    if (node.kind === "fileScan" && isColumnar(node)) {
      const details = [counted("Input", texts(node.output))];
      return inRun(above, () => ({ name: "ColumnarToRow", line: "ColumnarToRow", details, children: [plain(node)] }));
    }
    if (!fuses(node, above)) return plain(node);
    return inRun(above, (run) => plain(node, node.kind === "join" && isShuffledJoin(node) ? undefined : run));
  };
  return visit(plan, undefined);
}

function fuses(node: PhysicalPlan, above: Run | undefined): boolean {
  if (node.kind === "localScan") return above !== undefined;
  return node.kind === "join" ? node.strategy !== "cartesian" : FUSING.has(node.kind);
}

function adaptive(plan: AdaptivePlan, subqueries: SubqueryPlans): Shown {
  const initial = shownPlan(plan.initial, subqueries, false);
  if (plan.resultStage === undefined) return { ...describe(plan), children: [initial] };
  const result: Shown = {
    name: "ResultQueryStage",
    line: `ResultQueryStage ${plan.resultStage}`,
    details: [counted("Output", texts(plan.output)), `Arguments: ${plan.resultStage}`],
    children: [shownPlan(plan.current, subqueries)],
  };
  const versions = [
    ["Final Plan", result],
    ["Initial Plan", initial],
  ] as const;
  return { ...describe(plan), children: [], versions };
}

function cachedRelation({ cache, columns }: CacheScan): Shown {
  const args = [list(columns), ...(cache.level === undefined ? [] : [levelText(cache.level)])].join(", ");
  const inner = [shownPlan(cache.plan, () => undefined)];
  return {
    name: "InMemoryRelation",
    line: `InMemoryRelation ${args}`,
    details: [`Arguments: ${args}`],
    children: [],
    inner,
  };
}

function subqueriesIn(node: PhysicalPlan, subqueries: SubqueryPlans): Shown[] {
  return distinctById(nodesOfKind(expressionsIn(node), "subquery")).flatMap((subquery) => {
    const plan = subqueries(subquery);
    if (plan === undefined) return [];
    const name = `Subquery subquery#${subquery.id}`;
    return { name, line: name, details: [], children: [shownPlan(plan, subqueries)] };
  });
}
