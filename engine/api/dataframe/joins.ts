import { illegalArgument } from "../../errors.ts";
import { analysisError } from "../../sql/analyze/errors.ts";
import { fn } from "../../sql/tree/parsed-builders.ts";
import type { ParsedPlan } from "../../sql/tree/parsed-plan.ts";
import type { JoinType } from "../../sql/tree/plan.ts";
import { isColumn, type Column } from "../column.ts";
import { listOf } from "./arguments.ts";

const JOIN_TYPES = {
  inner: "inner",
  cross: "cross",
  outer: "fullOuter",
  full: "fullOuter",
  fullouter: "fullOuter",
  full_outer: "fullOuter",
  left: "leftOuter",
  leftouter: "leftOuter",
  left_outer: "leftOuter",
  right: "rightOuter",
  rightouter: "rightOuter",
  right_outer: "rightOuter",
  semi: "leftSemi",
  leftsemi: "leftSemi",
  left_semi: "leftSemi",
  anti: "leftAnti",
  leftanti: "leftAnti",
  left_anti: "leftAnti",
} as const satisfies Record<string, JoinType>;

export type JoinHow = keyof typeof JOIN_TYPES;

/** The names of columns that both sides have, or conditions that must all hold. */
export type JoinOn = string | readonly string[] | Column | readonly Column[];

export interface JoinOptions {
  readonly on?: JoinOn;
  readonly how?: JoinHow;
}

export function joinPlan(left: ParsedPlan, right: ParsedPlan, { on = [], how = "inner" }: JoinOptions): ParsedPlan {
  const name = how.toLowerCase();
  if (!Object.hasOwn(JOIN_TYPES, name)) {
    const known = Object.keys(JOIN_TYPES).join("', '");
    throw analysisError(
      "UNSUPPORTED_JOIN_TYPE",
      `Unsupported join type '${how}'. Supported join types include: '${known}'.`,
    );
  }
  const join = { kind: "join", joinType: JOIN_TYPES[name as JoinHow], left, right } as const;
  const keys = listOf<string | Column>(on);
  if (keys.length === 0) return join;
  if (keys.every((key) => typeof key === "string")) return { ...join, using: keys };
  if (!keys.every(isColumn)) {
    throw illegalArgument('Join on column names, or on Columns such as a.col("id").equalTo(b.col("id")).');
  }
  return { ...join, condition: keys.map((key) => key.expression).reduce((all, next) => fn("and", all, next)) };
}
