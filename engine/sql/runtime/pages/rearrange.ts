// Picking, cutting and joining pages.
import type { Allocate } from "./arena.ts";
import { allocate as fresh, INLINE_BYTES, NO_BYTES, type Page, PAGE_ROWS, type Vector, viewOf, words } from "./page.ts";

/** Below this, a loop over words beats making a subarray. */
const SHORT_COPY = 160;

/** Copies at least 4 bytes. */
export function copyText(from: DataView, start: number, to: DataView, at: number, length: number): void {
  if (length > SHORT_COPY) {
    new Uint8Array(to.buffer, to.byteOffset + at, length).set(
      new Uint8Array(from.buffer, from.byteOffset + start, length),
    );
    return;
  }
  const last = length - 4;
  for (let done = 0; done < last; done += 4) to.setInt32(at + done, from.getInt32(start + done, true), true);
  to.setInt32(at + last, from.getInt32(start + last, true), true);
}

export function takeSlots(slots: Uint8Array, width: number, rows: Int32Array, allocate: Allocate = fresh): Uint8Array {
  const count = rows.length;
  const taken = allocate(count * width);
  if (width < 4) {
    for (let byte = 0; byte < width; byte++) {
      for (let row = 0; row < count; row++) taken[row * width + byte] = slots[rows[row]! * width + byte]!;
    }
    return taken;
  }
  const from = words(slots);
  const to = words(taken);
  if (width === 4) {
    for (let row = 0; row < count; row++) to[row] = from[rows[row]!]!;
  } else if (width === 8) {
    for (let row = 0; row < count; row++) {
      const source = rows[row]! * 2;
      to[row * 2] = from[source]!;
      to[row * 2 + 1] = from[source + 1]!;
    }
  } else {
    for (let row = 0; row < count; row++) {
      const source = rows[row]! * 4;
      to[row * 4] = from[source]!;
      to[row * 4 + 1] = from[source + 1]!;
      to[row * 4 + 2] = from[source + 2]!;
      to[row * 4 + 3] = from[source + 3]!;
    }
  }
  return taken;
}

/** Room for the text of these slots that is not inline. */
export function allocateHeap(slots: Int32Array, allocate: Allocate = fresh): Uint8Array {
  let size = 0;
  for (let word = 0; word < slots.length; word += 4) if (slots[word]! > INLINE_BYTES) size += slots[word]!;
  if (size >= 2 ** 31) throw new RangeError(`${slots.length / 4} neighbouring values hold 2 GiB or more between them.`);
  return size === 0 ? NO_BYTES : allocate(size);
}

function takeHeap(heap: Uint8Array, slots: Int32Array, allocate: Allocate): Uint8Array {
  const taken = allocateHeap(slots, allocate);
  const from = viewOf(heap);
  const to = viewOf(taken);
  for (let word = 0, at = 0; word < slots.length; word += 4) {
    const length = slots[word]!;
    if (length <= INLINE_BYTES) continue;
    copyText(from, slots[word + 2]!, to, at, length);
    slots[word + 2] = at;
    at += length;
  }
  return taken;
}

/** The child's rows that these list slots name. The slots are changed to name them by their new places. */
export function packLists(slots: Int32Array): Int32Array {
  let size = 0;
  for (let word = 2; word < slots.length; word += 4) size += slots[word]!;
  const rows = new Int32Array(size);
  for (let word = 0, at = 0; word < slots.length; word += 4) {
    const start = slots[word]!;
    const length = slots[word + 2]!;
    slots[word] = length === 0 ? 0 : at;
    for (let element = 0; element < length; element++) rows[at++] = start + element;
  }
  return rows;
}

function takeVector(vector: Vector, rows: Int32Array, allocate: Allocate): Vector {
  const { shape } = vector;
  const nulls = vector.nulls && takeSlots(vector.nulls, 1, rows, allocate);
  const slots = takeSlots(vector.slots, shape.width, rows, allocate);
  const childRows = shape.kind === "list" ? packLists(words(slots)) : rows;
  return {
    shape,
    length: rows.length,
    nulls: nulls?.includes(1) === true ? nulls : null,
    slots,
    heap: vector.heap.length === 0 ? NO_BYTES : takeHeap(vector.heap, words(slots), allocate),
    children: vector.children.map((child) => takeVector(child, childRows, allocate)),
  };
}

/** The given rows, in the given order. */
export function takeRows(page: Page, rows: Int32Array, allocate: Allocate = fresh): Page {
  return { rows: rows.length, vectors: page.vectors.map((vector) => takeVector(vector, rows, allocate)) };
}

/** As `takeRows`, in pages of the usual size. */
export function* takePages(page: Page, rows: Int32Array): Iterable<Page> {
  for (let start = 0; start < rows.length; start += PAGE_ROWS) {
    yield takeRows(page, rows.subarray(start, start + PAGE_ROWS));
  }
}

export function slicePage(page: Page, start: number, end: number): Page {
  if (start === 0 && end >= page.rows) return page;
  const rows = new Int32Array(Math.min(end, page.rows) - start).map((_, row) => start + row);
  return takeRows(page, rows);
}

function concatVectors(parts: readonly Vector[], allocate: Allocate): Vector {
  const { shape } = parts[0]!;
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  const nulls = parts.some((part) => part.nulls !== null) ? new Uint8Array(length) : null;
  const slots = allocate(length * shape.width);
  const heapBytes = parts.reduce((sum, part) => sum + part.heap.length, 0);
  const heap = heapBytes === 0 ? NO_BYTES : allocate(heapBytes);
  const slotWords = words(slots);
  let row = 0;
  let base = 0;
  for (const part of parts) {
    slots.set(part.slots, row * shape.width);
    if (part.nulls !== null) nulls?.set(part.nulls, row);
    const end = (row + part.length) * 4;
    if (part.heap.length > 0) {
      for (let word = row * 4; word < end; word += 4) if (slotWords[word]! > INLINE_BYTES) slotWords[word + 2]! += base;
      heap.set(part.heap, base);
      base += part.heap.length;
    } else if (shape.kind === "list") {
      for (let word = row * 4; word < end; word += 4) if (slotWords[word + 2]! > 0) slotWords[word]! += base;
      base += part.children[0]!.length;
    }
    row += part.length;
  }
  const children = shape.children.map((_, child) =>
    concatVectors(
      parts.map((part) => part.children[child]!),
      allocate,
    ),
  );
  return { shape, length, nulls, slots, heap, children };
}

export function concatPages(pages: readonly Page[], allocate: Allocate = fresh): Page {
  const first = pages[0]!;
  if (pages.length === 1) return first;
  return {
    rows: pages.reduce((sum, page) => sum + page.rows, 0),
    vectors: first.vectors.map((_, column) =>
      concatVectors(
        pages.map((page) => page.vectors[column]!),
        allocate,
      ),
    ),
  };
}

/** Joins small neighbours, since each page costs DuckDB a call into JavaScript. */
export function* fillPages(pages: Iterable<Page>): Iterable<Page> {
  let waiting: Page[] = [];
  let rows = 0;
  for (const page of pages) {
    if (rows + page.rows > PAGE_ROWS) {
      yield concatPages(waiting);
      waiting = [];
      rows = 0;
    }
    waiting.push(page);
    rows += page.rows;
  }
  if (rows > 0) yield concatPages(waiting);
}
