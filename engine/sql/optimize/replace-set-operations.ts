// Turns DISTINCT, dropDuplicates, INTERSECT and EXCEPT into aggregates and joins, and flattens unions.
import { alias, call, intLiteral, literal, newAttribute, predicate, toAttribute } from "../tree/builders.ts";
import type { Expression } from "../tree/expression.ts";
import { distinctById, idsOf } from "../tree/expressions.ts";
import { outputOf } from "../tree/output.ts";
import type { Deduplicate, LogicalPlan, SetOperation } from "../tree/plan.ts";
import { transformPlanUp } from "../tree/plans.ts";
import { LONG } from "../types/data-type.ts";
import { aggregate, filter, join, project } from "./build.ts";
import { aggregateCall, builtin } from "./functions.ts";

export function replaceSetOperations(plan: LogicalPlan): LogicalPlan {
  return transformPlanUp(plan, (node) => {
    switch (node.kind) {
      case "distinct":
        return distinct(node.child);
      case "deduplicate":
        return keepFirstRows(node);
      case "intersect":
      case "except":
        return node.all ? countCopies(node) : distinct(matchRows(node));
      case "union":
        return {
          ...node,
          children: node.children.flatMap((child) => (child.kind === "union" ? child.children : child)),
        };
      default:
        return node;
    }
  });
}

function distinct(child: LogicalPlan): LogicalPlan {
  return keepFirstRows({ kind: "deduplicate", child, keys: outputOf(child) });
}

function keepFirstRows({ child, keys }: Deduplicate): LogicalPlan {
  const keyIds = idsOf(keys);
  const list = outputOf(child).map((column) =>
    keyIds.has(column.id) ? column : alias(aggregateCall("first", column), column.name, column.id),
  );
  // Without a key, an aggregate would give a row even for no input.
  return aggregate(child, keys.length === 0 ? [intLiteral(1)] : distinctById(keys), list);
}

function matchRows({ kind, left, right }: SetOperation): LogicalPlan {
  const others = outputOf(right);
  const sameRow = outputOf(left).map((column, index) => predicate("<=>", column, others[index]!));
  return join(left, right, kind === "intersect" ? "leftSemi" : "leftAnti", sameRow);
}

/** Counts each row's copies on both sides, and writes it as many times as the result has it. */
function countCopies({ kind, left, right }: SetOperation): LogicalPlan {
  const number = (value: bigint): Expression => literal(value, LONG);
  const marked = (side: LogicalPlan, inLeft: bigint): LogicalPlan =>
    project(side, [alias(number(inLeft), "vcol1"), alias(number(1n - inLeft), "vcol2"), ...outputOf(side)]);
  const both: LogicalPlan = { kind: "union", children: [marked(left, 1n), marked(right, 0n)] };
  const columns = outputOf(both).slice(2);
  const counts = outputOf(both)
    .slice(0, 2)
    .map((mark) => aggregateCall("sum", mark));
  const copies = alias(call(kind === "intersect" ? "least" : "-", counts, LONG), "copies");
  const counted = aggregate(both, distinctById(columns), [...distinctById(columns), copies]);
  const repeated: LogicalPlan = {
    kind: "generate",
    child: filter(counted, [predicate(">", toAttribute(copies), number(0n))]),
    generator: "explode",
    args: [builtin("sequence", number(1n), toAttribute(copies))],
    outer: false,
    generatorOutput: [newAttribute("copy", LONG, false)],
  };
  return project(repeated, columns);
}
