// Reads DuckDB's vectors from their raw memory, which is many times faster than its row API.
import { type DuckDBType, DuckDBTypeId } from "@duckdb/node-api";
import duckdb, { type Vector } from "@duckdb/node-bindings";
import type { Value } from "../../types/value.ts";

export type Reader<T> = (row: number) => T;

const STRING_BYTES = 16;
const MAX_INLINE_BYTES = 12;
/** A gap smaller than a page lies in mapped memory, so one call can fetch the strings on both sides of it. */
const MAX_GAP = 2048;

/** An aligned copy of the vector's data. */
export function rawData(vector: Vector, byteCount: number): ArrayBuffer {
  if (byteCount === 0) return new ArrayBuffer(0);
  const { buffer, byteOffset, byteLength } = duckdb.vector_get_data(vector, byteCount);
  const whole = byteOffset === 0 && byteLength === buffer.byteLength;
  return (whole ? buffer : buffer.slice(byteOffset, byteOffset + byteLength)) as ArrayBuffer;
}

/** Says which rows are not null, or is `undefined` if all of them are. */
export function validity(vector: Vector, count: number): Reader<boolean> | undefined {
  const mask: Uint8Array | null = count === 0 ? null : duckdb.vector_get_validity(vector, Math.ceil(count / 64) * 8);
  return mask === null ? undefined : (row) => (((mask[row >> 3] ?? 0) >> (row & 7)) & 1) === 1;
}

export interface Strings {
  readonly buffers: readonly Buffer[];
  readonly starts: Uint32Array;
  readonly ends: Uint32Array;
}

/** Where the bytes of each VARCHAR or BLOB are. */
export function stringsOf(vector: Vector, count: number): Strings {
  const data = rawData(vector, count * STRING_BYTES);
  const words = new Uint32Array(data);
  const isValid = validity(vector, count);
  const buffers = Array<Buffer>(count).fill(Buffer.from(data));
  const starts = new Uint32Array(count);
  const ends = new Uint32Array(count);
  const addressOf = (row: number): number => (words[row * 4 + 2] ?? 0) + ((words[row * 4 + 3] ?? 0) & 0xffff) * 2 ** 32;
  let run: number[] = [];
  let lowestRow = 0;
  let [runStart, runEnd] = [0, 0];
  const fetchRun = (): void => {
    if (run.length === 0) return;
    const bytes = duckdb.get_data_from_pointer(data, lowestRow * STRING_BYTES + 8, runEnd - runStart);
    const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
    for (const row of run) {
      buffers[row] = buffer;
      starts[row] = addressOf(row) - runStart;
      ends[row] = addressOf(row) - runStart + (words[row * 4] ?? 0);
    }
    run = [];
  };
  for (let row = 0; row < count; row++) {
    if (isValid?.(row) === false) continue;
    const length = words[row * 4] ?? 0;
    starts[row] = row * STRING_BYTES + 4;
    ends[row] = row * STRING_BYTES + 4 + length;
    if (length <= MAX_INLINE_BYTES) continue;
    const address = addressOf(row);
    if (address + length < runStart - MAX_GAP || address > runEnd + MAX_GAP) fetchRun();
    runEnd = run.length === 0 ? address + length : Math.max(runEnd, address + length);
    if (run.length === 0 || address < runStart) {
      runStart = address;
      lowestRow = row;
    }
    run.push(row);
  }
  fetchRun();
  return { buffers, starts, ends };
}

export interface Lists {
  readonly child: Vector;
  readonly childCount: number;
  readonly start: Reader<number>;
  readonly length: Reader<number>;
}

export function listsOf(vector: Vector, count: number): Lists {
  const words = new Uint32Array(rawData(vector, count * 16));
  return {
    child: duckdb.list_vector_get_child(vector),
    childCount: duckdb.list_vector_get_size(vector),
    start: (row) => words[row * 4] ?? 0,
    length: (row) => words[row * 4 + 2] ?? 0,
  };
}

export function valueReader(vector: Vector, type: DuckDBType, count: number): Reader<Value> {
  if (type.typeId === DuckDBTypeId.SQLNULL) return () => null;
  const isValid = validity(vector, count);
  const read = presentReader(vector, type, count);
  return isValid === undefined ? read : (row) => (isValid(row) ? read(row) : null);
}

