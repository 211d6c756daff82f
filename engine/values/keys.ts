// Keys compare by value, arrays and objects included.
import { inspect, types } from "node:util";
import { SparkError } from "../errors.ts";
import type { Pair } from "./steps.ts";

export function describeValue(value: unknown): string {
  return inspect(value, { depth: 1, maxArrayLength: 4, maxStringLength: 40, breakLength: Infinity });
}

export function asPair(value: unknown): Pair {
  if (Array.isArray(value) && value.length === 2) return value as Pair;
  throw new TypeError(`This operation needs [key, value] pairs, but an element is ${describeValue(value)}.`);
}

/** Text that is the same for two objects just when they are equal by value. */
export function canonical(key: unknown, depth = 0): string {
  if (typeof key === "string") return `"${key.length}:${key}`;
  if (typeof key === "bigint") return `${key}n`;
  if (typeof key === "function" || typeof key === "symbol" || depth > 100) {
    throw new SparkError(null, `A key must be data without cycles, functions or symbols: ${describeValue(key)}.`);
  }
  if (typeof key !== "object" || key === null) return String(key as number | boolean | null | undefined);
  const part = (value: unknown): string => canonical(value, depth + 1);
  if (Array.isArray(key)) {
    let text = "[";
    for (const item of key) text += `${part(item)},`;
    return `${text}]`;
  }
  if (key instanceof Date) return `Date(${key.getTime()})`;
  if (key instanceof RegExp) return `RegExp(${part(String(key))})`;
  if (key instanceof ArrayBuffer) return part(new Uint8Array(key));
  if (ArrayBuffer.isView(key))
    return `Bytes(${Buffer.from(key.buffer, key.byteOffset, key.byteLength).toString("hex")})`;
  if (key instanceof Set) return `Set(${[...key].map(part).sort().join()})`;
  if (key instanceof Map) return `Map(${[...key].map(part).sort().join()})`;
  const fields = Object.entries(key).map(part).sort().join();
  const prototype = Object.getPrototypeOf(key) as object | null;
  if (prototype === Object.prototype || prototype === null) return `{${fields}}`;
  return `${prototype.constructor.name}(${part(hiddenState(key, fields !== ""))}){${fields}}`;
}

/** What a built-in object holds outside its fields. Where that cannot be read, all such keys would count as one. */
function hiddenState(key: object, hasFields: boolean): unknown {
  if (key instanceof Error) return key.message;
  if (key instanceof URL || key instanceof URLSearchParams) return key.toString();
  if (types.isBoxedPrimitive(key)) return key.valueOf();
  if (hasFields || !(Symbol.toStringTag in key)) return null;
  throw new SparkError(null, `A key must be data that can be compared by value, not ${describeValue(key)}.`);
}

export function isObject(key: unknown): boolean {
  return typeof key === "object" ? key !== null : typeof key === "function";
}

export function sameKey(a: unknown, b: unknown): boolean {
  return isObject(a) && isObject(b) ? canonical(a) === canonical(b) : a === b || Object.is(a, b);
}

const double = new Float64Array(1);
const halves = new Int32Array(double.buffer);

/** Java's `hashCode` for integers, doubles, strings and booleans, so that they land where Spark puts them. */
export function hashCode(key: unknown): number {
  switch (typeof key) {
    case "number":
      if ((key | 0) === key) return key | 0;
      if (Number.isSafeInteger(key)) return (key >>> 0) ^ Math.floor(key / 2 ** 32);
      if (Number.isNaN(key)) return 0x7ff80000;
      double[0] = key;
      return (halves[0] as number) ^ (halves[1] as number);
    case "string": {
      let hash = 0;
      for (let index = 0; index < key.length; index++) hash = (Math.imul(hash, 31) + key.charCodeAt(index)) | 0;
      return hash;
    }
    case "bigint":
      return Number(BigInt.asIntN(32, key ^ (key >> 32n)));
    case "boolean":
      return key ? 1231 : 1237;
    default:
      return key === null || key === undefined ? 0 : mix(hashCode(canonical(key)));
  }
}

/** Spreads a hash's bits. */
export function mix(hash: number): number {
  const first = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return second ^ (second >>> 16);
}

/** Orders numbers, strings, booleans, dates and arrays of them. Null comes first and NaN last. */
export function compareKeys(a: unknown, b: unknown): number {
  const type = typeof a;
  if (type === typeof b ? type !== "object" && type !== "function" : isNumeric(a) && isNumeric(b)) {
    if ((a as number) < (b as number)) return -1;
    return (a as number) > (b as number) ? 1 : Number(Number.isNaN(a)) - Number(Number.isNaN(b));
  }
  const aMissing = a === null || a === undefined;
  const bMissing = b === null || b === undefined;
  if (aMissing || bMissing) return Number(bMissing) - Number(aMissing);
  if (Array.isArray(a) && Array.isArray(b)) {
    for (let index = 0; index < a.length && index < b.length; index++) {
      const order = compareKeys(a[index], b[index]);
      if (order !== 0) return order;
    }
    return a.length - b.length;
  }
  if (a instanceof Date && b instanceof Date) return compareKeys(a.getTime(), b.getTime());
  if (a instanceof Uint8Array && b instanceof Uint8Array) return Buffer.compare(a, b);
  throw new TypeError(
    `Cannot order ${describeValue(a)} and ${describeValue(b)}. Sort by numbers, strings, dates or arrays of them.`,
  );
}

function isNumeric(value: unknown): boolean {
  return typeof value === "number" || typeof value === "bigint";
}
