// JavaScript values as pages. It takes every form that to-values.ts gives, and also `undefined` for
// null, a Date for a date or a timestamp, a number or a bigint for a decimal, a number or a boolean for a
// string, a plain object for a map and an array for a struct.
import { inspect, types as is } from "node:util";
import { SparkError } from "../../../errors.ts";
import { type DataType, type DecimalType, type MapType, NULL, sqlTypeName } from "../../types/data-type.ts";
import { parseDate, parseTimestamp } from "../../types/datetime-text.ts";
import { parseDecimal, rescale } from "../../types/decimal.ts";
import { bufferOf, INLINE_BYTES, NO_BYTES, type Page, PAGE_ROWS, shapeOf, type Vector, viewOf, words } from "./page.ts";
import { CALENDAR_INTERVAL_FIELDS } from "./to-values.ts";

const MILLIS_PER_DAY = 86_400_000;

function refuse(value: unknown, type: DataType): never {
  const shown = inspect(value, { depth: 1, maxStringLength: 60, maxArrayLength: 5, breakLength: Infinity });
  throw new SparkError("CANNOT_ACCEPT_OBJECT_IN_TYPE", `${sqlTypeName(type)} cannot hold the value ${shown}.`, {
    name: "SparkRuntimeException",
  });
}

function isNull(value: unknown): value is null | undefined {
  return value === null || value === undefined;
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === "[object Object]";
}

function toInteger(value: unknown, bits: number, type: DataType): number {
  const number = typeof value === "bigint" ? Number(value) : value;
  return typeof number === "number" && (number << (32 - bits)) >> (32 - bits) === number ? number : refuse(value, type);
}

function toDouble(value: unknown, type: DataType): number {
  return typeof value === "number" || typeof value === "bigint" ? Number(value) : refuse(value, type);
}

function writeLong(view: DataView, at: number, value: unknown, type: DataType): void {
  if (typeof value === "number" && Number.isInteger(value) && value >= -(2 ** 63) && value < 2 ** 63) {
    view.setInt32(at, value | 0, true);
    view.setInt32(at + 4, Math.floor(value / 2 ** 32), true);
  } else if (typeof value === "bigint" && BigInt.asIntN(64, value) === value) {
    view.setBigInt64(at, value, true);
  } else {
    refuse(value, type);
  }
}

function toUnscaled(value: unknown, type: DecimalType): bigint {
  const isNumeric = typeof value === "string" || typeof value === "number" || typeof value === "bigint";
  const parsed = (isNumeric ? parseDecimal(String(value)) : undefined) ?? refuse(value, type);
  const unscaled = rescale(parsed.unscaled, type.scale - parsed.scale);
  return (unscaled < 0n ? -unscaled : unscaled) < 10n ** BigInt(type.precision) ? unscaled : refuse(value, type);
}

function writeDecimal(view: DataView, at: number, width: number, unscaled: bigint): void {
  if (width === 2) view.setInt16(at, Number(unscaled), true);
  else if (width === 4) view.setInt32(at, Number(unscaled), true);
  else view.setBigInt64(at, unscaled, true);
  if (width === 16) view.setBigInt64(at + 8, unscaled >> 64n, true);
}

function millisOf(value: unknown, type: DataType): number {
  return is.isDate(value) && !Number.isNaN(value.getTime()) ? value.getTime() : refuse(value, type);
}

function toDays(value: unknown, type: DataType): number {
  if (typeof value === "string") return parseDate(value) ?? refuse(value, type);
  return Math.floor(millisOf(value, type) / MILLIS_PER_DAY);
}

function toMicros(value: unknown, type: DataType, timeZone: string | null): bigint {
  if (typeof value === "string") return parseTimestamp(value, timeZone) ?? refuse(value, type);
  return BigInt(millisOf(value, type)) * 1000n;
}

function writerOf(type: DataType, view: DataView, timeZone: string): (value: unknown, at: number) => void {
  switch (type.kind) {
    case "boolean":
      return (value, at) => view.setInt8(at, typeof value === "boolean" ? Number(value) : refuse(value, type));
    case "byte":
      return (value, at) => view.setInt8(at, toInteger(value, 8, type));
    case "short":
      return (value, at) => view.setInt16(at, toInteger(value, 16, type), true);
    case "integer":
    case "yearMonthInterval":
      return (value, at) => view.setInt32(at, toInteger(value, 32, type), true);
    case "long":
    case "dayTimeInterval":
      return (value, at) => writeLong(view, at, value, type);
    case "float":
      return (value, at) => view.setFloat32(at, toDouble(value, type), true);
    case "double":
      return (value, at) => view.setFloat64(at, toDouble(value, type), true);
    case "decimal": {
      const { width } = shapeOf(type);
      return (value, at) => writeDecimal(view, at, width, toUnscaled(value, type));
    }
    case "date":
      return (value, at) => view.setInt32(at, toDays(value, type), true);
    case "timestamp":
    case "timestampNtz":
      return (value, at) =>
        view.setBigInt64(at, toMicros(value, type, type.kind === "timestamp" ? timeZone : null), true);
    default:
      return (value) => refuse(value, type);
  }
}

function toText(value: unknown, type: DataType): string | Uint8Array {
  if (isNull(value)) return "";
  if (type.kind === "binary") return is.isUint8Array(value) ? value : refuse(value, type);
  if (typeof value === "string") return value;
  const isScalar = typeof value === "number" || typeof value === "bigint" || typeof value === "boolean";
  return isScalar ? String(value) : refuse(value, type);
}

