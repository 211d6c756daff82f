import { SparkError } from "../../errors.ts";
import { literal } from "../tree/builders.ts";
import { literalName, shownAs } from "../tree/column-name.ts";
import type { Expression } from "../tree/expression.ts";
import type { DatetimeLiteral } from "../tree/parsed-expression.ts";
import { sqlTypeName } from "../types/data-type.ts";
import { dateText, parseDate, parseTimestamp, timestampText } from "../types/datetime-text.ts";

const DAYS_FROM_TODAY = new Map([
  ["yesterday", -1],
  ["today", 0],
  ["tomorrow", 1],
]);

export function datetimeLiteral({ type, text, position }: DatetimeLiteral, timeZone: string): Expression {
  const spelled = specialValue(text.trim().toLowerCase(), timeZone) ?? text;
  const value =
    type.kind === "date" ? parseDate(spelled) : parseTimestamp(spelled, type.kind === "timestamp" ? timeZone : null);
  if (value === undefined) {
    const message = `The value of the typed literal "${sqlTypeName(type)}" is invalid: '${text}'.`;
    throw new SparkError("INVALID_TYPED_LITERAL", message, { name: "ParseException", position });
  }
  const constant = literal(value, type);
  return shownAs(constant, literalName(constant, timeZone));
}

function specialValue(word: string, timeZone: string): string | undefined {
  if (word === "epoch") return "1970-01-01 00:00:00Z";
  const days = DAYS_FROM_TODAY.get(word);
  if (days === undefined && word !== "now") return undefined;
  const now = timestampText(BigInt(Date.now()) * 1000n, timeZone);
  return days === undefined ? now : dateText((parseDate(now) ?? 0) + days);
}
