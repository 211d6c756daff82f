// XXH64. V8 keeps a bigint in a register when each step is cut to 64 bits and no call stands between the steps.
import type { Hasher } from "./hash-vector.ts";

const PRIME_1 = 0x9e3779b185ebca87n;
const PRIME_2 = 0xc2b2ae3d27d4eb4fn;
const PRIME_3 = 0x165667b19e3779f9n;
const PRIME_4 = 0x85ebca77c2b2ae63n;
const PRIME_5 = 0x27d4eb2f165667c5n;
const STRIPE_BYTES = 32;

export function xxhash64(count: number): Hasher {
  const state = new BigUint64Array(count).fill(42n);
  return {
    state,
    int(row, value) {
      state[row] = (state[row] ?? 0n) + PRIME_5 + 4n;
      mixWord(state, row, value);
      finish(state, row);
    },
    long(row, words, index) {
      state[row] = BigInt.asUintN(64, (state[row] ?? 0n) + (PRIME_5 + 8n));
      mixLong(state, row, words.whole, index);
      finish(state, row);
    },
    bytes(row, buffer, start, end) {
      const striped = end - ((end - start) % STRIPE_BYTES);
      const seed = state[row] ?? 0n;
      state[row] = (striped > start ? stripes(seed, buffer, start, striped) : seed + PRIME_5) + BigInt(end - start);
      let at = striped;
      for (; at + 8 <= end; at += 8) mixLong(state, row, BigUint64Array.of(buffer.readBigUInt64LE(at)), 0);
      for (; at + 4 <= end; at += 4) mixWord(state, row, buffer.readInt32LE(at));
      for (; at < end; at++) mixByte(state, row, buffer.readUInt8(at));
      finish(state, row);
    },
  };
}

function mixLong(state: BigUint64Array, row: number, values: BigUint64Array, index: number): void {
  const scaled = BigInt.asUintN(64, (values[index] ?? 0n) * PRIME_2);
  const lane = BigInt.asUintN(64, BigInt.asUintN(64, (scaled << 31n) | (scaled >> 33n)) * PRIME_1);
  const hash = BigInt.asUintN(64, (state[row] ?? 0n) ^ lane);
  state[row] = BigInt.asUintN(64, BigInt.asUintN(64, (hash << 27n) | (hash >> 37n)) * PRIME_1 + PRIME_4);
}

function mixWord(state: BigUint64Array, row: number, word: number): void {
  const hash = BigInt.asUintN(64, (state[row] ?? 0n) ^ (BigInt(word >>> 0) * PRIME_1));
  state[row] = BigInt.asUintN(64, BigInt.asUintN(64, (hash << 23n) | (hash >> 41n)) * PRIME_2 + PRIME_3);
}

function mixByte(state: BigUint64Array, row: number, byte: number): void {
  const hash = BigInt.asUintN(64, (state[row] ?? 0n) ^ (BigInt(byte) * PRIME_5));
  state[row] = BigInt.asUintN(64, BigInt.asUintN(64, (hash << 11n) | (hash >> 53n)) * PRIME_1);
}

function finish(state: BigUint64Array, row: number): void {
  const first = BigInt.asUintN(64, state[row] ?? 0n);
  const second = BigInt.asUintN(64, (first ^ (first >> 33n)) * PRIME_2);
  const third = BigInt.asUintN(64, (second ^ (second >> 29n)) * PRIME_3);
  state[row] = BigInt.asUintN(64, third ^ (third >> 32n));
}

function stripes(seed: bigint, buffer: Buffer, start: number, end: number): bigint {
  const lanes = BigUint64Array.of(seed + PRIME_1 + PRIME_2, seed + PRIME_2, seed, seed - PRIME_1);
  for (let at = start; at < end; at += 8) {
    const lane = ((at - start) / 8) % 4;
    lanes[lane] = round(lanes[lane] ?? 0n, buffer.readBigUInt64LE(at));
  }
  let hash = [1n, 7n, 12n, 18n].reduce((sum, bits, lane) => sum + rotate(lanes[lane] ?? 0n, bits), 0n);
  for (const lane of lanes) hash = BigInt.asUintN(64, (hash ^ round(0n, lane)) * PRIME_1 + PRIME_4);
  return hash;
}

function round(lane: bigint, input: bigint): bigint {
  return BigInt.asUintN(64, rotate(BigInt.asUintN(64, lane + input * PRIME_2), 31n) * PRIME_1);
}

function rotate(value: bigint, bits: bigint): bigint {
  return BigInt.asUintN(64, (value << bits) | (value >> (64n - bits)));
}
