import type { DataType } from "../types/data-type.ts";
import { typed } from "./sql-text.ts";

export interface CastOptions {
  readonly timeZone: string;
  /** "try" gives NULL where "ansi", the default, fails. */
  readonly mode?: "ansi" | "try";
}

/** Spark's CAST, for a pair of types that `canCast` allows. */
export function castSql(sql: string, from: DataType, to: DataType, _options: CastOptions): string {
  return from === to ? sql : typed(sql, to);
}
