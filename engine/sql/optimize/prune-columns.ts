// Drops every column that nothing above needs. A plan's own output stays as it is.
import type { Expression } from "../tree/expression.ts";
import { distinctById, idsOf, nodesOfKind } from "../tree/expressions.ts";
import { outputOf } from "../tree/output.ts";
import type { LogicalPlan } from "../tree/plan.ts";
import { expressionsOf, mapChildPlans } from "../tree/plans.ts";
import { project } from "./build.ts";

type Ids = ReadonlySet<number>;

export function pruneColumns(plan: LogicalPlan): LogicalPlan {
  return project(prune(plan, idsOf(outputOf(plan))), outputOf(plan));
}

/** Gives at least the needed columns. */
function prune(plan: LogicalPlan, needed: Ids): LogicalPlan {
  const isNeeded = ({ id }: { id: number }): boolean => needed.has(id);
  const neededAt = (): number[] => outputOf(plan).flatMap((column, index) => (isNeeded(column) ? index : []));
  switch (plan.kind) {
    case "project": {
      const list = distinctById(plan.list.filter(isNeeded));
      return project(prune(plan.child, withColumnsOf(list)), list);
    }
    case "filter":
      return { ...plan, child: prune(plan.child, withColumnsOf([plan.condition], needed)) };
    case "aggregate": {
      const list = distinctById(plan.list.filter(isNeeded));
      return { ...plan, list, child: narrow(plan.child, withColumnsOf([...plan.grouping, ...list])) };
    }
    case "window": {
      const list = plan.list.filter(isNeeded);
      if (list.length === 0) return prune(plan.child, needed);
      return { ...plan, list, child: narrow(plan.child, withColumnsOf(list, needed)) };
    }
    case "expand": {
      const positions = neededAt();
      const projections = plan.projections.map((row) => pick(row, positions));
      const child = narrow(plan.child, withColumnsOf(projections.flat()));
      return { ...plan, projections, output: pick(plan.output, positions), child };
    }
    case "union": {
      const positions = neededAt();
      const children = plan.children.map((child) => {
        const columns = pick(outputOf(child), positions);
        return project(prune(child, idsOf(columns)), columns);
      });
      return { ...plan, children };
    }
    default: {
      const below = withColumnsOf(expressionsOf(plan), needed);
      return mapChildPlans(plan, (child) => narrow(child, below));
    }
  }
}

/** Gives just the needed columns. */
function narrow(plan: LogicalPlan, needed: Ids): LogicalPlan {
  const pruned = prune(plan, needed);
  return project(pruned, distinctById(outputOf(pruned).filter(({ id }) => needed.has(id))));
}

function withColumnsOf(expressions: readonly Expression[], ids: Ids = new Set()): Ids {
  const all = new Set(ids);
  for (const { id } of nodesOfKind(expressions, "attribute")) all.add(id);
  return all;
}

function pick<T>(items: readonly T[], positions: readonly number[]): T[] {
  return positions.map((position) => items[position]!);
}
