// XXH64 on pairs of 32-bit words, since bigints are several times slower.
import type { Hasher } from "./hash-vector.ts";
import { wordAt } from "./vectors.ts";

const PRIME_1_HIGH = 0x9e3779b1 | 0;
const PRIME_1_LOW = 0x85ebca87 | 0;
const PRIME_2_HIGH = 0xc2b2ae3d | 0;
const PRIME_2_LOW = 0x27d4eb4f | 0;
const PRIME_3_HIGH = 0x165667b1 | 0;
const PRIME_3_LOW = 0x9e3779f9 | 0;
const PRIME_4_HIGH = 0x85ebca77 | 0;
const PRIME_4_LOW = 0xc2b2ae63 | 0;
const PRIME_5_HIGH = 0x27d4eb2f | 0;
const PRIME_5_LOW = 0x165667c5 | 0;
const STRIPE_BYTES = 32;
const LANE_ROTATIONS = [1, 7, 12, 18];

/** A 64-bit integer that changes in place, and wraps around. */
class Word {
  high = 0;
  low = 0;

  set(high: number, low: number): this {
    this.high = high | 0;
    this.low = low | 0;
    return this;
  }

  add(high: number, low: number): this {
    const sum = (this.low + low) | 0;
    const carry = ((this.low & low) | ((this.low | low) & ~sum)) >>> 31;
    return this.set(this.high + high + carry, sum);
  }

  multiply(high: number, low: number): this {
    return this.set(productHigh(this.high, this.low, high, low), Math.imul(this.low, low));
  }

  xor(high: number, low: number): this {
    return this.set(this.high ^ high, this.low ^ low);
  }

  /** By fewer than 32 bits. */
  rotate(bits: number): this {
    return this.set((this.high << bits) | (this.low >>> (32 - bits)), (this.low << bits) | (this.high >>> (32 - bits)));
  }
}

function productHigh(high: number, low: number, otherHigh: number, otherLow: number): number {
  // The double is off by far less than 2^31, so rounding recovers the upper half exactly.
  const upper = (((low >>> 0) * (otherLow >>> 0) - (Math.imul(low, otherLow) >>> 0)) * 2 ** -32 + 0.5) | 0;
  return (upper + Math.imul(low, otherHigh) + Math.imul(high, otherLow)) | 0;
}

const hash = new Word();
const input = new Word();
const lane = new Word();
const seed = new Word();
const lanes = new Int32Array(8);

export function xxhash64(count: number): Hasher {
  const state = new Int32Array(new BigInt64Array(count).fill(42n).buffer);
  const begin = (row: number): Word => hash.set(state[row * 2 + 1] ?? 0, state[row * 2] ?? 0);
  return {
    state,
    int(row, value) {
      begin(row).add(PRIME_5_HIGH, PRIME_5_LOW + 4);
      mixWord(value);
      finish(state, row);
    },
    long(row, high, low) {
      begin(row).add(PRIME_5_HIGH, PRIME_5_LOW + 8);
      mixLong(high, low);
      finish(state, row);
    },
    bytes(row, bytes, start, end) {
      let at = end - ((end - start) % STRIPE_BYTES);
      begin(row);
      if (at > start) mixStripes(bytes, start, at);
      else hash.add(PRIME_5_HIGH, PRIME_5_LOW);
      hash.add(0, end - start);
      for (; at + 8 <= end; at += 8) mixLong(wordAt(bytes, at + 4), wordAt(bytes, at));
      for (; at + 4 <= end; at += 4) mixWord(wordAt(bytes, at));
      for (; at < end; at++) mixByte(bytes[at] ?? 0);
      finish(state, row);
    },
  };
}

/** The hot path, so it keeps to local variables. It leaves its result in `input`. */
function round(laneHigh: number, laneLow: number, high: number, low: number): void {
  const scaledLow = Math.imul(low, PRIME_2_LOW);
  const sumLow = (scaledLow + laneLow) | 0;
  const carry = ((scaledLow & laneLow) | ((scaledLow | laneLow) & ~sumLow)) >>> 31;
  const sumHigh = (productHigh(high, low, PRIME_2_HIGH, PRIME_2_LOW) + laneHigh + carry) | 0;
  const turnedLow = (sumLow << 31) | (sumHigh >>> 1);
  input.high = productHigh((sumHigh << 31) | (sumLow >>> 1), turnedLow, PRIME_1_HIGH, PRIME_1_LOW);
  input.low = Math.imul(turnedLow, PRIME_1_LOW);
}

function mixLong(high: number, low: number): void {
  round(0, 0, high, low);
  hash.xor(input.high, input.low).rotate(27).multiply(PRIME_1_HIGH, PRIME_1_LOW).add(PRIME_4_HIGH, PRIME_4_LOW);
}

function mixWord(word: number): void {
  input.set(0, word).multiply(PRIME_1_HIGH, PRIME_1_LOW);
  hash.xor(input.high, input.low).rotate(23).multiply(PRIME_2_HIGH, PRIME_2_LOW).add(PRIME_3_HIGH, PRIME_3_LOW);
}

function mixByte(byte: number): void {
  input.set(0, byte).multiply(PRIME_5_HIGH, PRIME_5_LOW);
  hash.xor(input.high, input.low).rotate(11).multiply(PRIME_1_HIGH, PRIME_1_LOW);
}

function mixStripes(bytes: Uint8Array, start: number, end: number): void {
  storeLane(2, hash);
  storeLane(1, seed.set(hash.high, hash.low).add(PRIME_2_HIGH, PRIME_2_LOW));
  storeLane(0, seed.add(PRIME_1_HIGH, PRIME_1_LOW));
  storeLane(3, hash.add(~PRIME_1_HIGH, -PRIME_1_LOW));
  for (let at = start, index = 0; at < end; at += 8, index = (index + 1) & 3) {
    loadLane(index);
    round(lane.high, lane.low, wordAt(bytes, at + 4), wordAt(bytes, at));
    storeLane(index, input);
  }
  hash.set(0, 0);
  for (let index = 0; index < 4; index++) {
    loadLane(index).rotate(LANE_ROTATIONS[index] ?? 0);
    hash.add(lane.high, lane.low);
  }
  for (let index = 0; index < 4; index++) {
    loadLane(index);
    round(0, 0, lane.high, lane.low);
    hash.xor(input.high, input.low).multiply(PRIME_1_HIGH, PRIME_1_LOW).add(PRIME_4_HIGH, PRIME_4_LOW);
  }
}

function loadLane(index: number): Word {
  return lane.set(lanes[index * 2 + 1] ?? 0, lanes[index * 2] ?? 0);
}

function storeLane(index: number, { high, low }: Word): void {
  lanes[index * 2] = low;
  lanes[index * 2 + 1] = high;
}

function finish(state: Int32Array, row: number): void {
  hash.xor(0, hash.high >>> 1).multiply(PRIME_2_HIGH, PRIME_2_LOW);
  hash.xor(hash.high >>> 29, (hash.low >>> 29) | (hash.high << 3)).multiply(PRIME_3_HIGH, PRIME_3_LOW);
  state[row * 2] = hash.low ^ hash.high;
  state[row * 2 + 1] = hash.high;
}
