// DuckDB's own time zones resolve a repeated hour differently from Java, so regions go through a routine.
import type { DataType } from "../types/data-type.ts";
import { zoneNamed } from "../types/time-zone.ts";
import { routine } from "./routine.ts";
import { quote } from "./sql-text.ts";

/** What clocks in the zone show. Only a TIMESTAMP is an instant: other types stay as they are. */
export function wallClockSql(sql: string, type: DataType, timeZone: string): string {
  return type.kind === "timestamp" ? shift(sql, timeZone, "toWallClock") : sql;
}

/** The value of `type` for a wall-clock time in the zone. */
export function instantSql(sql: string, type: DataType, timeZone: string): string {
  return type.kind === "timestamp" ? shift(sql, timeZone, "toInstant") : sql;
}

function shift(sql: string, timeZone: string, direction: "toWallClock" | "toInstant"): string {
  const { fixed } = zoneNamed(timeZone);
  if (fixed === undefined) return `make_timestamp(${routine(direction, sql, quote(timeZone))})`;
  return fixed === 0 ? sql : `(${sql} ${direction === "toWallClock" ? "+" : "-"} to_microseconds(${fixed * 1e6}))`;
}
