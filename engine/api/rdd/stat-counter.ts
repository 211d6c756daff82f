import type { Moments } from "../../values/stats.ts";

/** What `rdd.stats()` found in one pass. */
export class StatCounter {
  /** @internal */
  constructor(private readonly moments: Moments) {}

  count(): number {
    return this.moments.count;
  }

  mean(): number {
    return this.moments.mean;
  }

  sum(): number {
    return this.moments.count * this.moments.mean;
  }

  min(): number {
    return this.moments.min;
  }

  max(): number {
    return this.moments.max;
  }

  variance(): number {
    return this.moments.squares / this.moments.count;
  }

  sampleVariance(): number {
    return this.moments.count < 2 ? NaN : this.moments.squares / (this.moments.count - 1);
  }

  stdev(): number {
    return Math.sqrt(this.variance());
  }

  sampleStdev(): number {
    return Math.sqrt(this.sampleVariance());
  }

  toString(): string {
    return `(count: ${this.count()}, mean: ${this.mean()}, stdev: ${this.stdev()}, max: ${this.max()}, min: ${this.min()})`;
  }

  /** @internal */
  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return this.toString();
  }
}
