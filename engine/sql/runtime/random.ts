const ARRAY_SEED = 0x3c074a61;
/** Above this mean, a Poisson draw's product of chances would underflow. */
const LARGEST_MEAN = 500;

function rotateLeft(word: number, bits: number): number {
  return (word << bits) | (word >>> (32 - bits));
}

/** Murmur3 of 8 bytes, as Scala's `bytesHash` computes it. */
function murmur(bytes: DataView, seed: number): number {
  let hash = seed;
  for (const at of [0, 4]) {
    hash ^= Math.imul(rotateLeft(Math.imul(bytes.getInt32(at, true), 0xcc9e2d51), 15), 0x1b873593);
    hash = (Math.imul(rotateLeft(hash, 13), 5) + 0xe6546b64) | 0;
  }
  hash ^= 8;
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return hash ^ (hash >>> 16);
}

/** Gives the numbers that Spark's XORShiftRandom gives for the same seed. */
export class XorShiftRandom {
  private low: number;
  private high: number;
  private spareGaussian: number | null = null;

  constructor(seed: bigint) {
    const bytes = new DataView(new ArrayBuffer(8));
    bytes.setBigInt64(0, seed);
    this.low = murmur(bytes, ARRAY_SEED);
    this.high = murmur(bytes, this.low);
  }

  nextDouble(): number {
    return (this.next(26) * 2 ** 27 + this.next(27)) / 2 ** 53;
  }

  /** From 0 up to `bound`, as java.util.Random draws it. */
  nextInt(bound: number): number {
    if ((bound & (bound - 1)) === 0) return Math.floor((this.next(31) / 2 ** 31) * bound);
    for (;;) {
      const bits = this.next(31);
      const value = bits % bound;
      if (bits - value + bound <= 2 ** 31) return value;
    }
  }

  /** The polar method, which gives two at a time. */
  nextGaussian(): number {
    const spare = this.spareGaussian;
    this.spareGaussian = null;
    if (spare !== null) return spare;
    for (;;) {
      const x = 2 * this.nextDouble() - 1;
      const y = 2 * this.nextDouble() - 1;
      const square = x * x + y * y;
      if (square >= 1 || square === 0) continue;
      const factor = Math.sqrt((-2 * Math.log(square)) / square);
      this.spareGaussian = y * factor;
      return x * factor;
    }
  }

  nextPoisson(mean: number): number {
    let count = 0;
    for (let left = mean; left > 0; left -= LARGEST_MEAN) {
      const floor = Math.exp(-Math.min(left, LARGEST_MEAN));
      for (let product = this.nextDouble(); product > floor; product *= this.nextDouble()) count++;
    }
    return count;
  }

  /** Shifts the 64-bit state by 21 to the left, 35 to the right and 4 to the left, in two halves. */
  private next(bits: number): number {
    let { low, high } = this;
    high ^= (high << 21) | (low >>> 11);
    low ^= low << 21;
    low ^= high >>> 3;
    this.high = high ^ ((high << 4) | (low >>> 28));
    this.low = low ^ (low << 4);
    return this.low & (-1 >>> (32 - bits));
  }
}
