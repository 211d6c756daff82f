import { seededRandom, shuffled } from "../../engine/values/random.ts";

/** The random choices of one query. */
export class Dice {
  private readonly random: () => number;
  private names = 0;

  constructor(seed: number, stream: number) {
    this.random = seededRandom(seed, stream);
  }

  /** From `least` to `most`, both included. */
  integer(least: number, most: number): number {
    return least + Math.floor(this.random() * (most - least + 1));
  }

  chance(probability: number): boolean {
    return this.random() < probability;
  }

  pick<T>(options: readonly T[]): T {
    const option = options[this.integer(0, options.length - 1)];
    if (option === undefined) throw new Error("There is nothing to pick from.");
    return option;
  }

  some<T>(options: readonly T[], least: number, most: number): T[] {
    return shuffled(options, this.random).slice(0, this.integer(least, most));
  }

  times<T>(least: number, most: number, make: () => T): T[] {
    return Array.from({ length: this.integer(least, most) }, make);
  }

  name(prefix: string): string {
    return `${prefix}${this.names++}`;
  }
}
