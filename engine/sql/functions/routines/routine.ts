import type { DataType } from "../../types/data-type.ts";
import { memoize } from "../../types/memoize.ts";
import type { Value } from "../../types/value.ts";
import type { ResultKind } from "../native/write-vector.ts";

/** JavaScript that generated SQL calls for each row, where DuckDB cannot give Spark's answer. */
export interface Routine {
  readonly gives: ResultKind;
  /** Its arguments are `Value`s. If one is null, so is the result, without a call. `undefined` counts as null. */
  readonly run: (...args: never[]) => Value | undefined;
}

export function giving(gives: ResultKind, run: Routine["run"]): Routine {
  return { gives, run };
}

/** Reads a type that was passed by `typeArgument`. */
export const typeFrom = memoize((json) => JSON.parse(json) as DataType);
