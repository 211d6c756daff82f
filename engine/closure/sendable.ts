/** A value in a form that survives structured cloning, with its functions, classes and imports. */
export interface Packed {
  readonly packed: unknown;
}

/** Stands for a driver object that has a counterpart on executors, such as an accumulator. */
export interface Reference {
  readonly kind: string;
  readonly data: unknown;
}

export const SEND = Symbol.for("spillway.send");

/** Travels as a reference, or refuses to travel and gives the reason. */
export interface Sendable {
  [SEND](): Reference | { readonly refusal: string };
}

/** Gives a reference's counterpart on the receiving thread. */
export type Revive = (reference: Reference) => unknown;

/** Values that never travel but cannot carry `[SEND]` themselves, each with the reason. */
export const refusals = new WeakMap<object, string>();
