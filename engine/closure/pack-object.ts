import { types } from "node:util";
import { isNamespace, pick } from "./captures.ts";
import type { ObjectPart, Part } from "./format.ts";
import { readSource } from "./function-source.ts";
import { knownImport } from "./importable.ts";
import { placeOf } from "./internals.ts";
import type { Packer } from "./packer.ts";
import { refusals, SEND, type Sendable } from "./sendable.ts";
import { notSerializable, type Trail } from "./trail.ts";

export function referenceTo(value: object, trail: Trail): Part | undefined {
  if (refusals.has(value)) throw notSerializable(trail, `cannot be sent. ${refusals.get(value)}`);
  if (!(SEND in value) || Object.hasOwn(value, "constructor")) return undefined;
  const reference = (value as Sendable)[SEND]();
  if ("refusal" in reference) throw notSerializable(trail, `cannot be sent. ${reference.refusal}`);
  return { kind: "reference", reference };
}

export function packObject(value: object, trail: Trail, packer: Packer): Part {
  const special = referenceTo(value, trail) ?? knownImport(value);
  if (special) return special;
  if (isNamespace(value)) return takeApart(pick(value, Object.keys(value)), "object", trail, packer);
  if (types.isProxy(value)) throw notSerializable(trail, "is a Proxy, which cannot be copied");
  if (Buffer.isBuffer(value)) return { kind: "buffer", bytes: new Uint8Array(value) };

  const owner = ownerOf(value);
  if (owner) return { kind: "prototype", of: packer.link(owner, trail, null) };
  const prototype = Object.getPrototypeOf(value) as object | null;
  const inputs = constructorInputs(value);
  if (inputs) return { kind: "construct", type: packer.link(value.constructor, trail, null), inputs };
  const obstacle = prototype && obstacleIn(prototype);
  if (obstacle) throw notSerializable(trail, obstacle);

  return takeApart(value, baseOf(value), trail, packer);
}

/** Whether objects with this prototype are nothing but their fields. */
export function isRecordPrototype(prototype: object | null): boolean {
  if (prototype === null) return true;
  const isSpecial = Object.values(BASE_PROTOTYPES).some(
    (base) => base !== Object.prototype && (base === prototype || Object.prototype.isPrototypeOf.call(base, prototype)),
  );
  return !isSpecial && !(SEND in prototype) && obstacleIn(prototype) === null;
}

const BASE_PROTOTYPES = {
  object: Object.prototype,
  array: Array.prototype,
  map: Map.prototype,
  set: Set.prototype,
  error: Error.prototype,
};

function baseOf(value: object): ObjectPart["base"] {
  if (Array.isArray(value)) return "array";
  if (value instanceof Map) return "map";
  if (value instanceof Set) return "set";
  return value instanceof Error ? "error" : "object";
}

function itemsOf(value: object): unknown[] {
  if (value instanceof Map) return [...Map.prototype.entries.call(value)].flat();
  if (value instanceof Set) return [...Set.prototype.values.call(value)];
  return Array.isArray(value) ? Array.from(value as unknown[]) : [];
}

/** Listing a long array's keys is slow, and only short ones, such as matches, have named properties. */
const MAX_ARRAY_WITH_PROPERTIES = 100;

function namedKeys(value: object): (string | symbol)[] {
  if (!Array.isArray(value)) return Reflect.ownKeys(value);
  if (value.length > MAX_ARRAY_WITH_PROPERTIES) return [];
  return Object.keys(value).filter((key) => !/^\d+$/.test(key));
}

function takeApart(value: object, base: ObjectPart["base"], trail: Trail, packer: Packer): ObjectPart {
  const prototype = Object.getPrototypeOf(value) as object | null;
  return {
    kind: "object",
    base,
    ...(prototype !== BASE_PROTOTYPES[base] && { prototype: prototype && packer.link(prototype, trail, null) }),
    items: itemsOf(value).map((item, i) => packer.slot(item, trail, base === "map" ? i >> 1 : i)),
    properties: packer.properties(value, namedKeys(value), trail),
  };
}

/** The class whose prototype this is. */
function ownerOf(prototype: object): Function | undefined {
  if (!Object.hasOwn(prototype, "constructor")) return undefined;
  const owner: unknown = prototype.constructor;
  return typeof owner === "function" && owner.prototype === prototype ? owner : undefined;
}

/** The arguments that make a built-in object again, for those that hold nothing but their settings. */
function constructorInputs(value: object): unknown[] | undefined {
  const type: unknown = value.constructor;
  if (type === URL || type === URLSearchParams) return [(value as URL).toString()];
  if (type === TextEncoder) return [];
  if (type === TextDecoder) {
    const { encoding, fatal, ignoreBOM } = value as TextDecoder;
    return [encoding, { fatal, ignoreBOM }];
  }
  if (!("resolvedOptions" in value) || typeof type !== "function" || Reflect.get(Intl, type.name) !== type)
    return undefined;
  const options = (value as Intl.Collator).resolvedOptions();
  return [options.locale, options];
}

const COPYABLE = new Set<unknown>(Object.values(BASE_PROTOTYPES));
const obstacles = new WeakMap<object, string | null>();

/** Why objects with this prototype cannot be copied: they have state that only their own code can reach. */
function obstacleIn(prototype: object): string | null {
  if (COPYABLE.has(prototype) || (prototype instanceof Error && knownImport(prototype))) return null;
  let obstacle = obstacles.get(prototype);
  if (obstacle === undefined) {
    const parent = Object.getPrototypeOf(prototype) as object | null;
    obstacles.set(prototype, (obstacle = ownObstacle(prototype) ?? (parent && obstacleIn(parent))));
  }
  return obstacle;
}

function ownObstacle(prototype: object): string | null {
  const advice = "which cannot be copied. Create it inside the function";
  const owner = ownerOf(prototype);
  if (owner === undefined) {
    const next: unknown = Object.getOwnPropertyDescriptor(prototype, "next")?.value;
    return typeof next === "function" && placeOf(next) === null ? `is an iterator, ${advice}` : null;
  }
  const kind = `${/^[AEIO]/.test(owner.name) ? "an" : "a"} ${owner.name}`;
  if (owner === Promise) return "is a Promise. Await it first, and use its value";
  const source = readSource(Function.prototype.toString.call(owner));
  if ("refusal" in source || placeOf(owner)?.url.startsWith("node:")) return `is ${kind}, ${advice}`;
  return source.hasPrivateMembers ? `is ${kind} with #private members, ${advice}, or make them ordinary ones` : null;
}
