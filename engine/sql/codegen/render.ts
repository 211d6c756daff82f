import { type DataType, isIntegral } from "../types/data-type.ts";
import type { RenderOptions } from "../types/render.ts";
import { routine, typeArgument } from "./routine.ts";
import { ifElse, quote, share } from "./sql-text.ts";
import { wallClockSql } from "./time-zone.ts";

/** A value as CAST AS STRING or `show()` writes it, or null for a null. DuckDB writes those that it writes alike. */
export function renderSql(sql: string, type: DataType, { timeZone, style = "cast" }: RenderOptions): string {
  if (type.kind === "string") return sql;
  const native = (value: string): string => `CAST(${value} AS VARCHAR)`;
  const hasWholeDigits = type.kind === "decimal" && type.precision > type.scale;
  if (isIntegral(type) || type.kind === "boolean" || type.kind === "null" || hasWholeDigits) return native(sql);
  return share([sql], (value) => {
    const exact = routine("render", value, typeArgument(type), quote(timeZone), quote(style));
    switch (type.kind) {
      case "float":
      case "double":
        return ifElse(`abs(${value}) BETWEEN 0.0011 AND 9999999`, native(value), exact);
      case "date":
      case "timestamp":
      case "timestampNtz":
        return ifElse(
          `${value} BETWEEN '0001-01-02' AND '9999-12-30'`,
          native(wallClockSql(value, type, timeZone)),
          exact,
        );
      default:
        return exact;
    }
  });
}
