// A page as compressed bytes: what shuffle files, spill files and serialized blocks are made of.
import { compressSync, uncompressSync } from "lz4-napi";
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

/** Every part starts at a multiple of 8, so that it can be read in place. */
function padded(length: number): number {
  return Math.ceil(length / 8) * 8;
}

function partsOf({ length, nulls, slots, heap, children }: Vector, parts: Uint8Array[]): void {
  const header = new Uint8Array(VECTOR_HEADER_BYTES);
  for (let byte = 0; byte < 4; byte++) {
    header[byte] = length >>> (8 * byte);
    header[4 + byte] = heap.length >>> (8 * byte);
  }
  header[8] = Number(nulls !== null);
  parts.push(header, slots, heap);
  if (nulls !== null) parts.push(nulls);
  for (const child of children) partsOf(child, parts);
}

/** Kept between frames, unless one was unusually large. */
const scratch = allocate(2 ** 20);

export function encodeFrame(page: Page): Uint8Array {
  const parts: Uint8Array[] = [];
  for (const vector of page.vectors) partsOf(vector, parts);
  const size = parts.reduce((sum, part) => sum + padded(part.length), 0);
  const plain = size <= scratch.length ? scratch : allocate(size);
  let at = 0;
  for (const part of parts) {
    plain.set(part, at);
    at += part.length;
    while (at % 8 !== 0) plain[at++] = 0;
  }
  const body = compressSync(bufferOf(plain.subarray(0, size)));
  const frame = Buffer.allocUnsafeSlow(HEADER_BYTES + body.length);
  frame.writeUInt32LE(frame.length, 0);
  frame.writeUInt32LE(page.rows, 4);
  frame.writeUInt32LE(pageBytes(page), 8);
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
