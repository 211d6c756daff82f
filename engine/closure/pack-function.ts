import { promisify, types } from "node:util";
import { capturesOf, type Capture } from "./captures.ts";
import { closures, type Closure } from "./compile.ts";
import type { Code, FunctionPart, Origin, Part, Slot } from "./format.ts";
import { readSource, type FunctionSource } from "./function-source.ts";
import { identityToSend } from "./identity.ts";
import { findImport, isPackageFile, knownImport } from "./importable.ts";
import { boundParts, placeOf, scopesOf } from "./internals.ts";
import { referenceTo } from "./pack-object.ts";
import type { Packer } from "./packer.ts";
import { notSerializable, type Trail } from "./trail.ts";

const STANDARD_KEYS = new Set<string | symbol>(["length", "name", "prototype", "arguments", "caller"]);

export function packFunction(fn: Function, trail: Trail, packer: Packer): Part {
  const special = referenceTo(fn, trail) ?? knownImport(fn);
  if (special) return special;
  if (types.isProxy(fn)) throw notSerializable(trail, "is a Proxy, which cannot be copied");
  const received = closures.get(fn);
  if (received) return assemble(fn, received.code, receivedCaptures(received, trail), trail, packer);

  const place = placeOf(fn);
  if (place === null || place.url.startsWith("node:")) return packNative(fn, trail, packer);
  const imported = isPackageFile(place.url) ? findImport(fn, place.url) : undefined;
  if (imported) return imported;

  const text = Function.prototype.toString.call(fn);
  const source = readSource(text);
  if ("refusal" in source) throw notSerializable(trail, source.refusal);
  const captures = capturesOf(fn, text, source.free, trail);
  const undeclared = source.free.find(({ name, assigned }) => assigned && !captures.some((c) => c.name === name));
  if (undeclared) throw notSerializable(trail, `assigns to \`${undeclared.name}\`, which is not declared`);
  const code: Code = {
    text: source.text,
    form: source.form,
    origin: startOf(source, place),
    variables: captures.map(({ name }) => name),
    assigned: captures.filter(({ assigned }) => assigned).map(({ name }) => name),
    isType: source.form === "class" || isConstructor(fn, source),
  };
  return assemble(fn, code, captures, trail, packer);
}

function packNative(fn: Function, trail: Trail, packer: Packer): Part {
  const imported = findImport(fn, "");
  if (imported) return imported;
  const original = Reflect.get(fn, promisify.custom) === fn ? scopesOf(fn)[0]?.object.original : undefined;
  if (typeof original === "function") {
    // `new promisify(f)` gives what `promisify(f)` does.
    return {
      kind: "construct",
      type: packer.slot(promisify, trail, null),
      inputs: [packer.slot(original, trail, null)],
    };
  }
  const bound = boundParts(fn);
  if (!bound) throw notSerializable(trail, "is a built-in function that belongs to this thread");
  return {
    kind: "bound",
    target: packer.slot(bound.target, trail, null),
    receiver: packer.slot(bound.receiver, trail, "this"),
    leading: bound.leading.map((value, i) => packer.slot(value, trail, i)),
  };
}

/** A function that is used as a class, the way they were written before there was the keyword. */
function isConstructor(fn: Function, source: FunctionSource): boolean {
  const prototype: unknown = fn.prototype;
  if (typeof prototype !== "object" || prototype === null || types.isGeneratorFunction(fn)) return false;
  return (
    (source.usesThis && /^\p{Lu}/u.test(fn.name)) || Reflect.ownKeys(prototype).some((key) => key !== "constructor")
  );
}

function startOf({ head }: FunctionSource, place: Origin): Origin {
  const lines = head.split("\n");
  const column = lines.length === 1 ? Math.max(0, place.column - head.length) : 0;
  return { url: place.url, line: Math.max(0, place.line - lines.length + 1), column };
}

function receivedCaptures({ code, variables }: Closure, trail: Trail): Capture[] {
  return code.variables.map((name, i) => ({
    name,
    value: variables[i]?.value,
    assigned: code.assigned.includes(name),
    scope: { description: "Module", object: { variable: variables[i] } },
    isInnermost: false,
    source: code.text,
    trail,
  }));
}

function assemble(fn: Function, code: Code, captures: readonly Capture[], trail: Trail, packer: Packer): FunctionPart {
  const variables: Slot[] = [];
  captures.forEach((capture, i) => packer.variable(capture, (link) => (variables[i] = link)));
  const statics = addedKeys(fn, fn, code).filter((key) => !STANDARD_KEYS.has(key));
  const name = typeof fn.name === "string" ? fn.name : "";
  const part: FunctionPart = {
    kind: "function",
    code,
    name,
    variables,
    properties: packer.properties(fn, statics, trail),
  };
  if (!code.isType) return part;

  const prototype = fn.prototype as object;
  const parent: unknown = Object.getPrototypeOf(fn);
  const members = addedKeys(prototype, fn, code).filter((key) => key !== "constructor");
  const type = {
    identity: identityToSend(fn),
    parent: parent === Function.prototype ? null : packer.slot(parent, trail, null),
    prototypeParent: packer.link(Object.getPrototypeOf(prototype) ?? Object.prototype, trail, null),
    members: packer.properties(prototype, members, trail),
  };
  return { ...part, type };
}

/** The keys that the class's own text does not bring with it. */
function addedKeys(owner: object, fn: Function, code: Code): (string | symbol)[] {
  const keys = Reflect.ownKeys(owner);
  if (code.form !== "class") return keys;
  const text = Function.prototype.toString.call(fn);
  return keys.filter((key) => {
    const property: { value?: unknown; get?: unknown; set?: unknown; enumerable?: boolean } =
      Object.getOwnPropertyDescriptor(owner, key) ?? {};
    const member = property.value ?? property.get ?? property.set;
    if (property.enumerable === true || typeof member !== "function") return true;
    return !text.includes(Function.prototype.toString.call(member));
  });
}
