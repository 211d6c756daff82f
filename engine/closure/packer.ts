import type { Capture } from "./captures.ts";
import type { Property, Slot } from "./format.ts";
import type { Trail } from "./trail.ts";

/** What the code that takes one value apart needs from the walk over all of them. */
export interface Packer {
  /** The value itself if it is plain data, and otherwise a link to its part. */
  slot(value: unknown, from: Trail, step: Trail["step"]): Slot;
  link(value: unknown, from: Trail, step: Trail["step"]): Slot;
  /** Calls back with the variable's link, once all the functions that might share it are known. */
  variable(capture: Capture, assign: (link: Slot) => void): void;
  properties(owner: object, keys: readonly (string | symbol)[], trail: Trail): Property[];
}
