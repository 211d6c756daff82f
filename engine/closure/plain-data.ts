// Tells data that structured cloning copies faithfully from data that has to be taken apart.
import { types } from "node:util";
import { SEND } from "./sendable.ts";

/** Deeper data, which takes in all cycles, is taken apart, since cloning it could overflow the stack. */
const MAX_DEPTH = 200;
/** A subtree this large is remembered, so that data reached by many paths is walked once. */
const WORTH_REMEMBERING = 256;
/** Past a collection's first members, objects are taken to be records, with no getters or hidden keys. */
const CHECKED_MEMBERS = 64;

const CLONED_WHOLE = new Set<unknown>(
  [
    [Date, RegExp, ArrayBuffer, SharedArrayBuffer, DataView, Number, String, Boolean],
    [Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array],
    [Float32Array, Float64Array, BigInt64Array, BigUint64Array],
  ].flatMap((types) => types.map((type): unknown => type.prototype)),
);

function hasOnlyFields(value: object): boolean {
  if (types.isProxy(value)) return false;
  return Reflect.ownKeys(value).every((key) => {
    const property = Object.getOwnPropertyDescriptor(value, key);
    return typeof key === "string" && property?.enumerable === true && "value" in property;
  });
}

export class PlainData {
  private readonly verdicts = new Map<object, boolean>();
  private visited = 0;

  /** `recordsOf` gives a list for the instances of a class that may count as plain, or null if they may not. */
  constructor(private readonly recordsOf: (prototype: object | null) => object[] | null = () => null) {}

  has(value: unknown, careful = true, depth = 0): boolean {
    if (typeof value !== "object") return typeof value !== "function" && typeof value !== "symbol";
    if (value === null) return true;
    const known = this.verdicts.size === 0 ? undefined : this.verdicts.get(value);
    if (known !== undefined) return known;

    const before = this.visited++;
    const plain = depth < MAX_DEPTH && this.hasContents(value, careful, depth + 1);
    if (!plain || this.visited - before > WORTH_REMEMBERING) this.verdicts.set(value, plain);
    return plain;
  }

  private hasFields(value: object, careful: boolean, depth: number): boolean {
    if (careful && !hasOnlyFields(value)) return false;
    for (const key in value) {
      if (!this.has((value as Record<string, unknown>)[key], careful, depth)) return false;
    }
    return true;
  }

  private hasContents(value: object, careful: boolean, depth: number): boolean {
    const prototype = Object.getPrototypeOf(value) as object | null;
    if (prototype === Object.prototype) return !(SEND in value) && this.hasFields(value, careful, depth);
    if (prototype === Array.prototype) return this.hasMembers(value as unknown[], careful, depth);
    if (prototype === Set.prototype) return this.hasMembers([...(value as Set<unknown>)], careful, depth);
    if (prototype === Map.prototype) {
      const map = value as Map<unknown, unknown>;
      return this.hasMembers([...map.keys()], careful, depth) && this.hasMembers([...map.values()], careful, depth);
    }
    if (CLONED_WHOLE.has(prototype)) return true;
    const records = this.recordsOf(prototype);
    if (records === null || SEND in value || !this.hasFields(value, careful, depth)) return false;
    records.push(value);
    return true;
  }

  private hasMembers(members: readonly unknown[], careful: boolean, depth: number): boolean {
    this.visited += members.length;
    for (let i = 0; i < members.length; i++) {
      const member = members[i];
      if (typeof member !== "number" && !this.has(member, careful && i < CHECKED_MEMBERS, depth)) return false;
    }
    return true;
  }
}