/** Writes short ASCII into its slot without a call into Node. False if the text is anything else. */
function writeInline(slots: Uint8Array, row: number, text: string): boolean {
  if (text.length > INLINE_BYTES) return false;
  for (let at = 0; at < text.length; at++) if (text.charCodeAt(at) > 0x7f) return false;
  slots[row * 16] = text.length;
  for (let at = 0; at < text.length; at++) slots[row * 16 + 4 + at] = text.charCodeAt(at);
  return true;
}

/** Fills the slots, and gives the heap. */
function writeTexts(texts: readonly (string | Uint8Array)[], slots: Uint8Array): Uint8Array {
  const room = texts.reduce((sum, text) => sum + text.length * (typeof text === "string" ? 3 : 1), 0);
  const heap = Buffer.allocUnsafe(room);
  const slotWords = words(slots);
  let at = 0;
  texts.forEach((text, row) => {
    if (typeof text === "string" && writeInline(slots, row, text)) return;
    const length = typeof text === "string" ? heap.write(text, at) : bufferOf(text).copy(heap, at);
    slotWords[row * 4] = length;
    const inSlot = length > INLINE_BYTES ? 4 : length;
    for (let byte = 0; byte < inSlot; byte++) slots[row * 16 + 4 + byte] = heap[at + byte]!;
    if (length <= INLINE_BYTES) return;
    slotWords[row * 4 + 2] = at;
    at += length;
  });
  return new Uint8Array(heap.subarray(0, at));
}

/** Fills the slots, and gives all the elements. */
function flatten<T>(values: readonly unknown[], slots: Uint8Array, elementsOf: (value: unknown) => Iterable<T>): T[] {
  const slotWords = words(slots);
  const elements: T[] = [];
  values.forEach((value, row) => {
    if (isNull(value)) return;
    const start = elements.length;
    for (const element of elementsOf(value)) elements.push(element);
    if (elements.length === start) return;
    slotWords[row * 4] = start;
    slotWords[row * 4 + 2] = elements.length - start;
  });
  return elements;
}

function entriesOf(value: unknown, type: MapType): [unknown, unknown][] {
  const entries = is.isMap(value) ? [...value] : Object.entries(isRecord(value) ? value : refuse(value, type));
  if (entries.some(([key]) => isNull(key))) throw new SparkError("NULL_MAP_KEY", "Cannot use null as map key.");
  return entries;
}

/** The columns of rows that are arrays, by position, or objects, by name. */
export function toColumns(
  rows: readonly unknown[],
  names: readonly string[],
  onMisfit: (row: unknown) => never,
): unknown[][] {
  for (const row of rows) {
    if (Array.isArray(row) ? row.length !== names.length : !isNull(row) && !isRecord(row)) onMisfit(row);
  }
  return names.map((name, index) => {
    // An object that lacks a field such as "constructor" must not give the one it inherits.
    const mustBeOwn = name in Object.prototype;
    return rows.map((row) => {
      if (isNull(row)) return null;
      if (Array.isArray(row)) return row[index] as unknown;
      return mustBeOwn && !Object.hasOwn(row, name) ? null : (row as Record<string, unknown>)[name];
    });
  });
}

function childrenOf(values: readonly unknown[], type: DataType, slots: Uint8Array, timeZone: string): Vector[] {
  if (type.kind === "array") {
    const isList = (value: unknown): value is Iterable<unknown> => Array.isArray(value) || is.isTypedArray(value);
    const elements = flatten(values, slots, (value) => (isList(value) ? value : refuse(value, type)));
    return [fromValues(elements, type.element, timeZone)];
  }
  if (type.kind === "map") {
    const entries = flatten(values, slots, (value) => entriesOf(value, type));
    const fields = [type.key, type.value].map((inner, index) => ({ name: `${index}`, type: inner, nullable: true }));
    return [fromValues(entries, { kind: "struct", fields }, timeZone)];
  }
  const fields = type.kind === "struct" ? type.fields : CALENDAR_INTERVAL_FIELDS;
  const names = fields.map(({ name }) => name);
  const columns = toColumns(values, names, (row) => refuse(row, type));
  if (fields.length === 0)
    return [
      fromValues(
        Array.from(values, () => null),
        NULL,
        timeZone,
      ),
    ];
  return fields.map((member, index) => fromValues(columns[index]!, member.type, timeZone));
}

export function fromValues(values: readonly unknown[], type: DataType, timeZone: string): Vector {
  const shape = shapeOf(type);
  const { length } = values;
  const slots = new Uint8Array(length * shape.width);
  let nulls: Uint8Array | null = null;
  for (let row = 0; row < length; row++) if (isNull(values[row])) (nulls ??= new Uint8Array(length))[row] = 1;
  const vector = { shape, length, nulls, slots, heap: NO_BYTES, children: [] };
  if (shape.kind === "text") {
    const texts = Array.from(values, (value) => toText(value, type));
    return { ...vector, heap: writeTexts(texts, slots) };
  }
  if (shape.kind !== "fixed") return { ...vector, children: childrenOf(values, type, slots, timeZone) };
  const write = writerOf(type, viewOf(slots), timeZone);
  for (let row = 0; row < length; row++) if (nulls === null || nulls[row] === 0) write(values[row], row * shape.width);
  return vector;
}

export function* pagesFromValues(
  columns: readonly (readonly unknown[])[],
  rows: number,
  types: readonly DataType[],
  timeZone: string,
): Iterable<Page> {
  for (let start = 0; start < rows; start += PAGE_ROWS) {
    const end = Math.min(rows, start + PAGE_ROWS);
    const vectors = types.map((type, column) => fromValues(columns[column]!.slice(start, end), type, timeZone));
    yield { rows: end - start, vectors };
  }
}
