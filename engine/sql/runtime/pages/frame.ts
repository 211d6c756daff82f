// A page as compressed bytes: what shuffle files, spill files and serialized blocks are made of.
import { compressSync, uncompressSync } from "lz4-napi";
import { type Allocate, Arena, padded } from "./arena.ts";
import { allocate, bufferOf, type Page, pageBytes, type Shape, type Vector, viewOf, words } from "./page.ts";

/** Three words: the frame's length, the page's rows, and its size in memory. */
export const HEADER_BYTES = 12;
/** Four words: rows, heap bytes, whether there are nulls, and padding. */
const VECTOR_HEADER_BYTES = 16;

export interface FrameHeader {
  readonly length: number;
  readonly rows: number;
  readonly memoryBytes: number;
}

function plainLength({ nulls, slots, heap, children }: Vector): number {
  const own = VECTOR_HEADER_BYTES + padded(slots.length) + padded(heap.length) + padded(nulls?.length ?? 0);
  return children.reduce((sum, child) => sum + plainLength(child), own);
}

const plainArena = new Arena();

function toPlain({ vectors }: Page): Uint8Array {
  plainArena.reset();
  const plain = plainArena.allocate(vectors.reduce((sum, vector) => sum + plainLength(vector), 0));
  const plainWords = words(plain);
  let at = 0;
  function put(part: Uint8Array | null): void {
    if (part === null || part.length === 0) return;
    plain.set(part, at);
    at += part.length;
    while (at % 8 !== 0) plain[at++] = 0;
  }
  function putVector({ length, nulls, slots, heap, children }: Vector): void {
    plainWords[at / 4] = length;
    plainWords[at / 4 + 1] = heap.length;
    plainWords[at / 4 + 2] = Number(nulls !== null);
    plainWords[at / 4 + 3] = 0;
    at += VECTOR_HEADER_BYTES;
    put(slots);
    put(heap);
    put(nulls);
    children.forEach(putVector);
  }
  vectors.forEach(putVector);
  return plain;
}

export function encodeFrame(page: Page, allocateFrame: Allocate = allocate): Uint8Array {
  const body = compressSync(bufferOf(toPlain(page)));
  const frame = allocateFrame(HEADER_BYTES + body.length);
  words(frame).set([frame.length, page.rows, pageBytes(page)]);
  frame.set(body, HEADER_BYTES);
  return frame;
}

export function frameHeader(bytes: Uint8Array): FrameHeader {
  const view = viewOf(bytes);
  return { length: view.getUint32(0, true), rows: view.getUint32(4, true), memoryBytes: view.getUint32(8, true) };
}

export function decodeFrame(frame: Uint8Array, shapes: readonly Shape[]): Page {
  const { rows } = frameHeader(frame);
  if (shapes.length === 0) return { rows, vectors: [] };
  const { buffer, byteOffset, length } = uncompressSync(frame.subarray(HEADER_BYTES));
  const plain = new Uint8Array(buffer, byteOffset, length);
  const plainWords = words(plain);
  let at = 0;
  function next(size: number): Uint8Array {
    const part = plain.subarray(at, at + size);
    at += padded(size);
    return part;
  }
  function nextVector(shape: Shape): Vector {
    const header = at / 4;
    const count = plainWords[header]!;
    at += VECTOR_HEADER_BYTES;
    const slots = next(count * shape.width);
    const heap = next(plainWords[header + 1]!);
    const nulls = plainWords[header + 2] === 1 ? next(count) : null;
    return { shape, length: count, nulls, slots, heap, children: shape.children.map(nextVector) };
  }
  return { rows, vectors: shapes.map(nextVector) };
}
