// Spark's 32-bit Murmur3, which differs from the standard one in how it takes the last bytes.
import type { Hasher } from "./hash-vector.ts";
import { wordAt } from "./vectors.ts";

export function murmur3(count: number): Hasher {
  const state = new Int32Array(count).fill(42);
  return {
    state,
    int(row, value) {
      state[row] = finish(mix(state[row] ?? 0, value), 4);
    },
    long(row, high, low) {
      state[row] = finish(mix(mix(state[row] ?? 0, low), high), 8);
    },
    bytes(row, buffer, start, end) {
      let hash = state[row] ?? 0;
      let at = start;
      for (; at + 4 <= end; at += 4) hash = mix(hash, wordAt(buffer, at));
      for (; at < end; at++) hash = mix(hash, ((buffer[at] ?? 0) << 24) >> 24);
      state[row] = finish(hash, end - start);
    },
  };
}

function mix(hash: number, word: number): number {
  const scrambled = Math.imul(rotate(Math.imul(word, 0xcc9e2d51), 15), 0x1b873593);
  return (Math.imul(rotate(hash ^ scrambled, 13), 5) + 0xe6546b64) | 0;
}

function finish(state: number, length: number): number {
  let hash = state ^ length;
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return hash ^ (hash >>> 16);
}

function rotate(word: number, bits: number): number {
  return (word << bits) | (word >>> (32 - bits));
}
