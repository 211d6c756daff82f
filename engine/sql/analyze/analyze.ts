// Analysis is one pass from the leaves up. A child that is analyzed already is taken as it is, so a DataFrame call
// costs only its own node.
import { outputOf } from "../tree/output.ts";
import type { ParsedPlan } from "../tree/parsed-plan.ts";
import type { LogicalPlan } from "../tree/plan.ts";
import type { Catalog } from "./catalog.ts";
import { checkComparableRows } from "./checks.ts";
import * as edits from "./column-edits.ts";
import { resolveExpression } from "./expressions.ts";
import { analyzeWhere } from "./filters.ts";
import { analyzeLateralView } from "./generators.ts";
import { analyzeHint } from "./hints.ts";
import { analyzeJoin } from "./joins.ts";
import { analyzeOrderBy, checkPartitionCount, distribute } from "./ordering.ts";
import { analyzePivot } from "./pivot.ts";
import { checkPlanSize } from "./plan-size.ts";
import { analyzeRelation, analyzeTableFunction, analyzeValues, analyzeWith } from "./relations.ts";
import { analyzeLimit, analyzeSample } from "./row-counts.ts";
import { analyzeChild, type Context } from "./scope.ts";
import { analyzeGroupBy, selectFrom } from "./select.ts";
import { analyzeSetOperation } from "./set-operations.ts";
import { analyzeUnpivot } from "./unpivot.ts";

type NodeOf<Kind, Node = ParsedPlan> = Node extends { kind: infer Kinds } ? (Kind extends Kinds ? Node : never) : never;
type Rule<Node> = (node: Node, context: Context) => LogicalPlan;

const RULES: { readonly [Kind in ParsedPlan["kind"]]: Rule<NodeOf<Kind>> } = {
  analyzed: ({ plan }) => plan,
  relation: analyzeRelation,
  values: analyzeValues,
  tableFunction: analyzeTableFunction,
  select: (node, context) => selectFrom(analyzeChild(node.child, context), node.list, context, node),
  where: analyzeWhere,
  having: (node, context) =>
    node.child.kind === "groupBy" ? analyzeGroupBy(node.child, context, node.condition) : analyzeWhere(node, context),
  groupBy: analyzeGroupBy,
  pivot: analyzePivot,
  unpivot: analyzeUnpivot,
  lateralView: analyzeLateralView,
  orderBy: analyzeOrderBy,
  distributeBy: (node, context) => distribute(analyzeChild(node.child, context), node, context),
  limit: analyzeLimit,
  offset: analyzeLimit,
  tail: analyzeLimit,
  sample: analyzeSample,
  distinct: (node, context) => {
    const child = analyzeChild(node.child, context);
    checkComparableRows(outputOf(child), node);
    return { kind: "distinct", child };
  },
  repartition: (node, context) => {
    const { numPartitions, shuffle } = node;
    checkPartitionCount(numPartitions, node);
    return { kind: "repartition", numPartitions, shuffle, child: analyzeChild(node.child, context) };
  },
  alias: ({ name, child }, context) => ({ kind: "subqueryAlias", name: [name], child: analyzeChild(child, context) }),
  hint: analyzeHint,
  toDF: edits.analyzeColumnAliases,
  withColumns: edits.analyzeWithColumns,
  renameColumns: edits.analyzeRenameColumns,
  dropColumns: edits.analyzeDropColumns,
  dropDuplicates: edits.analyzeDropDuplicates,
  with: analyzeWith,
  withWindows: (node, context) => {
    const named = node.windows.map(({ name, window }) => [name.toLowerCase(), window] as const);
    return analyzeChild(node.child, { ...context, windows: new Map([...context.windows, ...named]) });
  },
  join: analyzeJoin,
  union: analyzeSetOperation,
  intersect: analyzeSetOperation,
  except: analyzeSetOperation,
};

function analyzePlan(plan: ParsedPlan, context: Context): LogicalPlan {
  const result = (RULES[plan.kind] as Rule<ParsedPlan>)(plan, context);
  checkPlanSize(result);
  return result;
}

/** Binds every name and checks every type, or throws the error that Spark would. */
export function analyze(plan: ParsedPlan, catalog: Catalog): LogicalPlan {
  const rules = { plan: analyzePlan, expression: resolveExpression };
  return analyzePlan(plan, { catalog, commonTables: new Map(), windows: new Map(), outer: undefined, rules });
}
