// Spark's 32-bit Murmur3, which differs from the standard one in how it takes the last bytes.
import type { Hasher } from "./hash-vector.ts";

export function murmur3(count: number): Hasher {
  const state = new Int32Array(count).fill(42);
  return {
    state,
    int(row, value) {
      state[row] = finish(mix(state[row] ?? 0, value), 4);
    },
    long(row, words, index) {
      state[row] = finish(mix(mix(state[row] ?? 0, words.halves[index * 2] ?? 0), words.halves[index * 2 + 1] ?? 0), 8);
    },
    bytes(row, buffer, start, end) {
      let hash = state[row] ?? 0;
      let at = start;
      for (; at + 4 <= end; at += 4) hash = mix(hash, buffer.readInt32LE(at));
      for (; at < end; at++) hash = mix(hash, buffer.readInt8(at));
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
