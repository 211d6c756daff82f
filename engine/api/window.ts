import { illegalArgument } from "../errors.ts";
import { intLiteral, literal } from "../sql/tree/builders.ts";
import type { FrameBound } from "../sql/tree/expression.ts";
import type { ParsedExpression, WindowSpec as ParsedWindow } from "../sql/tree/parsed-expression.ts";
import { LONG } from "../sql/types/data-type.ts";
import { type ColumnOrName, toExpression, toSortOrder } from "./column.ts";

type Columns = readonly (ColumnOrName | readonly ColumnOrName[])[];

/** The partitioning, order and frame that a window function sees. Start one from `Window`. */
export class WindowSpec {
  constructor(readonly spec: ParsedWindow) {}

  partitionBy(...cols: Columns): WindowSpec {
    return new WindowSpec({ ...this.spec, partitionBy: cols.flat().map(toExpression) });
  }

  orderBy(...cols: Columns): WindowSpec {
    return new WindowSpec({ ...this.spec, orderBy: cols.flat().map(toSortOrder) });
  }

  /** A frame of rows, counted from the current one: -1 is the row before it. Both ends are included. */
  rowsBetween(start: number, end: number): WindowSpec {
    return new WindowSpec({ ...this.spec, frame: { unit: "rows", start: bound(start), end: bound(end) } });
  }

  /** A frame of the rows whose ordering value is within these distances of the current row's. */
  rangeBetween(start: number, end: number): WindowSpec {
    return new WindowSpec({ ...this.spec, frame: { unit: "range", start: bound(start), end: bound(end) } });
  }
}

function bound(offset: number): FrameBound<ParsedExpression> {
  if (offset <= Number.MIN_SAFE_INTEGER) return { kind: "unboundedPreceding" };
  if (offset >= Number.MAX_SAFE_INTEGER) return { kind: "unboundedFollowing" };
  if (!Number.isInteger(offset)) throw illegalArgument(`A frame's bound must be a whole number, but got ${offset}.`);
  if (offset === 0) return { kind: "currentRow" };
  const size = Math.abs(offset);
  return {
    kind: offset < 0 ? "preceding" : "following",
    offset: size === (size | 0) ? intLiteral(size) : literal(BigInt(size), LONG),
  };
}

const WHOLE = new WindowSpec({ partitionBy: [], orderBy: [] });

/** Starts a window: `F.rank().over(Window.partitionBy("team").orderBy("pay"))`. */
export const Window = {
  unboundedPreceding: -Infinity,
  unboundedFollowing: Infinity,
  currentRow: 0,
  partitionBy: (...cols: Columns): WindowSpec => WHOLE.partitionBy(...cols),
  orderBy: (...cols: Columns): WindowSpec => WHOLE.orderBy(...cols),
  rowsBetween: (start: number, end: number): WindowSpec => WHOLE.rowsBetween(start, end),
  rangeBetween: (start: number, end: number): WindowSpec => WHOLE.rangeBetween(start, end),
} as const;
