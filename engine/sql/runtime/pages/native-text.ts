// DuckDB's long text is reached by pointers. A call to follow one costs as much as copying fifty
// values, so values that lie together are fetched together.
import duckdb from "@duckdb/node-bindings";
import { INLINE_BYTES, viewOf } from "./page.ts";
import { allocateHeap, copyText } from "./rearrange.ts";

/** A gap this small lies in pages of memory that its two sides lie in, so it can be read. */
const LARGEST_GAP = 1024;
/** With more spans than one for so many values, sorting them by address pays. */
const VALUES_PER_SPAN = 24;
/** An address's lower word and an index of this many bits make one exact double. */
const INDEX_BITS = 21;

/** The values at `places[first]` up to `places[last]`, which lie from `start` to `end` bytes after the address [low, high]. */
interface Span {
  readonly first: number;
  readonly last: number;
  readonly low: number;
  readonly high: number;
  readonly start: number;
  readonly end: number;
  /** They lie end to end, in order. */
  readonly isPacked: boolean;
}

function spanFrom(slots: Int32Array, places: Int32Array, first: number): Span {
  const low = slots[places[first]! + 2]! >>> 0;
  const high = slots[places[first]! + 3]!;
  let start = 0;
  let end = 0;
  let isPacked = true;
  let last = first;
  for (; last < places.length; last++) {
    const word = places[last]!;
    const from = (slots[word + 2]! >>> 0) - low;
    const to = from + slots[word]!;
    if (slots[word + 3] !== high || from > end + LARGEST_GAP || to < start - LARGEST_GAP) break;
    if (from !== end) isPacked = false;
    if (from < start) start = from;
    if (to > end) end = to;
  }
  return { first, last, low, high, start, end, isPacked };
}

function spansOf(slots: Int32Array, places: Int32Array, most: number): Span[] | null {
  const spans: Span[] = [];
  for (let first = 0; first < places.length; first = spans.at(-1)!.last) {
    if (spans.push(spanFrom(slots, places, first)) > most) return null;
  }
  return spans;
}

function byAddress(slots: Int32Array, places: Int32Array): Int32Array {
  const unit = 2 ** INDEX_BITS;
  if (places.length > unit) return places;
  const keys = new Float64Array(places.length);
  for (let value = 0; value < keys.length; value++) keys[value] = (slots[places[value]! + 2]! >>> 0) * unit + value;
  keys.sort();
  const sorted = new Int32Array(keys.length);
  for (let value = 0; value < keys.length; value++) sorted[value] = places[keys[value]! & (unit - 1)]!;
  return sorted;
}

const pointer = new Uint32Array(2);

function fetch({ low, high, start, end }: Span): Uint8Array {
  pointer[0] = low + start;
  pointer[1] = high;
  return duckdb.get_data_from_pointer(pointer.buffer, 0, end - start);
}

let scratch = new Int32Array(0);

/** Copies the text that the slots point at, and makes them point into the copy. */
export function readHeap(slots: Int32Array): Uint8Array {
  const heap = allocateHeap(slots);
  if (heap.length === 0) return heap;
  const rows = slots.length / 4;
  if (scratch.length < 2 * rows) scratch = new Int32Array(2 * rows);
  // The first half lists the long values' slots, and the second has each row's offset in the heap.
  const offsets = scratch.subarray(rows);
  let count = 0;
  for (let row = 0, at = 0; row < rows; row++) {
    if (slots[row * 4]! <= INLINE_BYTES) continue;
    scratch[count++] = row * 4;
    offsets[row] = at;
    at += slots[row * 4]!;
  }
  const inRowOrder = scratch.subarray(0, count);
  const few = spansOf(slots, inRowOrder, 8 + count / VALUES_PER_SPAN);
  const places = few === null ? byAddress(slots, inRowOrder) : inRowOrder;

  const to = viewOf(heap);
  for (const span of few ?? spansOf(slots, places, Infinity)!) {
    const bytes = fetch(span);
    if (few !== null && span.isPacked) {
      heap.set(bytes, offsets[places[span.first]! / 4]);
      continue;
    }
    const from = viewOf(bytes);
    const base = span.low + span.start;
    for (let value = span.first; value < span.last; value++) {
      const word = places[value]!;
      copyText(from, (slots[word + 2]! - base) | 0, to, offsets[word >> 2]!, slots[word]!);
    }
  }
  for (const word of inRowOrder) {
    slots[word + 2] = offsets[word >> 2]!;
    slots[word + 3] = 0;
  }
  return heap;
}
