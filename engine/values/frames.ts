// Blocks, shuffles and spills of values are all runs of frames: a length, then a batch under LZ4.
import { closeSync, openSync, readSync, writeFileSync } from "node:fs";
import { compressSync, uncompressSync } from "lz4-napi";
import { deserialize, serialize } from "./serializer.ts";
import type { Batches } from "./steps.ts";

const LENGTH = 4;

export function toFrame(batch: readonly unknown[]): Buffer {
  return frameOf(serialize(batch));
}

export function frameOf(serialized: Buffer): Buffer {
  const body = compressSync(serialized);
  const frame = Buffer.allocUnsafeSlow(LENGTH + body.length);
  frame.writeUInt32LE(body.length);
  body.copy(frame, LENGTH);
  return frame;
}

export function fromFrame(frame: Buffer): unknown[] | Promise<unknown[]> {
  return deserialize(uncompressSync(frame.subarray(LENGTH)));
}

export interface Extent {
  readonly file: string;
  readonly start: number;
  readonly bytes: number;
}

/** The frames in an extent. The file is open only during a read, so any number can be merged or left half-read. */
export function* readFrames({ file, start, bytes }: Extent): Iterable<Buffer> {
  const end = start + bytes;
  let window: Buffer = Buffer.alloc(0);
  let position = start;
  function need(size: number): void {
    if (window.length >= size) return;
    if (position + size > end) throw new Error(`${file} is damaged: a frame runs past its end.`);
    window = readBytes(file, position, Math.min(end - position, Math.max(size + LENGTH, 64 * 1024)));
  }
  while (position < end) {
    need(LENGTH);
    const size = LENGTH + window.readUInt32LE(0);
    need(size);
    yield window.subarray(0, size);
    window = window.subarray(size);
    position += size;
  }
}

export function readBytes(file: string, position: number, size: number): Buffer {
  const descriptor = openSync(file, "r");
  try {
    const bytes = Buffer.allocUnsafe(size);
    if (readSync(descriptor, bytes, 0, size, position) < size)
      throw new Error(`${file} is shorter than it was written.`);
    return bytes;
  } finally {
    closeSync(descriptor);
  }
}

export async function* readExtents(extents: Iterable<Extent>): Batches {
  for (const extent of extents) for (const frame of readFrames(extent)) yield await fromFrame(frame);
}

/** Appends frames to one file, which like the reader it holds open only while it writes. */
export class FrameWriter {
  size = 0;
  private held: Buffer[] = [];
  private heldBytes = 0;

  constructor(readonly file: string) {}

  add(frames: Buffer): void {
    this.held.push(frames);
    this.size += frames.length;
    this.heldBytes += frames.length;
    if (this.heldBytes > 1024 * 1024) this.flush();
  }

  /** Writes the batches, and gives where they lie. Call `flush` before reading them. */
  addAll(batches: Iterable<unknown[]>): Extent {
    const start = this.size;
    for (const batch of batches) this.add(toFrame(batch));
    return this.since(start);
  }

  since(start: number): Extent {
    return { file: this.file, start, bytes: this.size - start };
  }

  flush(): void {
    const isFirst = this.size === this.heldBytes;
    writeFileSync(this.file, Buffer.concat(this.held), { flag: isFirst ? "w" : "a" });
    this.held = [];
    this.heldBytes = 0;
  }
}
