import type { Split } from "../../../executor/kernel.ts";
import type { Batch, Batches } from "../batch.ts";
import type { Context } from "../context.ts";
import type { Operator } from "../steps.ts";
import { aggregate } from "./aggregate.ts";
import { concat, local, parent, range, scan, shuffle, values } from "./inputs.ts";
import { join } from "./join.ts";
import { limit, tail, topN } from "./limit.ts";
import { rowState, sample, udf } from "./per-row.ts";
import type { Scope } from "./scope.ts";
import { expand, filter, generate, project } from "./select.ts";
import { sort } from "./sort.ts";
import { window } from "./window.ts";

type Run<Kind> = (operator: Extract<Operator, { kind: Kind }>, scope: Scope) => Batches;

const OPERATORS: { readonly [Kind in Operator["kind"]]: Run<Kind> } = {
  parent,
  shuffle,
  broadcast: ({ data }, { context }) => context.task.broadcast<Batch>(data),
  values,
  range,
  local,
  scan,
  concat,
  project,
  filter,
  generate,
  expand,
  aggregate,
  sort,
  join,
  window,
  limit,
  tail,
  topN,
  sample,
  rowState,
  udf,
};

export function runOperator(root: Operator, context: Context, split: Split, timeZone: string): Batches {
  const run = (operator: Operator): Batches => (OPERATORS[operator.kind] as Run<Operator["kind"]>)(operator, scope);
  const scope: Scope = { context, split, timeZone, run };
  return run(root);
}
