import type { DataType } from "../types/data-type.ts";
import { fieldOf } from "./sql-text.ts";

export interface HashInput {
  readonly sql: string;
  readonly type: DataType;
}

/** Spark's `hash`: an INTEGER that is never null. */
export function murmur3Sql(inputs: readonly HashInput[]): string {
  return `spark_murmur3(${inputs.flatMap(hashedValues).join(", ")})`;
}

export function xxhash64Sql(inputs: readonly HashInput[]): string {
  return `spark_xxhash64(${inputs.flatMap(hashedValues).join(", ")})`;
}

function hashedValues({ sql, type }: HashInput): string[] {
  return type.kind === "calendarInterval" ? [2, 1, 0].map((index) => fieldOf(sql, index)) : [sql];
}
