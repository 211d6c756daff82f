import { BOOLEAN, DOUBLE, INTEGER, LONG } from "../types/data-type.ts";
import type { Column, Join, Operator } from "./steps.ts";

const STATE_TYPES = { rand: DOUBLE, randn: DOUBLE, increasingId: LONG, partitionId: INTEGER };

function joinColumns({ type, left, right, exists = "_exists" }: Join): readonly Column[] {
  switch (type) {
    case "leftSemi":
    case "leftAnti":
    case "nullAwareAnti":
      return columnsOf(left);
    case "existence":
      return [...columnsOf(left), { name: exists, type: BOOLEAN }];
    default:
      return [...columnsOf(left), ...columnsOf(right)];
  }
}

/** The columns that an operator gives. */
export function columnsOf(operator: Operator): readonly Column[] {
  if ("columns" in operator) return operator.columns;
  switch (operator.kind) {
    case "range":
      return [{ name: operator.name, type: LONG }];
    case "aggregate":
      return [...operator.keys, ...operator.aggregates];
    case "join":
      return joinColumns(operator);
    case "window":
      return [...columnsOf(operator.input), ...operator.functions];
    case "rowState":
      return [
        ...columnsOf(operator.input),
        ...operator.states.map(({ name, kind }) => ({ name, type: STATE_TYPES[kind] })),
      ];
    case "udf":
      return [...columnsOf(operator.input), ...operator.calls];
    default:
      return columnsOf(operator.input);
  }
}