function presentReader(vector: Vector, type: DuckDBType, count: number): Reader<Value> {
  const at =
    (values: ArrayLike<number | bigint>): Reader<Value> =>
    (row) =>
      values[row] ?? null;
  switch (type.typeId) {
    case DuckDBTypeId.BOOLEAN: {
      const flags = new Uint8Array(rawData(vector, count));
      return (row) => flags[row] !== 0;
    }
    case DuckDBTypeId.TINYINT:
      return at(new Int8Array(rawData(vector, count)));
    case DuckDBTypeId.SMALLINT:
      return at(new Int16Array(rawData(vector, count * 2)));
    case DuckDBTypeId.INTEGER:
    case DuckDBTypeId.DATE:
      return at(new Int32Array(rawData(vector, count * 4)));
    case DuckDBTypeId.BIGINT:
    case DuckDBTypeId.TIMESTAMP:
      return at(new BigInt64Array(rawData(vector, count * 8)));
    case DuckDBTypeId.FLOAT:
      return at(new Float32Array(rawData(vector, count * 4)));
    case DuckDBTypeId.DOUBLE:
      return at(new Float64Array(rawData(vector, count * 8)));
    case DuckDBTypeId.DECIMAL:
      return decimalReader(vector, type.width, count);
    case DuckDBTypeId.VARCHAR:
      return textReader(stringsOf(vector, count));
    case DuckDBTypeId.BLOB: {
      const { buffers, starts, ends } = stringsOf(vector, count);
      return (row) => buffers[row]?.subarray(starts[row], ends[row]) ?? null;
    }
    case DuckDBTypeId.STRUCT:
      return structReader(vector, type.entryTypes, count);
    case DuckDBTypeId.LIST:
      return listReader(listsOf(vector, count), (child, size) => valueReader(child, type.valueType, size));
    case DuckDBTypeId.MAP:
      return listReader(listsOf(vector, count), (child, size) =>
        structReader(child, [type.keyType, type.valueType], size),
      );
    default:
      throw new Error(`No Spark type is held as ${type.toString()}.`);
  }
}

/** DuckDB keeps a decimal's unscaled value in the narrowest integer that holds its precision. */
export function decimalReader(vector: Vector, precision: number, count: number): Reader<bigint> {
  if (precision <= 9) {
    const narrow =
      precision <= 4 ? new Int16Array(rawData(vector, count * 2)) : new Int32Array(rawData(vector, count * 4));
    return (row) => BigInt(narrow[row] ?? 0);
  }
  const words = new BigInt64Array(rawData(vector, count * (precision <= 18 ? 8 : 16)));
  if (precision <= 18) return (row) => words[row] ?? 0n;
  return (row) => ((words[row * 2 + 1] ?? 0n) << 64n) | BigInt.asUintN(64, words[row * 2] ?? 0n);
}

/** A constant argument arrives once for each row, so a repeat of the row before is not decoded again. */
function textReader({ buffers, starts, ends }: Strings): Reader<string> {
  let lastRow = -1;
  let lastText = "";
  const repeats = (buffer: Buffer, start: number, length: number): boolean => {
    const lastStart = starts[lastRow] ?? 0;
    if (buffers[lastRow] !== buffer || (ends[lastRow] ?? 0) - lastStart !== length) return false;
    for (let at = length - 1; at >= 0 && start !== lastStart; at--) {
      if (buffer[start + at] !== buffer[lastStart + at]) return false;
    }
    return true;
  };
  return (row) => {
    const buffer = buffers[row];
    const start = starts[row] ?? 0;
    const end = ends[row] ?? 0;
    if (buffer !== undefined && (lastRow < 0 || !repeats(buffer, start, end - start))) {
      lastText = buffer.toString("utf8", start, end);
      lastRow = row;
    }
    return lastText;
  };
}

function structReader(vector: Vector, types: readonly DuckDBType[], count: number): Reader<Value> {
  const fields = types.map((type, index) => valueReader(duckdb.struct_vector_get_child(vector, index), type, count));
  return (row) => fields.map((field) => field(row));
}

function listReader(lists: Lists, readerOf: (child: Vector, count: number) => Reader<Value>): Reader<Value> {
  const element = readerOf(lists.child, lists.childCount);
  return (row) => {
    const start = lists.start(row);
    return Array.from({ length: lists.length(row) }, (_, index) => element(start + index));
  };
}

/** A little-endian word, without the bounds checks of Buffer's own methods. */
export function wordAt(bytes: Uint8Array, at: number): number {
  return (bytes[at] ?? 0) | ((bytes[at + 1] ?? 0) << 8) | ((bytes[at + 2] ?? 0) << 16) | ((bytes[at + 3] ?? 0) << 24);
}
