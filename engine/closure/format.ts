// What is inside a Packed: a graph whose plain data stays as it is, and whose other values are parts.
import type { Reference } from "./sendable.ts";

const PART = "\0part";

/** Plain data, or a link to a part. */
export type Slot = unknown;

export interface Graph {
  readonly root: Slot;
  readonly parts: readonly Part[];
  /** Instances within the plain data. Cloning keeps their fields and who they are, but not their prototypes. */
  readonly records: readonly { readonly prototype: Slot; readonly instances: readonly object[] }[];
}

export function linkTo(index: number): Slot {
  return { [PART]: index };
}

export function linkedIndex(slot: Slot): number | undefined {
  return typeof slot === "object" && slot !== null ? (slot as { [PART]?: number })[PART] : undefined;
}

export type Property =
  | { readonly key: Slot; readonly enumerable: boolean; readonly value: Slot }
  | { readonly key: Slot; readonly enumerable: boolean; readonly get: Slot; readonly set: Slot };

/** Where a function's text begins, counted from 0. */
export interface Origin {
  readonly url: string;
  readonly line: number;
  readonly column: number;
}

/** A function's text, ready to compile. */
export interface Code {
  readonly text: string;
  readonly form: "expression" | "method" | "class";
  readonly origin: Origin;
  /** The variables that it takes from outside, and those of them that it assigns. */
  readonly variables: readonly string[];
  readonly assigned: readonly string[];
  /** Whether it makes instances, and so keeps one identity on each thread. */
  readonly isType: boolean;
}

/** Names a class or a symbol across threads. */
export interface Identity {
  readonly id: string;
  /** Counts the times that its own thread has sent it, so that relayed variables never replace newer ones. */
  readonly version: number;
  /** Whether another thread is passing it on. */
  readonly isRelayed: boolean;
}

export interface FunctionPart {
  readonly kind: "function";
  readonly code: Code;
  readonly name: string;
  /** A link to a variable part for each of the code's variables. */
  readonly variables: readonly Slot[];
  readonly properties: readonly Property[];
  readonly type?: {
    readonly identity: Identity;
    readonly parent: Slot;
    readonly prototypeParent: Slot;
    readonly members: readonly Property[];
  };
}

/** A value that every thread can reach by itself: from a module, or else from the global object. */
export interface ImportPart {
  readonly kind: "import";
  readonly module: string | null;
  readonly path: readonly string[];
}

export interface ObjectPart {
  readonly kind: "object";
  readonly base: "object" | "array" | "map" | "set" | "error";
  /** Left out where it is the base's own. */
  readonly prototype?: Slot;
  /** Elements, or keys and values in turn. */
  readonly items?: readonly Slot[];
  readonly properties: readonly Property[];
}

export type Part =
  | FunctionPart
  | ImportPart
  | ObjectPart
  | { readonly kind: "variable"; readonly value: Slot }
  | { readonly kind: "prototype"; readonly of: Slot }
  | { readonly kind: "bound"; readonly target: Slot; readonly receiver: Slot; readonly leading: readonly Slot[] }
  | { readonly kind: "symbol"; readonly description: string | undefined; readonly id: string | null }
  /** A built-in object that its constructor makes again from these arguments. */
  | { readonly kind: "construct"; readonly type: Slot; readonly inputs: readonly Slot[] }
  | { readonly kind: "buffer"; readonly bytes: Uint8Array }
  | { readonly kind: "reference"; readonly reference: Reference };
