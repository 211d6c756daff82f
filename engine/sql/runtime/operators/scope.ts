import type { Split } from "../../../executor/kernel.ts";
import type { Batches } from "../batch.ts";
import type { Context } from "../context.ts";
import type { Operator } from "../steps.ts";

/** One partition of one node, as its operators see it. */
export interface Scope {
  readonly context: Context;
  readonly split: Split;
  readonly timeZone: string;
  /** Starts an input. Nothing happens until its first batch is asked for. */
  readonly run: (operator: Operator) => Batches;
}
