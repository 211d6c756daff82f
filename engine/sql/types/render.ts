import type { DataType } from "./data-type.ts";
import { dateText, timestampText } from "./datetime-text.ts";
import { decimalText } from "./decimal.ts";
import { calendarIntervalText, intervalText } from "./interval-text.ts";
import { doubleText, floatText } from "./number-text.ts";
import type { Value } from "./value.ts";

export interface RenderOptions {
  readonly timeZone: string;
  /** "show" writes a null as NULL and bytes in hexadecimal. "cast" is the default. */
  readonly style?: "cast" | "show";
}

/** A value as CAST AS STRING or `show()` writes it. */
export function renderValue(value: Value, type: DataType, options: RenderOptions): string {
  if (value === null) return options.style === "show" ? "NULL" : "null";
  if (value instanceof Uint8Array) return renderBytes(value, options);
  if (typeof value === "object") return renderNested(value, type, options);
  if (typeof value === "string" || typeof value === "boolean") return String(value);
  switch (type.kind) {
    case "float":
      return floatText(Number(value));
    case "double":
      return doubleText(Number(value));
    case "decimal":
      return decimalText(BigInt(value), type.scale);
    case "date":
      return dateText(Number(value));
    case "timestamp":
    case "timestampNtz":
      return timestampText(BigInt(value), type.kind === "timestamp" ? options.timeZone : null);
    case "yearMonthInterval":
    case "dayTimeInterval":
      return intervalText(value, type);
    default:
      return String(value);
  }
}

function renderBytes(bytes: Uint8Array, { style }: RenderOptions): string {
  if (style !== "show") return Buffer.from(bytes).toString();
  return `[${Array.from(bytes, (byte) => byte.toString(16).toUpperCase().padStart(2, "0")).join(" ")}]`;
}

function renderNested(items: readonly Value[], type: DataType, options: RenderOptions): string {
  const render = (value: Value | undefined, of: DataType): string => renderValue(value ?? null, of, options);
  switch (type.kind) {
    case "array":
      return `[${items.map((item) => render(item, type.element)).join(", ")}]`;
    case "map": {
      const pairs = items as readonly (readonly Value[])[];
      return `{${pairs.map(([key, value]) => `${render(key, type.key)} -> ${render(value, type.value)}`).join(", ")}}`;
    }
    case "struct":
      return `{${type.fields.map((field, index) => render(items[index], field.type)).join(", ")}}`;
    default:
      return calendarIntervalText(...(items as readonly [number, number, bigint]));
  }
}
