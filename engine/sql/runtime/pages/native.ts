// Copies between DuckDB's vectors and pages.
import duckdb from "@duckdb/node-bindings";
import { allocate, INLINE_BYTES, NO_BYTES, type Page, PAGE_ROWS, type Shape, type Vector, words } from "./page.ts";
import { readHeap } from "./native-text.ts";
import { packLists, takeSlots } from "./rearrange.ts";

const scratch = allocate(16 * PAGE_ROWS);

/** Which of a native vector's rows to read: `rows`, or all `size` of them. */
interface Selection {
  readonly size: number;
  readonly rows: Int32Array | null;
  /** The rows whose struct is null, where a field can hold anything. */
  readonly hidden: Uint8Array | null;
}

function readNulls(native: duckdb.Vector, { size, rows, hidden }: Selection): Uint8Array | null {
  const validity: Uint8Array | null = duckdb.vector_get_validity(native, Math.ceil(size / 64) * 8);
  if (validity === null || words(validity).every((word) => word === -1)) return hidden;
  const nulls = hidden?.slice() ?? new Uint8Array(rows?.length ?? size);
  for (let row = 0; row < nulls.length; row++) {
    const source = rows === null ? row : rows[row]!;
    nulls[row]! |= ~(validity[source >>> 3]! >>> (source & 7)) & 1;
  }
  return nulls.includes(1) ? nulls : null;
}

function readSlots(
  native: duckdb.Vector,
  width: number,
  { size, rows }: Selection,
  nulls: Uint8Array | null,
): Uint8Array {
  if (width === 0) return NO_BYTES;
  // The client gives a copy.
  const { buffer, byteOffset } = duckdb.vector_get_data(native, size * width);
  const all = new Uint8Array(buffer, byteOffset, size * width);
  const slots = rows === null ? all : takeSlots(all, width, rows);
  if (nulls === null) return slots;
  for (let row = 0; row < nulls.length; row++) {
    if (nulls[row] === 1) for (let byte = row * width; byte < (row + 1) * width; byte++) slots[byte] = 0;
  }
  return slots;
}

function emptyVector(shape: Shape): Vector {
  return { shape, length: 0, nulls: null, slots: NO_BYTES, heap: NO_BYTES, children: shape.children.map(emptyVector) };
}

function readChildren(native: duckdb.Vector, shape: Shape, selection: Selection, slots: Uint8Array): Vector[] {
  if (shape.kind !== "list") {
    return shape.children.map((child, index) =>
      readVector(duckdb.struct_vector_get_child(native, index), child, selection),
    );
  }
  const elements = { size: duckdb.list_vector_get_size(native), rows: packLists(words(slots)), hidden: null };
  return [readVector(duckdb.list_vector_get_child(native), shape.children[0]!, elements)];
}

function readVector(native: duckdb.Vector, shape: Shape, selection: Selection): Vector {
  const length = selection.rows?.length ?? selection.size;
  if (length === 0) return emptyVector(shape);
  const nulls = readNulls(native, selection);
  const slots = readSlots(native, shape.width, selection, nulls);
  const heap = shape.kind === "text" ? readHeap(words(slots)) : NO_BYTES;
  const children = readChildren(native, shape, { ...selection, hidden: nulls }, slots);
  return { shape, length, nulls, slots, heap, children };
}

export function readChunk(chunk: duckdb.DataChunk, shapes: readonly Shape[]): Page {
  const size = duckdb.data_chunk_get_size(chunk);
  const selection = { size, rows: null, hidden: null };
  return {
    rows: size,
    vectors: shapes.map((shape, column) => readVector(duckdb.data_chunk_get_vector(chunk, column), shape, selection)),
  };
}

function writeNulls(native: duckdb.Vector, nulls: Uint8Array): void {
  const validity = new Uint8Array(Math.ceil(nulls.length / 64) * 8).fill(0xff);
  for (let row = 0; row < nulls.length; row++) validity[row >>> 3]! ^= nulls[row]! << (row & 7);
  duckdb.vector_ensure_validity_writable(native);
  duckdb.copy_data_to_vector_validity(native, 0, validity.buffer, 0, validity.length);
}

function writeSlots(native: duckdb.Vector, slots: Uint8Array): void {
  duckdb.copy_data_to_vector(native, 0, slots.buffer as ArrayBuffer, slots.byteOffset, slots.length);
}

/** Gives the vector the whole heap as one value, which it then owns, and points each slot into that. */
function writeText(native: duckdb.Vector, { slots, heap }: Vector): void {
  duckdb.vector_assign_string_element_len(native, 0, heap);
  const first = words(duckdb.vector_get_data(native, 16));
  if (first[0] !== heap.length) throw new Error("DuckDB refused a page's text.");
  const low = first[2]! >>> 0;
  const high = first[3]!;
  const pointing = slots.length <= scratch.length ? scratch.subarray(0, slots.length) : allocate(slots.length);
  pointing.set(slots);
  const to = words(pointing);
  for (let word = 0; word < to.length; word += 4) {
    if (to[word]! <= INLINE_BYTES) continue;
    const address = low + to[word + 2]!;
    to[word + 2] = address;
    to[word + 3] = address >= 2 ** 32 ? high + 1 : high;
  }
  writeSlots(native, pointing);
}

export function writeVector(native: duckdb.Vector, vector: Vector): void {
  const { shape, children } = vector;
  if (vector.length === 0) return;
  if (vector.heap.length > 0) writeText(native, vector);
  else if (shape.width > 0) writeSlots(native, vector.slots);
  if (vector.nulls !== null) writeNulls(native, vector.nulls);
  if (shape.kind === "list") {
    const elements = children[0]!;
    duckdb.list_vector_reserve(native, elements.length);
    duckdb.list_vector_set_size(native, elements.length);
    writeVector(duckdb.list_vector_get_child(native), elements);
  } else {
    children.forEach((child, index) => writeVector(duckdb.struct_vector_get_child(native, index), child));
  }
}
