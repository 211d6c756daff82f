// SQL that reads a value from its text in a file. These rules are stricter than CAST's: " 1" is no integer.
import { castSql } from "../sql/codegen/cast.ts";
import { parseDatetimeSql } from "../sql/codegen/datetime-pattern.ts";
import { ifElse, quote, typed } from "../sql/codegen/sql-text.ts";
import { STRING, type DataType } from "../sql/types/data-type.ts";
import { duckType } from "../sql/types/duck-type.ts";

export interface TextFormats {
  readonly nanValue: string;
  readonly positiveInf: string;
  readonly negativeInf: string;
  readonly dateFormat: string | undefined;
  readonly timestampFormat: string | undefined;
  readonly timestampNtzFormat: string | undefined;
  /** The session's, if left out. */
  readonly timeZone: string | undefined;
}

const NUMBER = String.raw`[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?`;
const DAY = String.raw`\d{4}-\d\d-\d\d`;
const DAY_AND_TIME = String.raw`${DAY}[ T]([01]\d|2[0-3]):\d\d:[0-5]\d(\.\d{1,6})?`;

/** Gives null where the column `text` does not hold a value of the type. */
export function parseText(text: string, type: DataType, formats: TextFormats, sessionZone: string): string {
  const timeZone = formats.timeZone ?? sessionZone;
  const matches = (pattern: string, value = text): string => `regexp_full_match(${value}, ${quote(pattern)})`;
  const duckCast = (value = text): string => `TRY_CAST(${value} AS ${duckType(type)})`;
  const sparkCast = (): string => castSql(text, STRING, type, { timeZone, mode: "try" });
  const byPattern = (pattern: string): string => parseDatetimeSql(text, type, pattern, { timeZone, mode: "try" });
  switch (type.kind) {
    case "string":
      return text;
    case "binary":
      return `encode(${text})`;
    case "boolean":
      return `CASE lower(${text}) WHEN 'true' THEN true WHEN 'false' THEN false END`;
    case "byte":
    case "short":
    case "integer":
    case "long":
      return ifElse(matches(String.raw`[+-]?\d+`), duckCast());
    case "float":
    case "double":
      return `CASE WHEN ${matches(NUMBER)} THEN ${duckCast()}
        WHEN ${text} = ${quote(formats.nanValue)} THEN ${typed("'NaN'", type)}
        WHEN ${text} = ${quote(formats.positiveInf)} THEN ${typed("'Infinity'", type)}
        WHEN ${text} = ${quote(formats.negativeInf)} THEN ${typed("'-Infinity'", type)}
        WHEN ${matches(String.raw`\s*[+-]?(NaN|Infinity)\s*`)} THEN ${duckCast()}
        WHEN ${matches(String.raw`\s*${NUMBER}[dDfF]?\s*`)} THEN ${duckCast(`rtrim(${text}, 'dDfF \t')`)} END`;
    case "decimal": {
      const ungrouped = `replace(${text}, ',', '')`;
      return ifElse(matches(NUMBER, ungrouped), duckCast(ungrouped));
    }
    case "date":
      if (formats.dateFormat !== undefined) return byPattern(formats.dateFormat);
      return ifElse(matches(DAY), duckCast(), sparkCast());
    case "timestamp":
      if (formats.timestampFormat !== undefined) return byPattern(formats.timestampFormat);
      return timeZone === "UTC" ? ifElse(matches(`${DAY_AND_TIME}Z?`), duckCast(), sparkCast()) : sparkCast();
    case "timestampNtz": {
      if (formats.timestampNtzFormat !== undefined) return byPattern(formats.timestampNtzFormat);
      const hasNoZone = `NOT regexp_matches(${text}, ':.*[^0-9:. ]')`;
      return ifElse(matches(DAY_AND_TIME), duckCast(), ifElse(hasNoZone, sparkCast()));
    }
    default:
      return typed("NULL", type);
  }
}
