import { illegalArgument } from "../../errors.ts";
import { newAttribute } from "../../sql/tree/builders.ts";
import { analyzed } from "../../sql/tree/parsed-builders.ts";
import type { ParsedPlan } from "../../sql/tree/parsed-plan.ts";
import { LONG } from "../../sql/types/data-type.ts";
import { partitionCount } from "../rdd/arguments.ts";

export type Bound = number | bigint;

export interface RangeOptions {
  readonly start?: Bound;
  readonly end?: Bound;
  readonly step?: Bound;
  readonly numPartitions?: number;
}

export function rangePlan({ start, end, step = 1, numPartitions }: RangeOptions): ParsedPlan {
  if (long(step, "step") === 0n) throw illegalArgument("The step of a range cannot be 0.");
  return analyzed({
    kind: "range",
    start: end === undefined ? 0n : long(start ?? 0, "start"),
    end: long(end ?? start, "end"),
    step: long(step, "step"),
    numSlices: numPartitions === undefined ? undefined : partitionCount(numPartitions),
    output: [newAttribute("id", LONG, false)],
  });
}

function long(value: Bound | undefined, name: string): bigint {
  const whole = typeof value === "bigint" || Number.isInteger(value) ? BigInt(value!) : undefined;
  if (whole !== undefined && BigInt.asIntN(64, whole) === whole) return whole;
  throw illegalArgument(`The ${name} of a range must be a whole number that fits a BIGINT, but is ${value}.`);
}
