// DuckDB reads more spellings than Spark does, and fewer. It gets the plain ones, and a routine gets the rest.
import { type DataType, INTEGER } from "../types/data-type.ts";
import { duckType } from "../types/duck-type.ts";
import { routine, typeArgument } from "./routine.ts";
import { ifElse, quote, share, struct, typed, unlessNull } from "./sql-text.ts";
import { instantSql } from "./time-zone.ts";

const PLAIN_NUMBER = String.raw`-?\d{1,30}(\.\d{1,30})?`;
const PLAIN_DATE = String.raw`[1-9]\d{3}-\d\d-\d\d`;
const PLAIN_TIMESTAMP = String.raw`${PLAIN_DATE}([ T]([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d{1,6})?)?`;

export function fromStringSql(sql: string, to: DataType, timeZone: string, strict: boolean): string {
  if (to.kind === "binary") return `encode(${sql})`;
  return share([sql], (text) => {
    const args = [text, typeArgument(to), quote(timeZone), strict];
    const native = `TRY_CAST(${text} AS ${duckType(to)})`;
    const either = (pattern: string, plain: string, exact: string): string =>
      `coalesce(${ifElse(`regexp_full_match(${text}, '${pattern}')`, plain)}, ${typed(exact, to)})`;
    switch (to.kind) {
      case "boolean":
        return `CASE ${text} WHEN 'true' THEN true WHEN 'false' THEN false ELSE ${routine("parseBoolean", ...args)} END`;
      case "float":
      case "double":
        return either(PLAIN_NUMBER, native, routine("parseDouble", ...args));
      case "decimal":
        return either(PLAIN_NUMBER, native, routine("parseDecimal", ...args));
      case "date":
        return either(PLAIN_DATE, native, `DATE '1970-01-01' + ${typed(routine("parseLong", ...args), INTEGER)}`);
      case "timestamp":
      case "timestampNtz":
        return either(
          PLAIN_TIMESTAMP,
          instantSql(native, to, timeZone),
          `make_timestamp(${routine("parseLong", ...args)})`,
        );
      case "yearMonthInterval":
      case "dayTimeInterval":
        return typed(routine("parseLong", ...args), to);
      case "calendarInterval":
        return share([routine("calendarInterval", text, strict)], (parts) =>
          typed(unlessNull([parts], struct([1, 2, 3].map((place) => `${parts}[${place}]`))), to),
        );
      default:
        return either(String.raw`-?\d+`, native, routine("parseLong", ...args));
    }
  });
}
