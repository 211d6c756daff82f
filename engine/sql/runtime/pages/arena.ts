import { allocate } from "./page.ts";

export type Allocate = (length: number) => Uint8Array;

const LARGEST_KEPT_BYTES = 48 * 2 ** 20;

/** Every part of a frame or an arena starts at a multiple of 8, so that it can be read as words. */
export function padded(length: number): number {
  return Math.ceil(length / 8) * 8;
}

/**
 * Memory for bytes that are dropped before the next `reset`. A buffer of their own would cost more
 * than filling it, and would hurry the garbage collector. Nothing may await between a reset and the last use.
 */
export class Arena {
  private buffer = new ArrayBuffer(0);
  private used = 0;

  readonly allocate: Allocate = (length) => {
    const start = this.used;
    this.used += padded(length);
    return this.used <= this.buffer.byteLength ? new Uint8Array(this.buffer, start, length) : allocate(length);
  };

  reset(): void {
    if (this.used > this.buffer.byteLength && this.used <= LARGEST_KEPT_BYTES) {
      this.buffer = new ArrayBuffer(padded(this.used * 1.25));
    }
    this.used = 0;
  }
}
