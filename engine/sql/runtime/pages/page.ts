// Rows outside DuckDB, by column and in DuckDB's own layout, so that moving them in or out is a copy of bytes.
import type { DataType } from "../../types/data-type.ts";

/** DuckDB's vector size. Only a page that is being cut up has more rows. */
export const PAGE_ROWS = 2048;
/** Text of up to this many bytes lies in its slot. */
export const INLINE_BYTES = 12;
export const NO_BYTES = new Uint8Array(0);

export interface Shape {
  readonly kind: "fixed" | "text" | "list" | "struct";
  /** Bytes in a row's slot. */
  readonly width: number;
  readonly children: readonly Shape[];
}

/**
 * One column. As 32-bit words, a text slot is [length, first bytes, offset in `heap`, 0] unless it is
 * inline, and a list slot is [offset in the child, 0, length, 0]. Heap and child hold their rows' parts
 * in order and nothing else, and a null's slot is zero, so equal data gives equal bytes.
 */
export interface Vector {
  readonly shape: Shape;
  readonly length: number;
  /** 1 for each null, if there is any. */
  readonly nulls: Uint8Array | null;
  readonly slots: Uint8Array;
  readonly heap: Uint8Array;
  readonly children: readonly Vector[];
}

export interface Page {
  readonly rows: number;
  readonly vectors: readonly Vector[];
}

const fixed = (width: number): Shape => ({ kind: "fixed", width, children: [] });
const list = (child: Shape): Shape => ({ kind: "list", width: 16, children: [child] });
const struct = (children: readonly Shape[]): Shape => ({ kind: "struct", width: 0, children });

export function shapeOf(type: DataType): Shape {
  switch (type.kind) {
    case "boolean":
    case "byte":
      return fixed(1);
    case "short":
      return fixed(2);
    case "null":
    case "integer":
    case "float":
    case "date":
    case "yearMonthInterval":
      return fixed(4);
    case "long":
    case "double":
    case "timestamp":
    case "timestampNtz":
    case "dayTimeInterval":
      return fixed(8);
    case "decimal":
      if (type.precision <= 9) return fixed(type.precision <= 4 ? 2 : 4);
      return fixed(type.precision <= 18 ? 8 : 16);
    case "string":
    case "binary":
      return { kind: "text", width: 16, children: [] };
    case "calendarInterval":
      return struct([fixed(4), fixed(4), fixed(8)]);
    case "array":
      return list(shapeOf(type.element));
    case "map":
      return list(struct([shapeOf(type.key), shapeOf(type.value)]));
    case "struct":
      return struct(type.fields.length === 0 ? [fixed(4)] : type.fields.map((member) => shapeOf(member.type)));
  }
}

/** A row's size before any has been seen. */
export function guessRowBytes(types: readonly DataType[]): number {
  const guess = ({ kind, width, children }: Shape): number => {
    const inner = children.reduce((sum, child) => sum + guess(child), 0);
    if (kind === "text") return width + 24;
    return width + (kind === "list" ? 8 * inner : inner);
  };
  return Math.max(1, guess(struct(types.map(shapeOf))));
}

/** Bytes that the caller will write all over. */
export function allocate(length: number): Uint8Array {
  return length === 0 ? NO_BYTES : new Uint8Array(Buffer.allocUnsafeSlow(length).buffer);
}

export function words(bytes: Uint8Array): Int32Array {
  return new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length >>> 2);
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

export function bufferOf(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** A vector of numbers without nulls. */
export function vectorOf(values: Int32Array | Float64Array | BigInt64Array): Vector {
  const slots = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
  return {
    shape: fixed(values.BYTES_PER_ELEMENT),
    length: values.length,
    nulls: null,
    slots,
    heap: NO_BYTES,
    children: [],
  };
}

export function textAt({ slots, heap }: Vector, slotWords: Int32Array, row: number): Uint8Array {
  const length = slotWords[row * 4]!;
  if (length <= INLINE_BYTES) return slots.subarray(row * 16 + 4, row * 16 + 4 + length);
  const offset = slotWords[row * 4 + 2]!;
  return heap.subarray(offset, offset + length);
}

function vectorBytes({ slots, heap, children }: Vector): number {
  return children.reduce((sum, child) => sum + vectorBytes(child), slots.length + heap.length);
}

export function pageBytes({ vectors }: Page): number {
  return vectors.reduce((sum, vector) => sum + vectorBytes(vector), 0);
}
