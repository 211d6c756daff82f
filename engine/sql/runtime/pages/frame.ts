// A page as compressed bytes: what shuffle files, spill files and serialized blocks are made of. After its
// header a frame has an entry for each vector, with its slots if they pack well, and then all the rest under LZ4.
import { compressSync, uncompressSync } from "lz4-napi";
import { type Allocate, Arena, padded } from "./arena.ts";
import { noteGarbage } from "./garbage.ts";
import { type Lane, lanesOf, packedLength, packLanes, unpackLanes } from "./lanes.ts";
import { allocate, bufferOf, NO_BYTES, type Page, pageBytes, type Shape, type Vector, viewOf, words } from "./page.ts";

/** Five words: the frame's length, the page's rows, its size in memory, and the sizes of the entries and of what they unpack to. */
export const HEADER_BYTES = 20;
/** Three words: rows, heap bytes and flags. */
const ENTRY_BYTES = 12;
const HAS_NULLS = 1;
const IS_PACKED = 2;
/** Slots that packing does not shrink to this, such as doubles, may still have repeats for LZ4. */
const GOOD_PACKING = 0.8;

export interface FrameHeader {
  readonly length: number;
  readonly rows: number;
  readonly memoryBytes: number;
}

interface Entry {
  readonly vector: Vector;
  readonly lanes: readonly Lane[] | null;
}

function entriesOf(vectors: readonly Vector[], entries: Entry[] = []): Entry[] {
  for (const vector of vectors) {
    const { shape, length, slots } = vector;
    const canPack = shape.kind !== "text" && shape.width >= 4 && length > 0;
    const lanes = canPack ? lanesOf(words(slots), shape.width / 4) : null;
    const packs = lanes !== null && lanes.reduce((sum, { bytes }) => sum + bytes, 0) <= GOOD_PACKING * shape.width;
    entries.push({ vector, lanes: packs ? lanes : null });
    entriesOf(vector.children, entries);
  }
  return entries;
}

const restArena = new Arena();

function compressRest(entries: readonly Entry[]): Uint8Array {
  const parts = entries
    .flatMap(({ vector, lanes }) => [lanes === null ? vector.slots : NO_BYTES, vector.heap, vector.nulls ?? NO_BYTES])
    .filter((part) => part.length > 0);
  if (parts.length === 0) return NO_BYTES;
  restArena.reset();
  const rest = restArena.allocate(parts.reduce((sum, part) => sum + padded(part.length), 0));
  let at = 0;
  for (const part of parts) {
    rest.set(part, at);
    at += part.length;
    while (at % 8 !== 0) rest[at++] = 0;
  }
  noteGarbage(rest.length);
  return compressSync(bufferOf(rest));
}

export function encodeFrame(page: Page, allocateFrame: Allocate = allocate): Uint8Array {
  const entries = entriesOf(page.vectors);
  const rest = compressRest(entries);
  let entryBytes = 0;
  let unpackedBytes = 0;
  for (const { vector, lanes } of entries) {
    entryBytes += ENTRY_BYTES + (lanes === null ? 0 : packedLength(lanes, vector.length));
    unpackedBytes += lanes === null ? 0 : padded(vector.slots.length);
  }
  const frame = allocateFrame(HEADER_BYTES + entryBytes + rest.length);
  const view = viewOf(frame);
  let at = 0;
  function put(word: number): void {
    view.setUint32(at, word, true);
    at += 4;
  }
  [frame.length, page.rows, pageBytes(page), entryBytes, unpackedBytes].forEach(put);
  for (const { vector, lanes } of entries) {
    put(vector.length);
    put(vector.heap.length);
    put((vector.nulls === null ? 0 : HAS_NULLS) | (lanes === null ? 0 : IS_PACKED));
    if (lanes !== null) at = packLanes(words(vector.slots), lanes, view, at);
  }
  frame.set(rest, at);
  return frame;
}

export function frameHeader(bytes: Uint8Array): FrameHeader {
  const view = viewOf(bytes);
  return { length: view.getUint32(0, true), rows: view.getUint32(4, true), memoryBytes: view.getUint32(8, true) };
}

/** Hands out the parts of `bytes` in turn. */
function cutter({ buffer, byteOffset, length }: Uint8Array): Allocate {
  let at = 0;
  return (size) => {
    if (size === 0) return NO_BYTES;
    if (at + size > length) throw new Error("A shuffle or spill file is damaged.");
    const part = new Uint8Array(buffer, byteOffset + at, size);
    at += padded(size);
    return part;
  };
}

export function decodeFrame(frame: Uint8Array, shapes: readonly Shape[]): Page {
  const { rows, memoryBytes } = frameHeader(frame);
  const view = viewOf(frame);
  const compressed = frame.subarray(HEADER_BYTES + view.getUint32(12, true));
  const nextOfRest = cutter(compressed.length === 0 ? NO_BYTES : uncompressSync(compressed));
  const nextUnpacked = cutter(allocate(view.getUint32(16, true)));
  let at = HEADER_BYTES;
  function nextVector(shape: Shape): Vector {
    const length = view.getUint32(at, true);
    const heapBytes = view.getUint32(at + 4, true);
    const flags = view.getUint32(at + 8, true);
    at += ENTRY_BYTES;
    const slots = (flags & IS_PACKED ? nextUnpacked : nextOfRest)(length * shape.width);
    if (flags & IS_PACKED) at = unpackLanes(view, at, words(slots), shape.width / 4);
    const heap = nextOfRest(heapBytes);
    const nulls = flags & HAS_NULLS ? nextOfRest(length) : null;
    return { shape, length, nulls, slots, heap, children: shape.children.map(nextVector) };
  }
  noteGarbage(memoryBytes);
  return { rows, vectors: shapes.map(nextVector) };
}
