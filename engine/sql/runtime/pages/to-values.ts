// Pages as JavaScript values.
//
// | Type | Value |
// | --- | --- |
// | BIGINT, day-time interval (microseconds) | a number if it is a safe integer, else a bigint |
// | other numbers, year-month interval (months) | a number |
// | DECIMAL | every digit, as text: "12.50" |
// | DATE | "2024-01-31" |
// | TIMESTAMP | the instant in UTC: "2024-01-31T12:00:00.123456Z" |
// | TIMESTAMP_NTZ | "2024-01-31T12:00:00.123456" |
// | BINARY | a Uint8Array |
// | ARRAY, MAP, STRUCT | an array, a Map, a plain object |
// | calendar interval | { months, days, microseconds } |
import { type DataType, type DecimalType, INTEGER, LONG } from "../../types/data-type.ts";
import { dateText, timestampText } from "../../types/datetime-text.ts";
import { decimalText } from "../../types/decimal.ts";
import { toObjects } from "../results.ts";
import { bufferOf, INLINE_BYTES, textAt, type Vector, viewOf, words } from "./page.ts";

export const CALENDAR_INTERVAL_FIELDS = [
  { name: "months", type: INTEGER },
  { name: "days", type: INTEGER },
  { name: "microseconds", type: LONG },
];

/** The upper word of a safe integer is within this. */
const SAFE_HIGH = 2 ** 21 - 1;

function each({ length, nulls }: Vector, read: (row: number) => unknown): unknown[] {
  const values: unknown[] = [];
  for (let row = 0; row < length; row++) values.push(nulls !== null && nulls[row] === 1 ? null : read(row));
  return values;
}

function longs(vector: Vector): unknown[] {
  const slots = words(vector.slots);
  const view = viewOf(vector.slots);
  return each(vector, (row) => {
    const high = slots[row * 2 + 1]!;
    const value = high * 2 ** 32 + (slots[row * 2]! >>> 0);
    return Math.abs(high) <= SAFE_HIGH || Number.isSafeInteger(value) ? value : view.getBigInt64(row * 8, true);
  });
}

function decimals(vector: Vector, { scale }: DecimalType): unknown[] {
  const view = viewOf(vector.slots);
  const { width } = vector.shape;
  function unscaled(at: number): bigint {
    if (width === 2) return BigInt(view.getInt16(at, true));
    if (width === 4) return BigInt(view.getInt32(at, true));
    if (width === 8) return view.getBigInt64(at, true);
    return (view.getBigInt64(at + 8, true) << 64n) | view.getBigUint64(at, true);
  }
  return each(vector, (row) => decimalText(unscaled(row * width), scale));
}

function strings(vector: Vector): unknown[] {
  const slots = words(vector.slots);
  const inline = bufferOf(vector.slots);
  const heap = bufferOf(vector.heap);
  // Cutting one decoded string is several times faster than decoding each, and right wherever all is ASCII.
  const inlineText = inline.toString("latin1");
  const heapText = heap.length < 2 ** 24 ? heap.toString("utf8") : "";
  return each(vector, (row) => {
    const length = slots[row * 4]!;
    if (length > INLINE_BYTES) {
      const start = slots[row * 4 + 2]!;
      if (heapText.length === heap.length) return heapText.slice(start, start + length);
      return heap.toString("utf8", start, start + length);
    }
    const start = row * 16 + 4;
    const isAscii = ((slots[row * 4 + 1]! | slots[row * 4 + 2]! | slots[row * 4 + 3]!) & 0x80808080) === 0;
    return isAscii ? inlineText.slice(start, start + length) : inline.toString("utf8", start, start + length);
  });
}

function lists<T>(vector: Vector, elements: readonly T[], make: (elements: T[]) => unknown): unknown[] {
  const slots = words(vector.slots);
  return each(vector, (row) => make(elements.slice(slots[row * 4], slots[row * 4]! + slots[row * 4 + 2]!)));
}

function structs(vector: Vector, fields: readonly { name: string; type: DataType }[]): unknown[] {
  const columns = fields.map(({ type }, index) => toValues(vector.children[index]!, type));
  const names = fields.map(({ name }) => name);
  const objects = toObjects([{ rows: vector.length, columns }], names);
  return each(vector, (row) => objects[row]);
}

export function toValues(vector: Vector, type: DataType): unknown[] {
  const view = viewOf(vector.slots);
  switch (type.kind) {
    case "null":
      return each(vector, () => null);
    case "boolean":
      return each(vector, (row) => view.getUint8(row) !== 0);
    case "byte":
      return each(vector, (row) => view.getInt8(row));
    case "short":
      return each(vector, (row) => view.getInt16(row * 2, true));
    case "integer":
    case "yearMonthInterval":
      return each(vector, (row) => view.getInt32(row * 4, true));
    case "long":
    case "dayTimeInterval":
      return longs(vector);
    case "float":
      return each(vector, (row) => view.getFloat32(row * 4, true));
    case "double":
      return each(vector, (row) => view.getFloat64(row * 8, true));
    case "decimal":
      return decimals(vector, type);
    case "string":
      return strings(vector);
    case "binary": {
      const slots = words(vector.slots);
      return each(vector, (row) => textAt(vector, slots, row).slice());
    }
    case "date":
      return each(vector, (row) => dateText(view.getInt32(row * 4, true)));
    case "timestamp":
    case "timestampNtz": {
      const zone = type.kind === "timestamp" ? "Z" : "";
      return each(vector, (row) => timestampText(view.getBigInt64(row * 8, true), null).replace(" ", "T") + zone);
    }
    case "calendarInterval":
      return structs(vector, CALENDAR_INTERVAL_FIELDS);
    case "array":
      return lists(vector, toValues(vector.children[0]!, type.element), (elements) => elements);
    case "map": {
      const [keys, values] = vector.children[0]!.children;
      const mapped = toValues(values!, type.value);
      const entries = toValues(keys!, type.key).map((key, index) => [key, mapped[index]] as const);
      return lists(vector, entries, (pairs) => new Map(pairs));
    }
    case "struct":
      return structs(vector, type.fields);
  }
}
