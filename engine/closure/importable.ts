// Finds values that another thread can get for itself: globals, and the exports of Node and of npm packages.
import { builtinModules, createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import type { ImportPart } from "./format.ts";

const require = createRequire(import.meta.url);
const found = new WeakMap<object, ImportPart>();
const indexed = new Set<string | null>();

/** Node's classes are not enumerable, which tells them from what a program assigns. Its other globals are listed. */
const BUILT_IN = new Set([
  ...Object.getOwnPropertyNames(globalThis).filter(
    (name) => /^[A-Z]/.test(name) && !Object.getOwnPropertyDescriptor(globalThis, name)?.enumerable,
  ),
  ...`globalThis global undefined eval isFinite isNaN parseFloat parseInt escape unescape atob btoa
    decodeURI decodeURIComponent encodeURI encodeURIComponent structuredClone queueMicrotask
    setTimeout setInterval setImmediate clearTimeout clearInterval clearImmediate
    console process performance fetch crypto navigator`
    .split(/\s+/)
    .filter((name) => name in globalThis),
]);

export function isBuiltInGlobal(name: string): boolean {
  return BUILT_IN.has(name);
}

export function isPackageFile(url: string): boolean {
  return /[\\/]node_modules[\\/]/.test(url);
}

function isObject(value: unknown): value is object {
  return typeof value === "function" || (typeof value === "object" && value !== null);
}

/** Breadth first, so that each value gets its shortest path. */
function index(module: string | null, root: unknown, depth: number): void {
  indexed.add(module);
  let level: [unknown, string[]][] = [[root, []]];
  for (let step = 0; step <= depth; step++) {
    const next: typeof level = [];
    for (const [value, path] of level) {
      if (!isObject(value)) continue;
      if (!found.has(value)) found.set(value, { kind: "import", module, path });
      if (step === depth || ArrayBuffer.isView(value)) continue;
      for (const key of Object.getOwnPropertyNames(value)) {
        if (value === globalThis && (step > 0 || !BUILT_IN.has(key))) continue;
        // These lead to the program's own modules and listeners, which other threads do not have.
        if (value === process && (key === "mainModule" || key.startsWith("_"))) continue;
        next.push([peek(value, key, step === 0 && module !== null), [...path, key]]);
      }
    }
    level = next;
  }
}

/** Getters are left alone, since they load modules and print warnings, unless they are a package's exports. */
function peek(owner: object, key: string, isExport: boolean): unknown {
  const property = Object.getOwnPropertyDescriptor(owner, key);
  if (property?.get && (isExport ? property.enumerable : LAZY_GLOBALS.has(key) && owner === globalThis)) {
    return Reflect.get(owner, key);
  }
  return property?.value;
}

const LAZY_GLOBALS = new Set(["process", "Buffer", "performance", "atob", "btoa", "TextEncoder", "TextDecoder"]);

function indexNode(): void {
  if (!indexed.has(null)) index(null, globalThis, 3);
  const loaded = new Set(Reflect.get(process, "moduleLoadList") as string[]);
  for (const name of builtinModules) {
    const module = `node:${name}`;
    // The module system's exports reach the user's own modules, and these two warn when they are touched.
    if (["module", "punycode", "sys"].includes(name) || name.startsWith("_")) continue;
    if (loaded.has(`NativeModule ${name}`) && !indexed.has(module)) index(module, require(module), 2);
  }
}

/** Records a package's exports, so that they are imported again and not copied. */
export function addPackage(url: string, exports: unknown): void {
  if (indexed.has(url)) return;
  indexNode();
  index(url, exports, 2);
}

/** Looks among what has been indexed so far. */
export function knownImport(value: object): ImportPart | undefined {
  if (!indexed.has(null)) indexNode();
  return found.get(value);
}

/** Looks for a function of Node's or of a package's, given the script that defines it. */
export function findImport(fn: Function, url: string): ImportPart | undefined {
  indexNode();
  if (found.has(fn) || !isPackageFile(url)) return found.get(fn);
  const file = url.startsWith("file:") ? fileURLToPath(url) : url;
  if (!indexed.has(file)) {
    try {
      index(file, require(file), 2);
    } catch {
      // A module with top-level await cannot be read in passing, so its functions are copied.
      indexed.add(file);
    }
  }
  return found.get(fn);
}

export async function loadImport({ module, path }: ImportPart): Promise<unknown> {
  let value: unknown = globalThis;
  if (module !== null) value = module.startsWith("file:") ? await import(module) : require(module);
  for (const key of path) value = (value as Record<string, unknown>)[key];
  return value;
}
